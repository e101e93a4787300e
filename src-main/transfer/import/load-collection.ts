import { CandorError, describeError } from '#shared/errors.ts';
import type { Row } from '#shared/result.ts';
import type { ImportPreview } from '#shared/transfer.ts';
import type { Session } from '../../providers/provider.ts';
import { decodeRows } from '../../providers/row-batch.ts';
import { discardRows } from '../../providers/sinks.ts';
import { type Load, type Loaded, located } from './load.ts';
import { insertOpening, loadedColumns } from './statements.ts';

function bsonDate(text: string): string {
  const iso = text.length === 10 ? text : `${text.replace(' ', 'T').replace(/\+00$/, '')}Z`;
  const ms = /^\d{4}-/.test(text) ? Date.parse(iso) : Number.NaN;
  // Infinity and years before the era have no BSON date.
  return Number.isNaN(ms) ? JSON.stringify(text) : `{"$date":{"$numberLong":"${ms}"}}`;
}

const bsonDouble = (text: string) =>
  text
    .replace(/^(-?)\./, (_, sign: string) => `${sign}0.`)
    .replace(/^(-?)inf$/, '$1Infinity')
    .replace(/^-?nan$/, 'NaN');

const bsonWriters: Record<string, (cell: string) => string> = {
  int: (cell) => cell,
  long: (cell) => `{"$numberLong":"${cell}"}`,
  double: (cell) => (/^-?(0|[1-9]\d*)\.\d+$/.test(cell) ? cell : `{"$numberDouble":"${bsonDouble(cell)}"}`),
  decimal: (cell) => `{"$numberDecimal":"${cell}"}`,
  bool: (cell) => cell,
  object: (cell) => cell,
  date: bsonDate,
  binData: (hex) => `{"$binary":{"base64":"${Buffer.from(hex, 'hex').toString('base64')}","subType":"00"}}`,
  string: (cell) => JSON.stringify(cell),
};

function documentWriter(preview: ImportPreview): (row: Row) => string {
  if (preview.documents) return ([document]) => document ?? '{}';
  const fields = loadedColumns(preview).map(({ to }, index) => ({
    index,
    key: JSON.stringify(to.name),
    write: bsonWriters[to.type]!,
  }));
  return (row) =>
    `{${fields.map(({ index, key, write }) => `${key}:${row[index] == null ? 'null' : write(row[index])}`).join(',')}}`;
}

/** An envelope runs outside any transaction, so a failure says how many documents stay. */
export async function loadCollection(session: Session, load: Load, signal: AbortSignal): Promise<Loaded> {
  const opening = `${insertOpening(load.preview, 'mongodb')}[`;
  const toDocument = documentWriter(load.preview);
  let affected = 0;
  await load.read(loadedColumns(load.preview), async (batch, before) => {
    const documents = decodeRows(batch).map(toDocument);
    try {
      await session.run(`${opening}${documents.join(',')}]}`, discardRows, { signal });
    } catch (thrown) {
      const { code, message, position } = describeError(thrown);
      const [, reason = message, inserted] = /^(.*)\n(\d+) of \d+ documents were inserted\.$/s.exec(message) ?? [];
      let end = opening.length;
      const at =
        position === undefined ? Number(inserted) : documents.findIndex((text) => (end += text.length + 1) > position);
      if (!(at >= 0)) throw thrown;
      affected += Number(inserted ?? 0);
      load.onProgress(affected);
      throw await located(new CandorError(code, reason), load, before + at, '');
    }
    load.onProgress((affected += batch.rowCount));
  });
  return { affected, notices: [] };
}
