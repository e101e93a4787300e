import { FileDown } from 'lucide-react';
import { useEffect, useState } from 'react';
import { attempt, Empty } from '../ui/index.ts';
import { openDropped } from './files.ts';
import styles from './window.module.css';

/** Covers the window while files are dragged over it. */
export function DropTarget() {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    const onFiles = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        event.stopPropagation();
        handle(event);
      };
      window.addEventListener(type, listener, { capture: true, signal: controller.signal });
    };
    onFiles('dragover', () => setOver(true));
    onFiles('dragleave', ({ relatedTarget }) => setOver(relatedTarget !== null));
    onFiles('drop', ({ dataTransfer }) => {
      setOver(false);
      for (const file of dataTransfer?.files ?? []) attempt(() => openDropped(file));
    });
    return () => controller.abort();
  }, []);

  if (!isOver) return null;
  return (
    <div className={styles.drop}>
      <Empty icon={FileDown} title="Drop to open">
        A SQLite or DuckDB database, a CSV, JSON or Parquet file, or a .sql script
      </Empty>
    </div>
  );
}
