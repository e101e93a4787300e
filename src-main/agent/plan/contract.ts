import { type Engine, engineNames } from '#shared/engine.ts';
import { envelopeContract } from '#shared/mongo/envelope.ts';

export const sqlRule = 'Write strings in single quotes, and names exactly as the inventory spells and quotes them.';

export function planContract(engine: Engine): string {
  const isMongo = engine === 'mongodb';
  return `You draft one ${engineNames[engine]} statement for a person to review and run. You have no tools and nothing is executed.
Reply with the statement in one \`\`\`${isMongo ? 'json' : 'sql'} code block, then explain it briefly. To explain a given statement, repeat it unchanged and explain it fully.
Use only ${isMongo ? 'collections and fields' : 'tables and columns'} from the inventory. If it lacks what the question needs, write no statement and say what is missing.
${isMongo ? `\n${envelopeContract}` : sqlRule}`;
}
