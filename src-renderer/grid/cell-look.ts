import { cellPreviewCharacters } from '#shared/limits.ts';
import { bsonText, hasChildren, isNumeric } from '#shared/mongo/bson-text.ts';
import type { Column } from '#shared/result.ts';
import type { GridCell } from '#shared/statement-run.ts';

export interface CellLook {
  /** One line. */
  text: string;
  /** `missing` is a field that a document lacks. */
  look: 'text' | 'number' | 'null' | 'missing' | 'nested';
  /** The BSON type, in a document. */
  type?: string;
}

/** Control and direction characters become visible, so that a value cannot hide or rearrange a part of itself. */
function oneLine(text: string): string {
  return text.replace(/\r?\n|[\0-\x1f\u202a-\u202e\u2066-\u2069]/g, (found) => {
    if (found.endsWith('\n')) return '↵';
    if (found === '\t') return '→';
    return found < ' ' ? String.fromCharCode(0x2400 + found.charCodeAt(0)) : '�';
  });
}

export function cellLook(cell: GridCell, kind: Column['kind']): CellLook {
  if (cell === null) return kind === 'document' ? { text: '', look: 'missing' } : { text: 'NULL', look: 'null' };
  const source = typeof cell === 'string' ? cell : cell.preview;
  const { text: whole, type } = kind === 'document' ? bsonText(source) : { text: source, type: undefined };
  const cut = typeof cell !== 'string' || whole.length > cellPreviewCharacters;
  const text = oneLine(whole.slice(0, cellPreviewCharacters)) + (cut ? '…' : '');
  if (type === undefined) return { text, look: kind === 'number' ? 'number' : 'text' };
  if (type === 'null') return { text, look: 'null', type };
  if (text === '') return { text: '""', look: 'nested', type };
  return { text, look: isNumeric(type) ? 'number' : hasChildren(type) ? 'nested' : 'text', type };
}

const looks = new WeakMap<GridCell[], CellLook[]>();

/** Worked out once for as long as the row is held. */
export function lookAt(row: GridCell[], column: number, kind: Column['kind']): CellLook {
  let known = looks.get(row);
  if (!known) looks.set(row, (known = []));
  return (known[column] ??= cellLook(row[column] ?? null, kind));
}
