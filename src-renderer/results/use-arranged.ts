import { useLayoutEffect, useMemo } from 'react';
import type { Arrangement } from '#shared/arrangement.ts';
import type { GridCell, ResultHandle } from '#shared/statement-run.ts';
import { api } from '../api.ts';
import { useAsync } from '../ui/index.ts';
import { resultSource } from './read.ts';

export const isArranged = ({ sort, filters }: Arrangement): boolean => sort !== undefined || filters.length > 0;

/**
 * A result as it is to be shown. While it is being arranged, or if it cannot be, `applied` still describes the rows
 * in `source`. Rows that arrive later are taken in once they stop arriving.
 */
export function useArranged(result: ResultHandle, wanted: Arrangement, streaming: boolean, firstRows?: GridCell[][]) {
  const plain = useMemo(() => resultSource(result, firstRows), [result.id]);
  useLayoutEffect(() => plain.grow(result.rowCount), [plain, result.rowCount]);

  const arranging = isArranged(wanted);
  const { value, error, loading } = useAsync(
    async (signal) => {
      if (!arranging) return undefined;
      const { rows, ...view } = await api.results.arrange({ resultId: result.id, arrangement: wanted }, { signal });
      const handle = { ...view, columns: result.columns };
      return { handle, source: resultSource(handle, rows), applied: wanted };
    },
    [wanted, arranging && !streaming && result.rowCount],
  );
  const shown = (arranging && value) || { handle: result, source: plain, applied: undefined };
  return { ...shown, error: arranging ? error : undefined, busy: arranging && loading };
}
