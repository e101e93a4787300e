import { cancelActivity, listActivity } from '../calls/operations/activity.ts';
import { analyzeStatement, explainStatement } from '../calls/operations/statements.ts';
import { rpc } from './context.ts';

export const insight = {
  explain: rpc.insight.explain.handler(({ input: { connectionId, statement, analyze }, context: { studio }, signal }) =>
    studio.core.door(analyze ? analyzeStatement : explainStatement, {
      ...studio.on(connectionId),
      input: { statement },
      signal,
    }),
  ),
  activity: rpc.insight.activity.handler(({ input, context: { studio }, signal }) =>
    studio.core.door(listActivity, { ...studio.on(input.connectionId), input: {}, signal }),
  ),
  cancelActivity: rpc.insight.cancelActivity.handler(({ input: { connectionId, id }, context: { studio }, signal }) =>
    studio.core.door(cancelActivity, { ...studio.on(connectionId), input: { id }, signal }),
  ),
};
