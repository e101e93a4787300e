import { type Engine, engineNames } from '#shared/engine.ts';
import { envelopeContract } from '#shared/mongo/envelope.ts';
import type { Contract } from '../opening.ts';

export const sqlRule = 'Write strings in single quotes, and names exactly as the inventory spells and quotes them.';

export const blockTag = (engine: Engine) => (engine === 'mongodb' ? 'json' : 'sql');

export function planContract(engine: Engine): Contract {
  const isMongo = engine === 'mongodb';
  const rules = [
    `You draft one ${engineNames[engine]} statement for a person to review and run. You have no tools and nothing is executed.`,
    'Write the statement, then explain it briefly. To explain a given statement, repeat it unchanged and explain it fully.',
    `Use only ${isMongo ? 'collections and fields' : 'tables and columns'} from the inventory.`,
    'If it lacks what the question needs, write no statement and say what is missing.',
    isMongo ? `\n${envelopeContract}` : sqlRule,
  ];
  const cue = `Put the ${engineNames[engine]} statement in one ${blockTag(engine)} code block.`;
  return { rules: rules.join('\n'), cue };
}
