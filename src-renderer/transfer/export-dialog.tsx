import { useState } from 'react';
import { Radio, RadioGroup } from 'react-aria-components';
import type { Connection } from '#shared/connection.ts';
import type { ExportSource } from '#shared/rpc/transfer.ts';
import { Outline } from '#shared/sql/outline.ts';
import { tableUses } from '#shared/sql/table-names.ts';
import { unquote } from '#shared/sql/tokens.ts';
import { type ExportFormat, exportFormats } from '#shared/transfer.ts';
import { api, deliver } from '../api.ts';
import type { ResultTarget, TableTarget } from '../app/feature.ts';
import { withPassword } from '../connections/store.ts';
import { Button, Dialog, plural, showDialog, TextField, toast } from '../ui/index.ts';
import { type RunningExport, useExports } from './export-status.tsx';
import { follow } from './progress.ts';
import styles from './transfer.module.css';

const formats: Record<ExportFormat, [label: string, detail: string]> = {
  csv: ['CSV for spreadsheets', 'Escapes text that would run as a formula'],
  'csv-exact': ['Exact CSV', 'Changes nothing'],
  xlsx: ['Excel workbook', 'Keeps leading zeros and long numbers'],
  json: ['JSON', 'One array of objects'],
  jsonl: ['JSON Lines', 'One object a line'],
  sql: ['SQL', 'INSERT statements'],
  parquet: ['Parquet', 'Typed and compressed'],
};

interface Subject {
  connection: Connection;
  source: ExportSource;
  name: string;
  description: string;
}

interface Choice {
  format: ExportFormat;
  name: string;
}

const holdsDocuments = ({ address }: Connection) => address.engine === 'mongodb';
const nounFor = (connection: Connection) => (holdsDocuments(connection) ? 'document' : 'row');
const lastFormats = new Map<string, ExportFormat>();

function ExportDialog({ subject, close }: { subject: Subject; close: (choice?: Choice) => void }) {
  const documents = holdsDocuments(subject.connection);
  const [format, setFormat] = useState(lastFormats.get(subject.connection.id) ?? (documents ? 'json' : 'csv'));
  const [name, setName] = useState(subject.name);
  return (
    <Dialog
      title="Export"
      description={subject.description}
      width={480}
      onClose={() => close()}
      onSubmit={() => close({ format, name: name.trim() || subject.name })}
      footer={
        <>
          <Button onPress={() => close()}>Cancel</Button>
          <Button variant="primary" type="submit">
            Export
          </Button>
        </>
      }
    >
      <RadioGroup
        aria-label="Format"
        className={styles.formats}
        value={format}
        onChange={(value) => setFormat(value as ExportFormat)}
      >
        {exportFormats
          .filter((value) => !documents || value !== 'sql')
          .map((value) => (
            <Radio key={value} value={value} autoFocus={value === format} className={styles.format}>
              {formats[value][0]}
              <span>{formats[value][1]}</span>
            </Radio>
          ))}
      </RadioGroup>
      <TextField
        label={format === 'sql' ? 'Name of the file and the table' : 'Name of the file'}
        value={name}
        onChange={setName}
      />
    </Dialog>
  );
}

function showNotes(title: string, notes: string[]): Promise<void> {
  return showDialog((close) => (
    <Dialog
      title={title}
      onClose={() => close()}
      footer={
        <Button variant="primary" autoFocus onPress={() => close()}>
          Done
        </Button>
      }
    >
      {notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
    </Dialog>
  ));
}

async function runExport({ connection, source }: Subject, choice: Choice): Promise<void> {
  const controller = new AbortController();
  const { signal } = controller;
  const job: RunningExport = {
    id: crypto.randomUUID(),
    name: choice.name,
    noun: nounFor(connection),
    cancel: () => controller.abort(),
  };
  const change = (next: (running: RunningExport[]) => RunningExport[]) =>
    useExports.setState(({ running }) => ({ running: next(running) }));

  change((running) => [...running, job]);
  const outcome = await withPassword(connection.id, () =>
    follow(api.transfer.export({ source, ...choice }, { signal }), (progress) =>
      change((running) => running.map((other) => (other.id === job.id ? { ...job, progress } : other))),
    ),
  )
    .catch((error: unknown) => (signal.aborted ? undefined : Promise.reject(error)))
    .finally(() => change((running) => running.filter(({ id }) => id !== job.id)));
  if (signal.aborted) return toast('Export cancelled');
  if (!outcome) return;

  deliver(outcome.file);
  const summary = `Exported ${plural(outcome.rows, job.noun)} to ${outcome.file?.name}`;
  return outcome.notes.length > 0 ? showNotes(summary, outcome.notes) : toast(summary);
}

async function askAndExport(subject: Subject): Promise<void> {
  const choice = await showDialog<Choice>((close) => <ExportDialog subject={subject} close={close} />);
  if (!choice) return;
  lastFormats.set(subject.connection.id, choice.format);
  await runExport(subject, choice);
}

export function exportTable({ connection, table: { schema, name } }: TableTarget): Promise<void> {
  const source = { connectionId: connection.id, table: { schema, name } };
  return askAndExport({ connection, source, name, description: `Every ${nounFor(connection)} of ${name}.` });
}

/** The first table or collection that the statement names. */
function nameOf({ connection: { address }, statement }: ResultTarget): string | undefined {
  if (address.engine === 'mongodb') return /"collection"\s*:\s*"([^"\\]+)"/.exec(statement)?.[1];
  const token = tableUses(new Outline(statement, address.engine))[0]?.parts.at(-1);
  return token && unquote(token);
}

export function exportResult(target: ResultTarget): Promise<void> {
  const { connection, result, complete } = target;
  const noun = nounFor(connection);
  const description = complete
    ? `${plural(result.rowCount, noun)}, sorted and filtered as shown.`
    : `The whole result, with any ${noun}s that are still to be read.`;
  return askAndExport({ connection, source: { resultId: result.id }, name: nameOf(target) ?? 'result', description });
}
