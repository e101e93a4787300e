import { existsSync } from 'node:fs';
import { closestName } from '#shared/closest.ts';
import { defineCommand, usageError } from './command.ts';
import { commands } from './commands.ts';
import { openStudio } from './studio.ts';

/** A bare word that names nothing is more likely a mistyped command than a target. */
async function rejectUnknownWord(word: string): Promise<void> {
  if (!/^[a-z]+$/i.test(word) || word === 'sample' || existsSync(word)) return;
  await using core = (await import('./connect.ts')).openCliCore();
  if (core.store.connections.list().some(({ name }) => name === word)) return;
  const meant = closestName(word, [...Object.keys(commands), 'sample']);
  throw usageError(
    `"${word}" is not a command, a file or a saved connection.`,
    meant ? `Did you mean "${meant}"?` : 'See "candor --help".',
  );
}

export const command = defineCommand({
  usage: '[target]',
  options: {},
  async run({ args: [target], signal }) {
    if (target) await rejectUnknownWord(target);
    await openStudio(target, async () => (await import('./web.ts')).serveUntilStopped({ port: 0, target }, signal));
  },
});
