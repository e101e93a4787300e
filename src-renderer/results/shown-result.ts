import { useLayoutEffect } from 'react';
import { createStore, useStore } from 'zustand';
import type { Arrangement } from '#shared/arrangement.ts';
import type { ErrorInfo } from '#shared/errors.ts';
import type { GridCell, ResultHandle } from '#shared/statement-run.ts';
import { api, errorOf } from '../api.ts';
import { FieldRows, type GridMemory, type PagedRows, type RowSource } from '../grid/index.ts';
import { keptResults } from './pane-state.ts';
import { resultSource } from './read.ts';
import { holdsDocuments } from './words.ts';

export const isArranged = ({ sort, filters }: Arrangement): boolean => sort !== undefined || filters.length > 0;

interface Shown {
  source: RowSource;
  /** `source`, or the fields of its documents. */
  table: RowSource;
  /** Absent while the rows are as the engine gave them. */
  view?: { handle: ResultHandle; arrangement: Arrangement };
  /** Other rows are being arranged, and these stay until they come. */
  busy?: boolean;
  error?: ErrorInfo;
}

/** A result as the pane shows it. It outlives the pane, so that a tab is found as it was left. */
export class ShownResult {
  readonly id: string;
  readonly grid: GridMemory;
  readonly store;
  readonly #asRead: PagedRows;
  readonly #documents: boolean;
  #asked?: { wanted: Arrangement; rowCount: number; controller: AbortController };

  constructor(result: ResultHandle, grid: GridMemory, firstRows?: GridCell[][]) {
    this.id = result.id;
    this.grid = grid;
    this.#documents = holdsDocuments(result);
    this.#asRead = resultSource(result, firstRows);
    this.store = createStore<Shown>(() => this.#showing(this.#asRead));
  }

  /** Rows that arrive after an arrangement are taken into it once they stop arriving. */
  update(result: ResultHandle, wanted: Arrangement, streaming: boolean): void {
    this.#asRead.grow(result.rowCount);
    const asked = this.#asked;
    if (asked?.wanted === wanted && (streaming || asked.rowCount === result.rowCount)) return;
    asked?.controller.abort();
    this.#asked = undefined;
    if (isArranged(wanted)) void this.#arrange(result, wanted);
    else if (asked) this.store.setState(({ table }) => this.#showing(this.#asRead, table), true);
  }

  async #arrange({ id: resultId, columns, rowCount }: ResultHandle, arrangement: Arrangement): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    this.#asked = { wanted: arrangement, rowCount, controller };
    this.store.setState({ busy: true, error: undefined });
    try {
      const { rows, ...made } = await api.results.arrange({ resultId, arrangement }, { signal });
      signal.throwIfAborted();
      const view = { handle: { ...made, columns }, arrangement };
      this.store.setState(({ table }) => ({ ...this.#showing(resultSource(view.handle, rows), table), view }), true);
    } catch (error) {
      if (!signal.aborted) this.store.setState({ busy: false, error: errorOf(error) });
    }
  }

  /** The fields of documents keep the places that they had in `former`. */
  #showing(source: RowSource, former?: RowSource): Shown {
    const names = former?.columns.map(({ name }) => name);
    return { source, table: this.#documents ? new FieldRows(source, names) : source };
  }
}

/** Another result starts at its top, with the column widths that the person chose for the tab's last one. */
function shownIn(tabId: string, result: ResultHandle, firstRows?: GridCell[][]): ShownResult {
  const last = keptResults.get(tabId);
  if (last?.id === result.id) return last;
  const shown = new ShownResult(result, { layout: last?.grid.layout }, firstRows);
  keptResults.set(tabId, shown);
  return shown;
}

export function useShownResult(
  tabId: string,
  result: ResultHandle,
  { wanted, streaming, firstRows }: { wanted: Arrangement; streaming: boolean; firstRows?: GridCell[][] },
) {
  const shown = shownIn(tabId, result, firstRows);
  useLayoutEffect(() => shown.update(result, wanted, streaming), [shown, result, wanted, streaming]);
  const { view, busy = false, ...rows } = useStore(shown.store);
  return { ...rows, busy, handle: view?.handle ?? result, applied: view?.arrangement, memory: shown.grid };
}
