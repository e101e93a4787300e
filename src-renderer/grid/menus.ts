import { ArrowDown, ArrowUp, Copy, MoveHorizontal, ScanText, Pencil, X } from 'lucide-react';
import { copyText, type MenuEntry } from '../ui/index.ts';
import { copyRange } from './copy.ts';
import type { GridAction, GridProps } from './props.ts';
import type { CellPosition, CellRange } from './selection.ts';

const entriesOf = (actions: GridAction[] = []) => actions.map(({ label, ...action }) => ({ title: label, ...action }));

export function columnMenu({ source, sort, onSort, columnActions }: GridProps, column: number, fit: () => void) {
  const sorted = sort?.column === column;
  const sorting = onSort && [
    { title: 'Sort ascending', icon: ArrowUp, run: () => onSort({ column, descending: false }) },
    { title: 'Sort descending', icon: ArrowDown, run: () => onSort({ column, descending: true }) },
    ...(sorted ? [{ title: 'Clear sort', icon: X, run: () => onSort(undefined) }] : []),
  ];
  return [
    ...(sorting ?? []),
    'separator',
    ...entriesOf(columnActions?.(column)),
    'separator',
    { title: 'Fit width', icon: MoveHorizontal, run: fit },
    { title: 'Copy name', icon: Copy, run: () => copyText(source.columns[column]?.name ?? '') },
  ] satisfies MenuEntry[];
}

export function cellMenu(
  { source, editing, cellActions }: GridProps,
  position: CellPosition,
  range: CellRange,
  commands: { edit(): unknown; inspect(): void },
): MenuEntry[] {
  const editable = editing && editing.refusal(position) === undefined;
  const isDocument = source.columns[position.column]?.kind === 'document';
  const edits = editable ? [{ title: 'Edit', icon: Pencil, shortcut: 'Enter', run: commands.edit }] : [];
  const blanks =
    editable && !isDocument
      ? [
          { title: 'Set to NULL', run: () => editing.commit(position, null) },
          { title: 'Set to empty text', run: () => editing.commit(position, '') },
        ]
      : [];
  return [
    { title: 'Inspect', icon: ScanText, shortcut: 'Space', run: commands.inspect },
    ...edits,
    ...blanks,
    'separator',
    { title: 'Copy', icon: Copy, shortcut: 'Mod+C', run: () => copyRange(source, range) },
    { title: 'Copy as TSV with header', shortcut: 'Mod+Shift+C', run: () => copyRange(source, range, 'tsv-header') },
    { title: 'Copy as Markdown', run: () => copyRange(source, range, 'markdown') },
    { title: 'Copy as JSON', run: () => copyRange(source, range, 'json') },
    'separator',
    ...entriesOf(cellActions?.(position, range)),
  ];
}
