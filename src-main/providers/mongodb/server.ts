import { BSON, type Document } from 'mongodb';
import { CandorError } from '#shared/errors.ts';
import { member, membersOf } from '#shared/mongo/json.ts';
import type { ServerActivity } from '#shared/query-plan.ts';
import type { Channel } from './channel.ts';

const typedValue = /\{"\$(?:oid|date|number\w+|binary|regularExpression|timestamp|minKey|maxKey)":/;
const shellValue = (json: string) => (typedValue.test(json) ? `EJSON.deserialize(${json}, { relaxed: false })` : json);

/** The envelope has no DDL, so this is for mongosh. */
export async function definition(channel: Channel, name: string): Promise<string> {
  const [found] = await channel.all({ listCollections: 1, filter: { name } });
  if (!found) throw new CandorError('invalid_argument', `There is no collection named ${name}.`);
  const options = member(found.root, 'options');
  const quoted = JSON.stringify(name);
  const settings = options && membersOf(options).length > 0 && shellValue(found.text.slice(options.start, options.end));
  const lines = ['// For mongosh.', `db.createCollection(${quoted}${settings ? `, ${settings}` : ''});`];

  for (const { text, root } of member(options, 'viewOn') ? [] : await channel.all({ listIndexes: name })) {
    const parts = membersOf(root).filter(({ key }) => key !== 'v');
    const index = `{${parts.map(({ keySpan, value }) => text.slice(keySpan.start, value.end)).join()}}`;
    if (!index.includes('"name":"_id_"'))
      lines.push(`db.runCommand({ createIndexes: ${quoted}, indexes: [${shellValue(index)}] });`);
  }
  return lines.join('\n');
}

export async function listDatabases(channel: Channel): Promise<string[]> {
  const reply = await channel.command({ listDatabases: 1, nameOnly: true, authorizedDatabases: true }, 'admin');
  return (reply.databases as { name: string }[]).map(({ name }) => name);
}

/** Everyone's operations where the role may see them, and otherwise the user's own. */
async function currentOperations(channel: Channel): Promise<Document[]> {
  const command = { currentOp: 1, active: true, client: { $exists: true } };
  const reply = await channel.command(command, 'admin').catch((error: { code?: unknown }) => {
    if (error.code !== 13) throw error;
    return channel.command({ ...command, $ownOps: true }, 'admin');
  });
  const housekeeping = ['currentOp', 'hello', 'isMaster', 'ismaster'];
  return (reply.inprog as Document[]).filter((running) => !housekeeping.some((name) => running.command?.[name]));
}

export async function listActivity(channel: Channel): Promise<ServerActivity[]> {
  return (await currentOperations(channel)).map((running) => {
    const sent: Document = running.cursor?.originatingCommand ?? running.command ?? {};
    const shown = Object.entries(sent).filter(([key]) => key !== 'lsid' && !key.startsWith('$'));
    return {
      id: String(running.opid),
      user: String(running.effectiveUsers?.[0]?.user ?? ''),
      database: String(running.ns ?? '').replace(/\..*/s, ''),
      state: running.waitingForLock ? 'waiting for a lock' : 'active',
      statement: BSON.EJSON.stringify(Object.fromEntries(shown)),
      elapsedMs: Math.round(Number(running.microsecs_running ?? 0) / 1000),
    };
  });
}

export async function cancelActivity(channel: Channel, id: string): Promise<boolean> {
  const running = (await currentOperations(channel)).find(({ opid }) => String(opid) === id);
  if (running) await channel.command({ killOp: 1, op: running.opid }, 'admin');
  return running !== undefined;
}
