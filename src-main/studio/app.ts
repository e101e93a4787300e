import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { CandorError, describeError, type ErrorInfo } from '#shared/errors.ts';
import type { Startup } from '#shared/rpc/app.ts';
import manifest from '../../package.json' with { type: 'json' };
import { sampleFirstQuery } from '../sample/first-query.ts';
import { prune, retentionOf } from '../store/retention.ts';
import { untoldProblem } from '../store/store.ts';
import { sampleId } from '../targets.ts';
import { readTextFile } from '../util/read-text.ts';
import { openConnection } from './connections.ts';
import { rpc, type Studio } from './context.ts';

const preferencePrefix = 'preference:';
const isScript = (path: string) => /\.sql$/i.test(path);

/** Opens the target once, so that a reloaded window comes back as it was. A first start opens the sample. */
async function openAtStart({
  core,
  host,
  problems: untold,
}: Studio): Promise<Pick<Startup, 'open' | 'script' | 'problems'>> {
  const { store } = core;
  const problems = untold.splice(0);
  const storeProblem = store.settings.get(untoldProblem) as ErrorInfo | undefined;
  if (storeProblem) {
    problems.push(storeProblem);
    store.settings.set(untoldProblem, undefined);
  }
  const isFirstStart = !store.settings.get('started');
  const target = host.target ?? (isFirstStart ? sampleId : undefined);
  host.target = undefined;
  if (isFirstStart) store.settings.set('started', true);
  if (target === undefined) return { problems };
  if (isScript(target)) return { script: target, problems };
  try {
    const { id } = await openConnection(core, target);
    return { open: { connectionId: id, firstQuery: id === sampleId ? sampleFirstQuery : undefined }, problems };
  } catch (error) {
    return { problems: [...problems, describeError(error)] };
  }
}

export const app = {
  start: rpc.app.start.handler(async ({ context: { studio } }) => {
    const { store } = studio.core;
    // A window that starts again knows of no result or transaction, so none may stay open behind it.
    await studio.runs[Symbol.asyncDispose]();
    return {
      ...(await openAtStart(studio)),
      host: studio.host.kind,
      version: manifest.version,
      keychain: store.secrets.persistent,
      connections: store.connections.list(),
      tabs: store.tabs.listOpen(),
      preferences: store.settings.under(preferencePrefix),
    };
  }),
  events: rpc.app.events.handler(({ context, signal }) => context.studio.events.subscribe('app', { signal })),
  setMenu: rpc.app.setMenu.handler(({ input, context }) => context.studio.host.setMenu?.(input)),
  setPreference: rpc.app.setPreference.handler(({ input, context }) =>
    context.studio.core.store.settings.set(preferencePrefix + input.key, input.value),
  ),
  retention: rpc.app.retention.handler(({ context }) => retentionOf(context.studio.core.store)),
  setRetention: rpc.app.setRetention.handler(({ input, context }) => {
    const { store } = context.studio.core;
    store.settings.set('retention', input);
    return prune(store);
  }),
  chooseFile: rpc.app.chooseFile.handler(({ input, context: { studio } }) => {
    if (studio.host.chooseFile) return studio.host.chooseFile(input.title, input.extensions);
    throw new CandorError('unsupported', 'A browser cannot tell Candor where a file is.', { hint: 'Type its path.' });
  }),
  saveText: rpc.app.saveText.handler(({ input, context }) =>
    context.studio.host.saveFile(input.suggestedName, (path) => writeFile(path, input.text)),
  ),
  readScript: rpc.app.readScript.handler(async ({ input: { path } }) => {
    if (!isScript(path)) throw new CandorError('invalid_argument', `${basename(path)} is not a .sql file.`);
    return { name: basename(path), text: await readTextFile(path) };
  }),
  audit: rpc.app.audit.handler(({ input, context }) => context.studio.core.store.audit.search(input)),
};
