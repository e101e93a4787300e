import { Copy, X } from 'lucide-react';
import { useMemo, useState } from 'react';
import { formatJson, isJson } from '#shared/json-text.ts';
import { bsonType, plainText } from '#shared/mongo/bson-text.ts';
import type { Cell, Column } from '#shared/result.ts';
import {
  Button,
  Code,
  copyText,
  ErrorNotice,
  formatCount,
  IconButton,
  Loading,
  plural,
  useAsync,
} from '../ui/index.ts';
import styles from './inspector.module.css';
import { readCell, type RowSource } from './row-source.ts';
import type { CellPosition } from './selection.ts';

/** Laid out at a time, which keeps a huge value from freezing the window. */
const charactersAtOnce = 20_000;

function looksLikeJson(text: string, kind: Column['kind']): boolean {
  return kind === 'json' || (/^\s*[{[]/.test(text) && text.length < 2_000_000 && isJson(text));
}

function Value({ text, isStructured }: { text: string; isStructured: boolean }) {
  const [length, setLength] = useState(charactersAtOnce);
  const shown = useMemo(
    () => (isStructured ? formatJson : String)(text.slice(0, length)),
    [text, length, isStructured],
  );
  return (
    <>
      <Code text={shown} language={isStructured ? 'json' : 'text'} variant="bare" />
      {length < text.length && (
        <Button size="sm" className={styles.more} onPress={() => setLength(length * 4)}>
          Show more ({formatCount(text.length - length)} left)
        </Button>
      )}
    </>
  );
}

function Details({ cell, column }: { cell: Cell; column: Column }) {
  const inDocument = column.kind === 'document';
  const { text, type, isStructured } = useMemo(() => {
    const plain = plainText(cell, column);
    return {
      text: plain,
      type: inDocument ? cell && bsonType(cell) : column.type,
      isStructured:
        plain !== null && (inDocument ? plain === cell && /^[{[]/.test(plain) : looksLikeJson(plain, column.kind)),
    };
  }, [cell, column, inDocument]);
  const absence = !inDocument ? 'NULL' : cell === null ? 'This document has no such field' : 'null';
  return (
    <>
      <div className={styles.value} tabIndex={0} role="group" aria-label="Value">
        {text ? (
          <Value text={text} isStructured={isStructured} />
        ) : (
          <p className={styles.absent}>{text === null ? absence : 'Empty text'}</p>
        )}
      </div>
      <div className={styles.facts}>
        <span className="truncate">{[type, text && plural(text.length, 'character')].filter(Boolean).join(' · ')}</span>
        {text !== null && <IconButton icon={Copy} label="Copy value" onPress={() => copyText(text)} />}
      </div>
    </>
  );
}

interface InspectorProps {
  source: RowSource;
  position: CellPosition;
  onClose(): void;
}

/** The whole value of the active cell. */
export function Inspector({ source, position, onClose }: InspectorProps) {
  const column = source.columns[position.column];
  const shown = source.row(position.row)?.[position.column];
  const { value, error, loading } = useAsync(
    async () => (typeof shown === 'object' && shown ? { shown, cell: await readCell(source, position) } : undefined),
    [shown],
  );
  const cell =
    typeof shown === 'string' || shown === null ? shown : value && value.shown === shown ? value.cell : undefined;
  return (
    <section
      className={styles.inspector}
      aria-label="Cell inspector"
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
    >
      <div className={styles.title}>
        <span className="truncate">{column?.name}</span>
        <span className={styles.place}>row {formatCount(position.row + 1)}</span>
        <IconButton icon={X} label="Close the inspector" onPress={onClose} />
      </div>
      {column && cell !== undefined ? (
        <Details key={`${position.row} ${position.column}`} cell={cell} column={column} />
      ) : error && !loading ? (
        <ErrorNotice error={error} />
      ) : (
        <Loading />
      )}
    </section>
  );
}
