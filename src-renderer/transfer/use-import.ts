import { useEffect, useRef, useState } from 'react';
import type { FileChoices } from '#shared/data-file.ts';
import type { ImportPreview, ImportRequest, TransferProgress } from '#shared/transfer.ts';
import { api } from '../api.ts';
import { refreshSchema, withPassword } from '../connections/store.ts';
import { useAsync, useTask } from '../ui/index.ts';
import type { ColumnChoice } from './import-preview.tsx';
import { follow } from './progress.ts';

const typingPauseMs = 300;

/** An import's choices, the preview that follows them, and its run. */
export function useImport(connectionId: string, path: string, table: ImportRequest['table']) {
  const [choices, setChoices] = useState<Omit<FileChoices, 'types'>>({});
  const [columns, setColumns] = useState<ReadonlyMap<string, ColumnChoice>>(new Map());
  const [progress, setProgress] = useState<TransferProgress>();
  const running = useRef<AbortController>(undefined);
  const [lastPreview, setLastPreview] = useState<ImportPreview>();
  const task = useTask();

  const types = [...columns].flatMap(([column, type]) => (type === 'skip' ? [] : [{ column, type }]));
  const skip = [...columns.keys()].filter((column) => columns.get(column) === 'skip');
  const request = { connectionId, path, table, ...choices, types, skip };

  const reading = useAsync(
    async (signal) => {
      if (!table.name) return undefined;
      if (lastPreview) await new Promise((resolve) => setTimeout(resolve, typingPauseMs));
      signal.throwIfAborted();
      const preview = await withPassword(connectionId, () => api.transfer.previewImport(request, { signal }));
      if (!signal.aborted) setLastPreview(preview);
      return preview;
    },
    [JSON.stringify(request)],
  );
  useEffect(() => () => running.current?.abort(), []);

  function start(onDone: (rows: number) => void): void {
    const { signal } = (running.current = new AbortController());
    setProgress(undefined);
    task.start(async () => {
      try {
        const outcome = await follow(api.transfer.import(request, { signal }), setProgress);
        if (outcome) onDone(outcome.rows);
      } catch (error) {
        if (!signal.aborted) throw error;
      } finally {
        void refreshSchema(connectionId);
      }
    });
  }

  const { value } = reading;
  return {
    /** It outlasts a choice that the file refuses, so that the choice can be undone. */
    preview: value ?? lastPreview,
    loading: reading.loading,
    error: reading.error ?? value?.problem ?? task.error,
    ready: !reading.loading && value !== undefined && !value.problem && value.questions.length === 0,
    pending: task.pending,
    progress,
    choices,
    columns,
    choose(change: typeof choices) {
      setChoices({ ...choices, ...change });
      // Either can rename the columns.
      if ('header' in change || 'encoding' in change) setColumns(new Map());
    },
    chooseColumn: (name: string, choice: ColumnChoice) => setColumns(new Map(columns).set(name, choice)),
    start,
    stop: () => running.current?.abort(),
  };
}
