import { type ValueType, valueTypes } from '#shared/data-file.ts';
import type { ImportPreview } from '#shared/transfer.ts';
import { classes, type Option, Select } from '../ui/index.ts';
import styles from './transfer.module.css';

export type ColumnChoice = ValueType | 'skip';

const labels: Record<ColumnChoice, string> = {
  text: 'Text',
  integer: 'Whole number',
  decimal: 'Decimal',
  double: 'Float',
  boolean: 'Boolean',
  date: 'Date',
  time: 'Time',
  timestamp: 'Timestamp',
  timestamptz: 'Timestamp, zoned',
  json: 'JSON',
  binary: 'Binary',
  skip: 'Skip',
};
const numbers: ValueType[] = ['integer', 'decimal', 'double'];
/** A wide file shows fewer rows, so that the dialog stays quick. */
const cellsShown = 2000;

/** Only a file that declares binary data has any. */
const optionsFor = (declared?: string): Option<ColumnChoice>[] =>
  [...valueTypes.filter((type) => type !== 'binary' || declared === 'BLOB'), 'skip' as const].map((value) => ({
    value,
    label: labels[value],
  }));

interface Props {
  preview: ImportPreview;
  chosen: ReadonlyMap<string, ColumnChoice>;
  disabled: boolean;
  onChoose(column: string, choice: ColumnChoice): void;
}

/** The first rows as they will be loaded, under each column's type and destination. */
export function PreviewTable({ preview, chosen, disabled, onChoose }: Props) {
  const { columns, destinations, documents } = preview;
  const rows = preview.preview.slice(0, Math.ceil(cellsShown / columns.length));
  const destinationOf = (index: number) => {
    const { name } = columns[index]!;
    const to = destinations[index];
    if (!to) return chosen.get(name) === 'skip' ? 'left out' : 'not loaded';
    return to.name === name ? to.type : `${to.name} ${to.type}`;
  };
  return (
    <section className={styles.preview} aria-label="Preview" tabIndex={0}>
      <table data-documents={documents || undefined}>
        <thead>
          <tr>
            {columns.map(({ name, type, declared }, index) => (
              <th key={name} scope="col">
                <div className={styles.name}>{documents ? 'Documents, each with its own fields and types' : name}</div>
                {!documents && (
                  <>
                    <Select
                      label={`Type of ${name}`}
                      hideLabel
                      disabled={disabled}
                      value={chosen.get(name) ?? type}
                      options={optionsFor(declared)}
                      onChange={(choice) => onChoose(name, choice)}
                    />
                    <div className={styles.destination}>{destinationOf(index)}</div>
                  </>
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, rowIndex) => (
            <tr key={rowIndex}>
              {row.map((cell, index) => (
                <td
                  key={index}
                  className={classes(
                    numbers.includes(columns[index]!.type) && styles.number,
                    cell === null && styles.null,
                    !destinations[index] && styles.skipped,
                  )}
                >
                  {cell ?? 'NULL'}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
