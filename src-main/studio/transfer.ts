import { setTimeout } from 'node:timers/promises';
import type { TransferOutcome } from '#shared/rpc/transfer.ts';
import type { TransferProgress } from '#shared/transfer.ts';
import { rpc } from './context.ts';

const reportMs = 100;
const never = new AbortController().signal;

type Outcome = Omit<TransferOutcome, 'type'>;

/** Reports what the work writes into `progress`, at a pace that the window can draw, and then its outcome. */
async function* reported(work: (progress: TransferProgress) => Promise<Outcome | undefined>) {
  const progress: TransferProgress = { type: 'progress', rows: 0 };
  const outcome = work(progress);
  const ended = Promise.allSettled([outcome]);
  while (!(await Promise.race([ended, setTimeout(reportMs)]))) yield { ...progress };
  const finished = await outcome;
  if (finished) yield { type: 'done' as const, ...finished };
}

const loadImport = () => import('../transfer/import/file-import.ts');

export const transfer = {
  export: rpc.transfer.export.handler(({ input, context: { studio }, signal = never }) =>
    reported(async (progress) => (await import('./export.ts')).exportFromWindow(studio, input, progress, signal)),
  ),

  previewImport: rpc.transfer.previewImport.handler(async ({ input, context: { studio }, signal = never }) => {
    await using job = new (await loadImport()).FileImport(
      studio.core,
      studio.on(input.connectionId).target,
      input,
      signal,
    );
    return await job.preview();
  }),

  import: rpc.transfer.import.handler(({ input, context: { studio }, signal = never }) =>
    reported(async (progress) => {
      await using job = new (await loadImport()).FileImport(
        studio.core,
        studio.on(input.connectionId).target,
        input,
        signal,
      );
      const preview = await job.preview();
      progress.total = preview.rowCount;
      const { affected, notices } = await job.load(preview, (rows) => (progress.rows = rows));
      return { rows: affected, notes: notices };
    }),
  ),
};
