import { useState } from 'react';
import { defaultRunBudget, type RunBudget } from '#shared/agent-events.ts';
import { api } from '../api.ts';
import { SettingsGroup } from '../settings/layout.tsx';
import { Button, ErrorNotice, TextField, toast, useTask } from '../ui/index.ts';
import styles from './settings.module.css';
import { putSettings } from './store.ts';
import { wholeNumber } from './whole-number.ts';

/** `unit` is how many of the budget's own units one typed unit is. */
const fields: { key: keyof RunBudget; label: string; unit: number }[] = [
  { key: 'statements', label: 'Statements', unit: 1 },
  { key: 'turns', label: 'Model turns', unit: 1 },
  { key: 'tokens', label: 'Tokens', unit: 1 },
  { key: 'runMs', label: 'Seconds a run', unit: 1000 },
  { key: 'databaseMs', label: 'Database seconds', unit: 1000 },
  { key: 'statementMs', label: 'Seconds a statement', unit: 1000 },
  { key: 'rowsPerRead', label: 'Rows a read', unit: 1 },
  { key: 'bytesPerRead', label: 'KiB a read', unit: 1024 },
];

export function BudgetSettings({ saved }: { saved: RunBudget }) {
  const [typed, setTyped] = useState<Partial<Record<keyof RunBudget, string>>>({});
  const { pending, error, start } = useTask();
  const texts = Object.values(typed);
  const canSave = texts.length > 0 && texts.every(wholeNumber);

  const budget = { ...saved };
  for (const { key, unit } of fields) budget[key] = (wholeNumber(typed[key] ?? '') ?? 0) * unit || saved[key];

  async function save(next: RunBudget) {
    putSettings(await api.agent.setBudget(next));
    setTyped({});
    toast('Budgets saved');
  }

  return (
    <SettingsGroup title="Budgets" description="The most that one auto run may spend. A failed statement counts too.">
      <form
        className={styles.form}
        aria-label="Budgets"
        onSubmit={(event) => {
          event.preventDefault();
          if (canSave) start(() => save(budget));
        }}
      >
        <div className={styles.budgets}>
          {fields.map(({ key, label, unit }) => (
            <TextField
              key={key}
              label={label}
              inputMode="numeric"
              value={typed[key] ?? String(saved[key] / unit)}
              error={wholeNumber(typed[key] ?? '1') ? undefined : 'A whole number, 1 or more.'}
              onChange={(text) => setTyped({ ...typed, [key]: text })}
            />
          ))}
        </div>
        {error && <ErrorNotice error={error} />}
        <div className={styles.buttons}>
          <Button variant="ghost" onPress={() => start(() => save(defaultRunBudget))}>
            Restore defaults
          </Button>
          <Button type="submit" isDisabled={!canSave} isPending={pending}>
            Save budgets
          </Button>
        </div>
      </form>
    </SettingsGroup>
  );
}
