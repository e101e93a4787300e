import type { Cell } from '#shared/result.ts';
import { countLineEnds } from './text-records.ts';

export interface CsvRecord {
  /** Where the record begins, from 1. */
  line: number;
  /** A bare empty field is NULL. */
  fields: Cell[];
  /** Every field is in quotes. */
  quoted: boolean;
  problem?: string;
}

export const isFilled = (field: Cell | undefined): field is string => Boolean(field?.trim());

/** Splits CSV into records. It finds a file's layout and its bad lines; DuckDB reads the rows. */
export class CsvSplitter {
  line = 1;
  readonly #delimiter: string;
  readonly #bare: RegExp;

  constructor(delimiter: string) {
    this.#delimiter = delimiter;
    this.#bare = new RegExp(`[^${delimiter}\\r\\n]*`, 'y');
  }

  readonly take = (text: string, last: boolean): { records: CsvRecord[]; used: number } => {
    const records: CsvRecord[] = [];
    let used = 0;
    while (used < text.length) {
      const record: CsvRecord = { line: this.line, fields: [], quoted: true };
      let end = used - 1;
      do end = this.#field(text, end + 1, record);
      while (text[end] === this.#delimiter);
      // A carriage return at the very end may be half of a line end.
      if (!last && end >= text.length - (text[end] === '\r' ? 1 : 0)) break;
      this.line += 1 + countLineEnds(text.slice(used, end));
      used = end + (text.startsWith('\r\n', end) ? 2 : 1);
      records.push(record);
    }
    return { records, used };
  };

  /** Adds one field to the record, and gives the offset after it. */
  #field(text: string, start: number, record: CsvRecord): number {
    const opening = text[start] === ' ' ? start + 1 : start;
    if (text[opening] !== '"') {
      const bare = this.#bareText(text, start);
      record.fields.push(bare || null);
      record.quoted = false;
      return start + bare.length;
    }
    let closing = text.indexOf('"', opening + 1);
    while (closing >= 0 && text[closing + 1] === '"') closing = text.indexOf('"', closing + 2);
    if (closing < 0) {
      record.problem = 'has a quote that is never closed';
      record.fields.push(text.slice(opening));
      return text.length;
    }
    const rest = this.#bareText(text, closing + 1);
    if (rest.trim()) record.problem = 'has text after a closing quote';
    record.fields.push(text.slice(opening + 1, closing).replaceAll('""', '"'));
    return closing + 1 + rest.length;
  }

  #bareText(text: string, start: number): string {
    this.#bare.lastIndex = start;
    return this.#bare.exec(text)?.[0] ?? '';
  }
}
