import { create } from 'zustand';
import type { Cell, Column } from '#shared/result.ts';
import type { Change, Field } from '#shared/table-edits.ts';
import type { GridMemory } from '../grid/props.ts';
import type { Place } from './place.ts';

/** What is staged for one row. An added row has no `before`. */
export interface StagedRow {
  before?: Field[];
  /** Edited values, by column name. */
  after: ReadonlyMap<string, Cell>;
  removed?: boolean;
}

export const changeOf = ({ before, after, removed }: StagedRow): Change => ({
  before,
  after: removed ? undefined : Array.from(after, ([name, value]) => ({ name, value })),
});

/** By the row's key, never its place on screen, so that sorting and filtering cannot move an edit to another row. */
export type Staged = ReadonlyMap<string, StagedRow>;

interface Viewpoint {
  /** Where the grid was, and the order of a collection's fields. It changes in place. */
  memory: GridMemory & { fields?: string[] };
  /** How many rows are read, once the person has scrolled for more. */
  limit?: number;
}

export interface TableState extends Viewpoint {
  /** A restored tab reads nothing until the person asks. */
  live: boolean;
  staged: Staged;
  undo: Staged[];
  /** The places that foreign keys were followed from, the latest last. */
  trail: (Viewpoint & { place: Place })[];
  /** Changes when the person arrives by a foreign key, and the grid starts afresh. */
  visit: number;
  /** Grows when the rows should be read again. */
  reading: number;
}

const undoDepth = 100;
const fresh: TableState = { live: false, memory: {}, staged: new Map(), undo: [], trail: [], visit: 0, reading: 0 };

const useTables = create<Record<string, TableState>>(() => ({}));

export const tableState = (tabId = '') => useTables.getState()[tabId] ?? fresh;
export const useTableState = (tabId: string) => useTables((tables) => tables[tabId] ?? fresh);

export function changeTable(tabId: string, change: Partial<TableState>): void {
  useTables.setState({ [tabId]: { ...(useTables.getState()[tabId] ?? { ...fresh, memory: {} }), ...change } });
}

export function rememberFields(memory: Viewpoint['memory'], columns: Column[]): void {
  memory.fields = columns.map(({ name }) => name);
}

export function forgetTable(tabId: string): void {
  useTables.setState(({ [tabId]: _, ...others }) => others, true);
}

export const readAgain = (tabId: string) => changeTable(tabId, { live: true, reading: tableState(tabId).reading + 1 });

/** One undoable step. */
export function stage(tabId: string, change: (staged: Map<string, StagedRow>) => void): void {
  const { staged, undo } = tableState(tabId);
  const next = new Map(staged);
  change(next);
  changeTable(tabId, { staged: next, undo: [...undo.slice(1 - undoDepth), staged] });
}

export function undoStaging(tabId: string): void {
  const { undo } = tableState(tabId);
  const staged = undo.at(-1);
  if (staged) changeTable(tabId, { staged, undo: undo.slice(0, -1) });
}

/** What the table on screen can do, for the commands. */
export const tableControls: { addRow?: () => unknown } = {};

window.addEventListener('beforeunload', (event) => {
  if (Object.values(useTables.getState()).some(({ staged }) => staged.size > 0)) event.preventDefault();
});
