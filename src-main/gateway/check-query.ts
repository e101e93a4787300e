import { describeError } from '#shared/errors.ts';
import { member, membersOf } from '#shared/mongo/json.ts';
import { checkReadCommand } from '#shared/mongo/rejector.ts';
import type { Verdict } from '#shared/verdict.ts';
import type { Door } from '../calls/operation.ts';
import { readSchema } from '../calls/operations/structure.ts';
import { validatePlanStatement } from '../checks/validate.ts';
import type { Authorized } from './tool.ts';

const partNames: Record<string, string> = { filter: 'filter', query: 'filter', pipeline: 'pipeline', key: 'field' };
const optionsWithPaths = ['projection', 'sort', 'let', 'hint', 'min', 'max'];

/** The checks read envelopes, so this gives the one that names the same paths as a command. */
function envelopeOf(command: string): string {
  const { name, root, collections } = checkReadCommand(command);
  const entry = (key: string, as = key) => {
    const { start, end } = member(root, key) ?? {};
    return `"${as}":${command.slice(start, end)}`;
  };
  const keys = membersOf(root).map(({ key }) => key);
  const parts = keys.filter((key) => key in partNames).map((key) => entry(key, partNames[key]));
  const options = keys.filter((key) => optionsWithPaths.includes(key)).map((key) => entry(key));
  return `{"collection":${JSON.stringify(collections[0])},"operation":"${name}",${[...parts, `"options":{${options.join()}}`].join()}}`;
}

/** The verdict on a query. `refused` is what `run_query` would answer to a MongoDB command. */
export async function checkQuery(
  door: Door,
  call: Authorized['call'],
  text: string,
): Promise<Partial<Verdict> & { refused?: string }> {
  const inventory = await door(readSchema, { ...call, input: {} });
  const check = (statement: string) => validatePlanStatement(door, { ...call, statement, inventory });
  if (call.target.address.engine !== 'mongodb') return check(text);

  let envelope = text;
  let refused: string | undefined;
  try {
    envelope = envelopeOf(text);
  } catch (error) {
    refused = describeError(error).message;
  }
  // The notes and positions are about the envelope, which the caller never sees.
  const { fields, ...verdict } = { ...(await check(envelope)), notes: [] };
  if (refused) return { ...verdict, fields: { kind: 'not-checked', why: 'The command is refused.' }, refused };
  if (fields.kind !== 'checked') return { ...verdict, fields };
  return { ...verdict, fields: { ...fields, unseen: fields.unseen.map(({ span: _, ...path }) => path) } };
}
