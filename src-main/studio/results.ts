import { inSlices } from '../calls/artifacts/slices.ts';
import { rpc } from './context.ts';
import { firstRowsOf } from './script-run.ts';

export const results = {
  window: rpc.results.window.handler(({ input, context }) =>
    context.studio.runs.rows(input.resultId).window(input.offset, input.limit),
  ),
  read: rpc.results.read.handler(({ input, context }) => context.studio.runs.rows(input.resultId).read(input)),
  resume: rpc.results.resume.handler(({ input, context }) =>
    context.studio.runs.find(input.resultId).result.resume(input.all),
  ),
  arrange: rpc.results.arrange.handler(async ({ input, context, signal }) => {
    const view = await context.studio.runs.find(input.resultId).result.arrange(input.arrangement, signal);
    return { id: view.handle.id, rowCount: view.handle.rowCount, rows: firstRowsOf(view) };
  }),
  summarise: rpc.results.summarise.handler(async ({ input, context, signal }) => {
    const { summarise } = await import('../calls/artifacts/summary.ts');
    return inSlices(summarise(context.studio.runs.rows(input.resultId), input.column), signal);
  }),
};
