export { DocumentTree } from './document-tree.tsx';
export { FieldRows } from './field-rows.ts';
export { Grid } from './grid.tsx';
export { PagedRows, type RowLoader } from './paged-rows.ts';
export type { CellDecoration, GridAction, GridEditing, GridHandle, GridMemory, GridProps } from './props.ts';
export { listSource, readCell, type RowSource, tableSource } from './row-source.ts';
export type { CellPosition, CellRange } from './selection.ts';
