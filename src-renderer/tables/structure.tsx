import { Copy, KeyRound, SquareCode } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TableRef } from '#shared/inventory.ts';
import { api } from '../api.ts';
import { withPassword } from '../connections/store.ts';
import { openQuery } from '../tabs/store.ts';
import {
  Badge,
  Button,
  Code,
  copyText,
  ErrorState,
  Loading,
  Notice,
  PaneHeader,
  plural,
  useAsync,
} from '../ui/index.ts';
import { openTable } from './place.ts';
import { referencesTo } from './relations.ts';
import type { OpenTable } from './table-view.tsx';
import styles from './tables.module.css';

type PageProps = OpenTable & { leading: ReactNode };

/** A column that is empty in every row is left out, and so is a section with no row. */
function Section({ title, headings, rows }: { title: string; headings: string[]; rows: ReactNode[][] }) {
  const used = [...headings.keys()].filter((column) => rows.some((row) => Boolean(row[column])));
  if (rows.length === 0) return null;
  return (
    <table>
      <caption>
        {title} <span>{rows.length}</span>
      </caption>
      <thead>
        <tr>
          {used.map((column) => (
            <th key={column} scope="col">
              {headings[column]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {used.map((column) => (
              <td key={column}>{row[column]}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function StructurePage({ connection, table, inventory, leading }: PageProps) {
  const { sample, primaryKey } = table;
  const names = (columns: string[]) => <code>{columns.join(', ')}</code>;
  const link = (other: TableRef, columns: string[]) => (
    <button
      type="button"
      className={styles.link}
      onClick={() => openTable(connection.id, other, { page: 'structure' })}
    >
      {other.schema === table.schema ? other.name : `${other.schema}.${other.name}`} ({columns.join(', ')})
    </button>
  );
  return (
    <>
      <PaneHeader>{leading}</PaneHeader>
      <section className={styles.structure} tabIndex={0} aria-label={`Structure of ${table.name}`}>
        {table.problem && <Notice tone="danger">This could not be inspected: {table.problem}</Notice>}
        {table.comment && <p>{table.comment}</p>}
        {sample && (
          <Notice>
            These fields were found in a sample of {plural(sample.documents, 'document')}
            {sample.fieldsTruncated ? ', and the list is cut short' : ''}. Other documents may have others.
          </Notice>
        )}
        <Section
          title={sample ? 'Fields' : 'Columns'}
          headings={['Name', 'Type', 'Constraints', 'Default', 'Comment']}
          rows={table.columns.map(({ name, type, notNull, generated, default: fallback, comment }) => [
            names([name]),
            <code key="type" className={styles.type}>
              {type}
            </code>,
            (primaryKey.includes(name) || notNull || generated) && (
              <span key="constraints" className={styles.badges}>
                {primaryKey.includes(name) && (
                  <Badge tone="accent" icon={KeyRound}>
                    Primary key
                  </Badge>
                )}
                {notNull && <Badge>Not null</Badge>}
                {generated && <Badge>Generated</Badge>}
              </span>
            ),
            fallback && <Code key="default" text={fallback} variant="bare" />,
            comment,
          ])}
        />
        <Section
          title="Indexes"
          headings={['Name', sample ? 'Fields' : 'Columns', 'Constraints']}
          rows={table.indexes.map(({ name, columns, unique }) => [
            names([name]),
            names(columns),
            unique && <Badge key="unique">Unique</Badge>,
          ])}
        />
        <Section
          title="Foreign keys"
          headings={['Columns', 'Refer to']}
          rows={table.foreignKeys.map((key) => [names(key.columns), link(key.table, key.references)])}
        />
        <Section
          title="Referred to by"
          headings={['Columns', 'From']}
          rows={referencesTo(table, inventory).map(({ from, key }) => [names(key.references), link(from, key.columns)])}
        />
      </section>
    </>
  );
}

export function DefinitionPage({ connection, table, leading }: PageProps) {
  const request = { connectionId: connection.id, table: { schema: table.schema, name: table.name } };
  const {
    value: text,
    error,
    reload,
  } = useAsync((signal) => withPassword(connection.id, () => api.tables.definition(request, { signal })), [table]);
  const runnable = connection.address.engine !== 'mongodb';
  return (
    <>
      <PaneHeader
        actions={
          text && (
            <>
              <Button size="sm" variant="ghost" icon={Copy} onPress={() => copyText(text)}>
                Copy
              </Button>
              {runnable && (
                <Button
                  size="sm"
                  variant="ghost"
                  icon={SquareCode}
                  onPress={() => openQuery({ connectionId: connection.id, text })}
                >
                  Open as a query
                </Button>
              )}
            </>
          )
        }
      >
        {leading}
      </PaneHeader>
      {error ? (
        <ErrorState
          title="The definition could not be read"
          error={error}
          actions={<Button onPress={reload}>Try again</Button>}
        />
      ) : text === undefined ? (
        <Loading />
      ) : (
        <section className={styles.structure} tabIndex={0} aria-label={`Definition of ${table.name}`}>
          <Code text={text} language={connection.address.engine} variant="bare" />
        </section>
      )}
    </>
  );
}
