import { useState } from 'react';
import type { Cell } from '#shared/result.ts';
import { Button, Checkbox, Dialog, showDialog, TextField } from '../ui/index.ts';
import styles from './editor.module.css';

type Values = Record<string, Cell>;

/** Each tab's last values. They may be private, so they are never stored. */
const lastValues = new Map<string, Values>();

function ParametersDialog({ initial, close }: { initial: Values; close: (values?: Values) => void }) {
  const [values, setValues] = useState(initial);
  return (
    <Dialog
      title="Parameters"
      description="The engine binds each value, so write text without quotes."
      onClose={() => close()}
      onSubmit={() => close(values)}
      footer={
        <>
          <Button onPress={() => close()}>Cancel</Button>
          <Button variant="primary" type="submit">
            Run
          </Button>
        </>
      }
    >
      {Object.entries(values).map(([name, value], index) => (
        <div key={name} className={styles.parameter}>
          <TextField
            label={name}
            mono
            autoFocus={index === 0}
            placeholder={value === null ? 'NULL' : undefined}
            value={value ?? ''}
            onChange={(text) => setValues({ ...values, [name]: text })}
            onFocus={({ target }) => target.select()}
          />
          <Checkbox
            aria-label={`${name} is NULL`}
            checked={value === null}
            onChange={(isNull) => setValues({ ...values, [name]: isNull ? null : '' })}
          >
            NULL
          </Checkbox>
        </div>
      ))}
    </Dialog>
  );
}

/** Undefined if dismissed. */
export async function askParameters(tabId: string, names: string[]): Promise<Values | undefined> {
  const last = lastValues.get(tabId) ?? {};
  const initial = Object.fromEntries(names.map((name) => [name, name in last ? (last[name] ?? null) : '']));
  const values = await showDialog<Values>((close) => <ParametersDialog initial={initial} close={close} />);
  lastValues.set(tabId, { ...last, ...values });
  return values;
}
