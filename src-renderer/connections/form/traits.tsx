import type { Connection } from '#shared/connection.ts';
import { Switch, TextField } from '../../ui/index.ts';
import { defaultName } from './draft.ts';
import { Row } from './fields.tsx';
import styles from './form.module.css';

const colors = [undefined, 'blue', 'green', 'yellow', 'orange', 'red', 'purple'] as const;

interface Props {
  connection: Connection;
  change: (changes: Partial<Connection>) => void;
}

/** How a connection is named, shown and guarded, whatever its engine. */
export function Traits({ connection, change }: Props) {
  const { name, address, color, production = false, readOnly = false } = connection;
  return (
    <>
      <Row>
        <TextField
          label="Name"
          placeholder={defaultName(address)}
          value={name}
          onChange={(next) => change({ name: next })}
        />
        <fieldset className={styles.colors}>
          <legend>Colour</legend>
          {colors.map((choice) => (
            <input
              key={choice ?? ''}
              type="radio"
              name="color"
              aria-label={choice ?? 'none'}
              style={{ color: choice ? `var(--color-${choice})` : 'var(--border-strong)' }}
              checked={choice === color}
              onChange={() => change({ color: choice })}
            />
          ))}
        </fieldset>
      </Row>
      <Row>
        <Switch checked={production} description="Tints the window red." onChange={(on) => change({ production: on })}>
          Production
        </Switch>
        <Switch checked={readOnly} description="Refuses every write." onChange={(on) => change({ readOnly: on })}>
          Read-only
        </Switch>
      </Row>
    </>
  );
}
