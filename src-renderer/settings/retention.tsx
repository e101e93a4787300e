import { useState } from 'react';
import type { Retention } from '#shared/rpc/app.ts';
import { api } from '../api.ts';
import { attempt, Button, confirm, ErrorState, Loading, TextField, toast, useAsync } from '../ui/index.ts';
import styles from './layout.module.css';
import { SettingsGroup } from './layout.tsx';

const MOST_DAYS = 36_500;
const labels: Record<keyof Retention, string> = {
  auditDays: 'Audit trail',
  historyDays: 'Query history',
  runDays: 'Agent runs',
};
const keys = Object.keys(labels) as (keyof Retention)[];
const isDays = (text: string) => /^[1-9]\d*$/.test(text) && Number(text) <= MOST_DAYS;

function RetentionForm({ stored, onSaved }: { stored: Retention; onSaved: () => void }) {
  const [typed, setTyped] = useState<Partial<Record<keyof Retention, string>>>({});
  const textOf = (key: keyof Retention) => typed[key] ?? String(stored[key]);
  const next = { ...stored, ...Object.fromEntries(keys.map((key) => [key, Number(textOf(key))])) };
  const canSave = keys.every((key) => isDays(textOf(key))) && keys.some((key) => next[key] !== stored[key]);

  async function save() {
    const shortens = keys.some((key) => next[key] < stored[key]);
    const description = 'Entries older than the new limits are deleted now, and cannot be brought back.';
    if (shortens && !(await confirm({ title: 'Delete older entries?', description, action: 'Delete', danger: true })))
      return;
    await api.app.setRetention(next);
    toast('Saved');
    onSaved();
  }

  return (
    <SettingsGroup
      title="Days to keep"
      description="Candor keeps these on this machine only, and deletes what is older."
    >
      <div className={styles.columns}>
        {keys.map((key) => (
          <TextField
            key={key}
            label={labels[key]}
            inputMode="numeric"
            error={isDays(textOf(key)) ? undefined : `A whole number from 1 to ${MOST_DAYS}.`}
            value={textOf(key)}
            onChange={(text) => setTyped({ ...typed, [key]: text.trim() })}
          />
        ))}
      </div>
      <div>
        <Button variant="primary" isDisabled={!canSave} onPress={() => attempt(save)}>
          Save
        </Button>
      </div>
    </SettingsGroup>
  );
}

export function RetentionSettings() {
  const { value, error, reload } = useAsync(() => api.app.retention(), []);
  if (error) return <ErrorState error={error} />;
  return value ? <RetentionForm stored={value} onSaved={reload} /> : <Loading />;
}
