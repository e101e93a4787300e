import { useState } from 'react';
import type { Connection } from '#shared/connection.ts';
import { dataExtensions, dataFormatOf, tableNameOf } from '#shared/data-file.ts';
import type { TableRef } from '#shared/inventory.ts';
import { choosePath } from '../app/files.ts';
import { inventoryOf } from '../connections/store.ts';
import {
  Button,
  Checkbox,
  Dialog,
  ErrorNotice,
  Loading,
  Notice,
  plural,
  Select,
  showDialog,
  TextField,
  toast,
} from '../ui/index.ts';
import { PreviewTable } from './import-preview.tsx';
import { describeProgress } from './progress.ts';
import styles from './transfer.module.css';
import { useImport } from './use-import.ts';

const encodings = [
  'UTF-8',
  'UTF-16',
  'Windows-1252',
  'Windows-1250',
  'Windows-1251',
  'Shift_JIS',
  'GB18030',
  'Big5',
  'EUC-KR',
];
const dateOrders = [
  { value: 'dmy', label: 'Day first' },
  { value: 'mdy', label: 'Month first' },
] as const;
const decimalMarks = [
  { value: 'point', label: 'Point' },
  { value: 'comma', label: 'Comma' },
] as const;
const asOptions = (values: string[]) => values.map((value) => ({ value, label: value }));

interface Props {
  connection: Connection;
  path: string;
  into?: TableRef;
  close: () => void;
}

function ImportDialog({ connection, path, into, close }: Props) {
  const isMongo = connection.address.engine === 'mongodb';
  const [noun, kind] = isMongo ? ['document', 'collection'] : ['row', 'table'];
  const inventory = inventoryOf(connection.id);
  const schemas = [
    ...new Set([...(inventory?.searchPath ?? []), ...(inventory?.tables ?? []).map(({ schema }) => schema)]),
  ];
  const [schema, setSchema] = useState(into?.schema ?? schemas[0]);
  const [name, setName] = useState(into?.name ?? tableNameOf(path));
  const job = useImport(connection.id, path, { schema, name: name === into?.name ? name : name.trim() });
  const { preview, choices, pending } = job;
  const format = dataFormatOf(path);

  function submit() {
    if (!job.ready || pending) return;
    job.start((rows) => {
      toast(`Imported ${plural(rows, noun)} into ${preview?.table.name}`);
      close();
    });
  }

  function summary(): string {
    if (pending) return job.progress?.total === undefined ? 'Reading the file…' : describeProgress(job.progress, noun);
    if (job.loading) return 'Reading the file…';
    if (!preview || !job.ready) return '';
    const destination = `${preview.exists ? 'Adds to the existing' : 'Creates the'} ${kind} ${preview.table.name}`;
    return `${destination}. ${isMongo ? 'If it stops early, what was inserted stays.' : 'All rows are loaded, or none.'}`;
  }

  return (
    <Dialog
      title={`Import ${path.split(/[/\\]/).at(-1)}`}
      description={`Into ${connection.name}${connection.production ? ', a production database' : ''}.`}
      width={920}
      onClose={pending ? job.stop : close}
      onSubmit={submit}
      notice={job.error && !job.loading && <ErrorNotice error={job.error} />}
      footer={
        <>
          <output className={styles.summary}>
            {pending && (
              <progress
                aria-label="Import"
                max={job.progress?.total}
                value={job.progress?.total ? job.progress.rows : undefined}
              />
            )}
            {summary()}
          </output>
          <Button onPress={pending ? job.stop : close}>{pending ? 'Stop' : 'Cancel'}</Button>
          <Button variant="primary" type="submit" isDisabled={!job.ready} isPending={pending}>
            {preview ? `Import ${plural(preview.rowCount, noun)}` : 'Import'}
          </Button>
        </>
      }
    >
      <fieldset className={styles.options} disabled={pending}>
        {schemas.length > 1 && (
          <Select label="Schema" value={schema ?? ''} options={asOptions(schemas)} onChange={setSchema} />
        )}
        <TextField
          className={styles.table}
          label={isMongo ? 'Collection' : 'Table'}
          autoFocus
          value={name}
          onChange={setName}
        />
        {choices.dates && (
          <Select
            label="Dates"
            value={choices.dates}
            options={dateOrders}
            onChange={(dates) => job.choose({ dates })}
          />
        )}
        {choices.decimal && (
          <Select
            label="Decimal mark"
            value={choices.decimal}
            options={decimalMarks}
            onChange={(decimal) => job.choose({ decimal })}
          />
        )}
        {format !== 'parquet' && (
          <Select
            label="Encoding"
            value={choices.encoding ?? 'UTF-8'}
            options={asOptions(encodings)}
            onChange={(encoding) => job.choose({ encoding })}
          />
        )}
        {format === 'csv' && (
          <Checkbox
            className={styles.header}
            checked={choices.header ?? preview?.header ?? true}
            onChange={(header) => job.choose({ header })}
          >
            First row names the columns
          </Checkbox>
        )}
      </fieldset>
      {preview?.questions.map(({ choice, message, answers }) => (
        <Notice
          key={choice}
          tone="warning"
          actions={answers.map(({ value, meaning }) => (
            <Button key={value} size="sm" onPress={() => job.choose({ [choice]: value })}>
              {meaning}
            </Button>
          ))}
        >
          {message}
        </Notice>
      ))}
      {preview ? (
        <PreviewTable preview={preview} chosen={job.columns} disabled={pending} onChoose={job.chooseColumn} />
      ) : (
        job.loading && (
          <div className={styles.placeholder}>
            <Loading label="Reading every row…" />
          </div>
        )
      )}
      {preview && preview.notes.length > 0 && (
        <Notice>
          {preview.notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Notice>
      )}
    </Dialog>
  );
}

export async function importFile(connection: Connection, into?: TableRef): Promise<void> {
  const path = await choosePath('Import a data file', [...dataExtensions, 'gz']);
  if (path)
    await showDialog((close) => <ImportDialog connection={connection} path={path} into={into} close={() => close()} />);
}
