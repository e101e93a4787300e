import { useEffect, useLayoutEffect, useMemo, useReducer, useState } from 'react';
import type { Arrangement } from '#shared/arrangement.ts';
import type { ErrorInfo } from '#shared/errors.ts';
import type { GridCell, ResultHandle } from '#shared/statement-run.ts';
import { api, errorOf } from '../api.ts';
import type { RowSource } from '../grid/row-source.ts';
import type { ResultMemory } from './pane-state.ts';
import { resultSource } from './read.ts';

/** The rows to show. `applied` is absent if they are as the engine gave them. */
export interface Arranged {
  handle: ResultHandle;
  source: RowSource;
  applied?: Arrangement;
  /** How many rows the result had when this was asked for. */
  rowsSeen?: number;
}

export const isArranged = ({ sort, filters }: Arrangement): boolean => sort !== undefined || filters.length > 0;

interface Options {
  streaming: boolean;
  memory: ResultMemory;
  firstRows?: GridCell[][];
}

/** The former rows stay while the wanted ones are arranged. Rows that arrive later are taken in once they stop. */
export function useArranged(result: ResultHandle, wanted: Arrangement, { streaming, memory, firstRows }: Options) {
  const plain = useMemo(() => resultSource(result, firstRows), [result.id]);
  useLayoutEffect(() => plain.grow(result.rowCount), [plain, result.rowCount]);

  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const [failure, setFailure] = useState<{ wanted: Arrangement; error: ErrorInfo }>();
  const error = failure?.wanted === wanted ? failure.error : undefined;
  if (!isArranged(wanted)) memory.arranged = undefined;
  const { arranged } = memory;
  const current = arranged?.applied === wanted && (streaming || arranged.rowsSeen === result.rowCount);
  const busy = isArranged(wanted) && !current && !error;

  useEffect(() => {
    if (!busy) return undefined;
    const controller = new AbortController();
    const { signal } = controller;
    api.results.arrange({ resultId: result.id, arrangement: wanted }, { signal }).then(
      ({ rows, ...view }) => {
        if (signal.aborted) return;
        const handle = { ...view, columns: result.columns };
        memory.arranged = { handle, source: resultSource(handle, rows), applied: wanted, rowsSeen: result.rowCount };
        redraw();
      },
      (thrown: unknown) => signal.aborted || setFailure({ wanted, error: errorOf(thrown) }),
    );
    return () => controller.abort();
  }, [busy, wanted, streaming]);

  const shown: Arranged = arranged ?? { handle: result, source: plain };
  return { ...shown, error, busy };
}
