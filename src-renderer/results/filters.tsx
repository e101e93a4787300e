import { X } from 'lucide-react';
import { useState } from 'react';
import { type ColumnKey, filterOperators, type RowFilter } from '#shared/arrangement.ts';
import { Button, Dialog, SearchField, Select, showDialog, TextField } from '../ui/index.ts';
import dialogs from './dialogs.module.css';
import { paneControls } from './pane-state.ts';
import styles from './pane.module.css';
import { operatorNames, takesValue } from './words.ts';

interface FiltersProps {
  filters: RowFilter[];
  onChange(filters: RowFilter[]): void;
}

/** Keeps the one filter that looks through every column. */
export function ResultSearch({ filters, onChange, label = 'Search the result' }: FiltersProps & { label?: string }) {
  const others = filters.filter(({ column }) => column !== undefined);
  return (
    <SearchField
      ref={paneControls.search}
      label={label}
      placeholder="Search"
      className={styles.search}
      value={filters.find(({ column }) => column === undefined)?.value ?? ''}
      onChange={(value) => onChange(value ? [...others, { operator: 'contains', value }] : others)}
    />
  );
}

export function FilterChips({ filters, nameOf, onChange }: FiltersProps & { nameOf(key: ColumnKey): string }) {
  return filters.map((filter, index) => {
    const { column, operator, value } = filter;
    if (column === undefined) return null;
    const operand = takesValue(operator) ? value.slice(0, 80) || '""' : '';
    const text = `${nameOf(column)} ${operatorNames[operator]} ${operand}`.trim();
    return (
      <button
        key={index}
        type="button"
        className={styles.chip}
        title={text}
        aria-label={`Remove the filter ${text}`}
        onClick={() => onChange(filters.filter((other) => other !== filter))}
      >
        <span className="truncate">{text}</span>
        <X />
      </button>
    );
  });
}

type Choice = { key: ColumnKey; name: string };

const aboutResults = { title: 'Filter the result', description: 'The statement does not run again.' };

interface FilterDialogProps {
  columns: Choice[];
  first: number;
  words: typeof aboutResults;
  close(filter?: RowFilter): void;
}

function FilterDialog({ columns, first, words, close }: FilterDialogProps) {
  const [column, setColumn] = useState(String(first));
  const [operator, setOperator] = useState<RowFilter['operator']>('=');
  const [value, setValue] = useState('');
  return (
    <Dialog
      {...words}
      width={520}
      onClose={() => close()}
      onSubmit={() => close({ column: columns[Number(column)]?.key, operator, value })}
      footer={
        <Button type="submit" variant="primary">
          Filter
        </Button>
      }
    >
      <div className={dialogs.filter}>
        <Select
          label="Column"
          value={column}
          options={columns.map(({ name }, index) => ({ value: String(index), label: name }))}
          onChange={setColumn}
        />
        <Select
          label="Condition"
          value={operator}
          options={filterOperators.map((option) => ({ value: option, label: operatorNames[option] }))}
          onChange={setOperator}
        />
        <TextField autoFocus mono label="Value" disabled={!takesValue(operator)} value={value} onChange={setValue} />
      </div>
    </Dialog>
  );
}

export function askFilter(columns: Choice[], first: number, words = aboutResults): Promise<RowFilter | undefined> {
  return showDialog<RowFilter>((close) => <FilterDialog columns={columns} first={first} words={words} close={close} />);
}
