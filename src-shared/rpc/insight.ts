import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { QueryPlan, ServerActivity } from '../query-plan.ts';

const byId = z.strictObject({ connectionId: z.string() });

export const insight = {
  /** The plan of a read. `analyze` executes it. */
  explain: oc.input(byId.extend({ statement: z.string(), analyze: z.boolean() })).output(type<QueryPlan>()),
  activity: oc.input(byId).output(type<ServerActivity[]>()),
  /** False if the statement had already ended. */
  cancelActivity: oc.input(byId.extend({ id: z.string() })).output(type<boolean>()),
};
