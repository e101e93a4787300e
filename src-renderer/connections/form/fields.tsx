import { ChevronRight, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Secrets } from '#shared/connection.ts';
import { choosePath } from '../../app/files.ts';
import { useApp } from '../../app/store.ts';
import { attempt, Button, IconButton, TextField } from '../../ui/index.ts';
import { type ServerAddress, withOption } from './draft.ts';
import styles from './form.module.css';

export interface FieldsProps<A> {
  address: A;
  setAddress: (address: A) => void;
  /** Draws the field of one secret. */
  secret: (key: keyof Secrets) => ReactNode;
}

/** Fields side by side. `columns` is a grid template. */
export function Row({ columns = '1fr 1fr', children }: { columns?: string; children: ReactNode }) {
  return (
    <div className={styles.row} style={{ gridTemplateColumns: columns }}>
      {children}
    </div>
  );
}

/** Folded until it is opened, with its present setting in `summary`. */
export function Section({ title, summary, children }: { title: string; summary: string; children: ReactNode }) {
  return (
    <details className={styles.section}>
      <summary>
        <ChevronRight />
        {title}
        <span className="truncate">{summary}</span>
      </summary>
      <div>{children}</div>
    </details>
  );
}

interface PathProps {
  label: string;
  value: string | undefined;
  onChange: (path: string | undefined) => void;
  description?: string;
}

export function PathField({ value = '', onChange, ...props }: PathProps) {
  const canBrowse = useApp(({ host }) => host === 'electron');
  const browse = async () => onChange((await choosePath(props.label)) ?? (value || undefined));
  const action = canBrowse && <Button onPress={() => attempt(browse)}>Browse…</Button>;
  return <TextField {...props} mono value={value} onChange={(path) => onChange(path || undefined)} action={action} />;
}

export function PortField(props: {
  label: string;
  value?: number;
  onChange: (port?: number) => void;
  placeholder?: string;
}) {
  const { value, onChange } = props;
  const change = (text: string) => onChange(Number(text.replaceAll(/\D/g, '')) || undefined);
  return <TextField {...props} inputMode="numeric" value={value ? String(value) : ''} onChange={change} />;
}

/** The options that have no field of their own, so that none of a pasted string's is hidden or lost. */
export function OptionsSection<A extends ServerAddress>(props: FieldsProps<A> & { shownElsewhere?: string[] }) {
  const { address, setAddress, shownElsewhere = [] } = props;
  const [added, setAdded] = useState('');
  const options = Object.entries(address.options ?? {}).filter(([key]) => !shownElsewhere.includes(key));
  const [, addedKey, addedValue] = /^\s*(\w+)\s*=\s*(.+)$/.exec(added) ?? [];

  function add() {
    if (!addedKey) return;
    setAddress(withOption(address, addedKey, addedValue));
    setAdded('');
  }

  return (
    <Section title="Options" summary={options.map(([key]) => key).join(', ') || 'None'}>
      {options.map(([key, value]) => (
        <TextField
          key={key}
          label={key}
          mono
          value={value}
          onChange={(next) => setAddress({ ...address, options: { ...address.options, [key]: next } })}
          action={
            <IconButton
              icon={X}
              label={`Remove ${key}`}
              onPress={() => setAddress(withOption(address, key, undefined))}
            />
          }
        />
      ))}
      <TextField
        label="Another option"
        mono
        placeholder="name=value"
        value={added}
        onChange={setAdded}
        onBlur={add}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return;
          event.preventDefault();
          add();
        }}
      />
    </Section>
  );
}
