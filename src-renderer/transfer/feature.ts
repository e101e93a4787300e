import { Download, Upload } from 'lucide-react';
import type { Connection } from '#shared/connection.ts';
import { dataFormatOf } from '#shared/data-file.ts';
import type { TableRef } from '#shared/inventory.ts';
import type { Feature } from '../app/feature.ts';
import { activeConnection } from '../connections/store.ts';
import { ExportStatus } from './export-status.tsx';

const exporting = () => import('./export-dialog.tsx');

function takesImports(connection: Connection | undefined): boolean {
  if (!connection || connection.readOnly) return false;
  return connection.address.engine !== 'duckdb' || !dataFormatOf(connection.address.path);
}

const importFile = async (connection: Connection, table?: TableRef) =>
  (await import('./import-dialog.tsx')).importFile(connection, table);

export const feature: Feature = {
  resultActions: [
    { title: 'Export', icon: Download, order: 10, run: async (target) => (await exporting()).exportResult(target) },
  ],
  tableActions: [
    { title: 'Export…', icon: Download, order: 70, run: async (target) => (await exporting()).exportTable(target) },
    {
      title: 'Import rows…',
      icon: Upload,
      order: 71,
      when: ({ connection, table }) => takesImports(connection) && !table.kind.endsWith('view'),
      run: ({ connection, table: { schema, name } }) => importFile(connection, { schema, name }),
    },
  ],
  connectionActions: [
    {
      title: 'Import a file…',
      icon: Upload,
      order: 60,
      when: takesImports,
      run: (connection) => importFile(connection),
    },
  ],
  commands: [
    {
      id: 'transfer.import',
      title: 'Import a file…',
      icon: Upload,
      menu: 'File',
      enabled: () => takesImports(activeConnection()),
      run: () => importFile(activeConnection()!),
    },
  ],
  statusItems: [{ side: 'right', order: 10, View: ExportStatus }],
};
