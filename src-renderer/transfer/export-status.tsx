import { X } from 'lucide-react';
import { create } from 'zustand';
import type { TransferProgress } from '#shared/transfer.ts';
import { IconButton, Spinner } from '../ui/index.ts';
import { describeProgress } from './progress.ts';
import styles from './transfer.module.css';

export interface RunningExport {
  id: string;
  name: string;
  /** What is counted: rows or documents. */
  noun: string;
  progress?: TransferProgress;
  cancel(): void;
}

export const useExports = create<{ running: RunningExport[] }>(() => ({ running: [] }));

/** Exports run while the person goes on working. */
export function ExportStatus() {
  const { running } = useExports();
  return running.map(({ id, name, noun, progress, cancel }) => (
    <span key={id} className={styles.status}>
      <Spinner />
      Exporting {name}
      {progress && progress.rows > 0 && `: ${describeProgress(progress, noun)}`}
      <IconButton icon={X} label={`Cancel the export of ${name}`} onPress={cancel} />
    </span>
  ));
}
