import { KeyRound, Link2, ListOrdered, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ColumnInfo, TableInfo } from '#shared/inventory.ts';
import { formatCompact, formatCount, plural } from '../ui/index.ts';
import type { OutlineRow } from './outline.ts';
import { tableIcons } from './table-actions.ts';

interface Look {
  icon?: LucideIcon;
  /** Quiet text at the right. */
  detail?: string;
  /** The lines of the tooltip, after the name. */
  facts: (string | false | undefined)[];
}

function tableLook({ kind, estimatedRows, comment, problem, sample }: TableInfo): Look {
  const isEstimated = estimatedRows !== undefined;
  const plainDetail = isEstimated ? `~${formatCompact(estimatedRows)}` : undefined;
  return {
    icon: problem ? TriangleAlert : tableIcons[kind],
    detail: kind === 'time-series' ? 'time series' : plainDetail,
    facts: [
      kind.replace('-', ' '),
      isEstimated && `about ${plural(estimatedRows, sample ? 'document' : 'row')}`,
      comment,
      problem,
    ],
  };
}

function columnLook(table: TableInfo, column: ColumnInfo): Look {
  const isKey = table.primaryKey.includes(column.name);
  const target = table.foreignKeys.find(({ columns }) => columns.includes(column.name))?.table;
  return {
    icon: isKey ? KeyRound : target && Link2,
    detail: column.type,
    facts: [
      column.type,
      isKey && 'primary key',
      target && `references ${target.name}`,
      column.notNull && 'not null',
      column.generated && 'generated',
      column.default && `default ${column.default}`,
      column.comment,
    ],
  };
}

export function lookOf(row: OutlineRow): Look {
  switch (row.kind) {
    case 'table':
      return tableLook(row.table);
    case 'column':
      return columnLook(row.table, row.column);
    case 'index': {
      const columns = row.index.columns.join(', ');
      return { icon: ListOrdered, detail: row.index.unique ? 'unique' : undefined, facts: [`on ${columns}`] };
    }
    case 'note':
      return { icon: row.isWarning ? TriangleAlert : undefined, facts: [] };
    default:
      return { detail: formatCount(row.count), facts: [] };
  }
}

export function Highlighted({ text, search }: { text: string; search: string }) {
  const start = search ? text.toLowerCase().indexOf(search.toLowerCase()) : -1;
  if (start === -1) return text;
  const end = start + search.length;
  return (
    <>
      {text.slice(0, start)}
      <mark>{text.slice(start, end)}</mark>
      {text.slice(end)}
    </>
  );
}
