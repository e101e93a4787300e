import type { Completion, Table } from '#shared/result.ts';
import { RowCollector } from '../providers/sinks.ts';
import type { Call, Door, Operation } from './operation.ts';

/** Makes a call whose budget keeps its result small, and gives that result whole. */
export async function collectRead<Input>(
  door: Door,
  operation: Operation<Input, Completion>,
  call: Omit<Call<Input>, 'artifact'>,
): Promise<Table> {
  const artifact = new RowCollector();
  const { truncated } = await door(operation, { ...call, artifact });
  return { ...artifact.table, truncated };
}
