import type { Row } from '#shared/result.ts';
import type { GridCell, ResultHandle } from '#shared/statement-run.ts';
import { api, errorOf } from '../api.ts';
import { PagedRows } from '../grid/paged-rows.ts';
import type { CellRange } from '../grid/selection.ts';

/** The main process answers with as many rows as make a short message, so this asks until it has them all. */
async function readRange(resultId: string, range: CellRange, signal?: AbortSignal): Promise<Row[]> {
  const rows: Row[] = [];
  for (let top = range.top; top <= range.bottom; top = range.top + rows.length) {
    const more = await api.results.read({ resultId, ...range, top }, { signal });
    if (more.length === 0) break;
    for (const row of more) rows.push(row);
  }
  return rows;
}

/** Whole values, never previews. There are fewer than `limit` rows only at the result's end. */
export function readRows(result: ResultHandle, offset: number, limit: number, signal?: AbortSignal): Promise<Row[]> {
  const bottom = Math.min(offset + limit, result.rowCount) - 1;
  return readRange(result.id, { top: offset, bottom, left: 0, right: result.columns.length - 1 }, signal);
}

export function resultSource({ id: resultId, columns, rowCount }: ResultHandle, firstRows?: GridCell[][]): PagedRows {
  const loader = {
    window: (offset: number, limit: number) => api.results.window({ resultId, offset, limit }),
    read: (range: CellRange) => readRange(resultId, range),
    describe: errorOf,
  };
  return new PagedRows(columns, rowCount, loader, firstRows);
}
