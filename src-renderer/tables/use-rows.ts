import { useRef } from 'react';
import { CandorError } from '#shared/errors.ts';
import type { TableInfo } from '#shared/inventory.ts';
import type { TableArrangement } from '#shared/rpc/tables.ts';
import { rowKey } from '#shared/table-edits.ts';
import { api } from '../api.ts';
import { withPassword } from '../connections/store.ts';
import { resultSource } from '../results/read.ts';
import { useAsync } from '../ui/index.ts';
import { changeTable, useTableState } from './store.ts';

const firstLimit = 500;
/** Each reading starts from the first row again, so growing this fast keeps the total work near that of the last. */
const growth = 4;
const typingPauseMs = 200;

const searchOf = ({ filters }: TableArrangement) => filters.find(({ column }) => column === undefined)?.value;

/** Reads a table's first rows. The last reading stays on screen while the next is under way. */
export function useRows(tabId: string, connectionId: string, table: TableInfo, arrangement: TableArrangement) {
  const { limit = firstLimit, reading, visit, memory } = useTableState(tabId);
  const stopper = useRef<AbortController>(undefined);
  const search = useRef(searchOf(arrangement));
  const loaded = useAsync(
    async (overtaken) => {
      const stop = (stopper.current = new AbortController());
      const signal = AbortSignal.any([overtaken, stop.signal]);
      if (search.current !== searchOf(arrangement)) await new Promise((resolve) => setTimeout(resolve, typingPauseMs));
      overtaken.throwIfAborted();
      search.current = searchOf(arrangement);
      const request = { tabId, connectionId, table: { schema: table.schema, name: table.name }, arrangement, limit };
      const { result, firstRows, ...rest } = await withPassword(connectionId, () =>
        api.tables.rows(request, { signal }),
      ).catch((error: unknown) => {
        throw stop.signal.aborted ? new CandorError('cancelled', 'Reading was cancelled.') : error;
      });
      return { ...rest, source: resultSource(result, firstRows), key: rowKey(table), arrangement, visit, memory };
    },
    [JSON.stringify(arrangement), table, limit, reading, visit],
  );
  const readMore =
    loaded.value?.more && !loaded.loading ? () => changeTable(tabId, { limit: limit * growth }) : undefined;
  return { ...loaded, readMore, cancel: () => stopper.current?.abort() };
}

export type LoadedRows = ReturnType<typeof useRows>;
