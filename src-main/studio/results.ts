import { rpc } from './context.ts';

export const results = {
  window: rpc.results.window.handler(({ input, context }) =>
    context.studio.runs.find(input.resultId).artifact.window(input.offset, input.limit),
  ),
  cell: rpc.results.cell.handler(({ input, context }) =>
    context.studio.runs.find(input.resultId).artifact.cell(input.row, input.column),
  ),
  resume: rpc.results.resume.handler(({ input, context }) =>
    context.studio.runs.find(input.resultId).run.resume(input.all),
  ),
};
