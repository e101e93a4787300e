import { Braces, Clock, Eye, Globe, Layers, type LucideIcon, Table2, TableProperties } from 'lucide-react';
import type { TableInfo } from '#shared/inventory.ts';
import { actionsFor, contributions, type TableTarget } from '../app/feature.ts';

export const tableIcons: Record<TableInfo['kind'], LucideIcon> = {
  table: Table2,
  view: Eye,
  'materialized-view': Layers,
  'foreign-table': Globe,
  'virtual-table': TableProperties,
  collection: Braces,
  'time-series': Clock,
};

export const tableActions = (target: TableTarget) => actionsFor(contributions('tableActions'), target);

export const openTable = (target: TableTarget): unknown => tableActions(target)[0]?.run();
