import { ChevronDown, CircleStop } from 'lucide-react';
import { attempt, Button, formatCount, Menu, Segmented } from '../ui/index.ts';
import { cancelTab, type TabRun } from './store.ts';
import { describeOutcome } from './words.ts';

const mostSegments = 4;
const mostListed = 50;

export function CancelButton({ run }: { run: TabRun }) {
  return (
    <Button size="sm" icon={CircleStop} isPending={run.cancelling} onPress={() => attempt(() => cancelTab(run.tabId))}>
      Cancel
    </Button>
  );
}

interface PickerProps {
  run: TabRun;
  shown: number | 'log';
  onShow(shown: number | 'log'): void;
}

/** Chooses among a script's results, the statement that stopped it, and the list of all its statements. */
export function StatementPicker({ run, shown, onShow }: PickerProps) {
  const { statements, total } = run;
  const ran = statements.length < total ? `${formatCount(statements.length)} of ` : '';
  const log = `${ran}${formatCount(total)} statements`;
  const choices = statements
    .filter(({ index, result, error }) => result ?? error ?? index === shown)
    .slice(-mostListed)
    .map((statement) => {
      const noun = statement.state === 'failed' ? 'Error' : statement.result ? 'Result' : 'Statement';
      return { statement, label: `${noun} ${formatCount(statement.index + 1)}` };
    });

  if (choices.length < mostSegments) {
    const options = choices.map(({ statement, label }) => ({ value: String(statement.index), label }));
    return (
      <Segmented
        label="Statement"
        value={String(shown)}
        options={[{ value: 'log', label: log }, ...options]}
        onChange={(value) => onShow(value === 'log' ? value : Number(value))}
      />
    );
  }
  const items = choices.map(({ statement, label }) => ({
    title: label,
    detail: describeOutcome(statement),
    checked: statement.index === shown,
    run: () => onShow(statement.index),
  }));
  return (
    <Menu
      label="Statement"
      items={[{ title: log, checked: shown === 'log', run: () => onShow('log') }, 'separator', ...items]}
    >
      <Button size="sm" icon={ChevronDown}>
        {items.find(({ checked }) => checked)?.title ?? log}
      </Button>
    </Menu>
  );
}
