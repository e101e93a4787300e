import { once } from 'node:events';
import { serveWeb } from '../web/server.ts';
import { defineCommand, print, wholeNumber } from './command.ts';

export async function serveUntilStopped(options: Parameters<typeof serveWeb>[0], signal: AbortSignal): Promise<void> {
  await using server = await serveWeb(options);
  print(server.url);
  if (!signal.aborted) await once(signal, 'abort');
}

export const command = defineCommand({
  usage: '[target]',
  options: { port: { value: 'N', help: 'Listen on this port instead of a free one' } },
  run: ({ args: [target], options, signal }) =>
    serveUntilStopped({ port: wholeNumber('port', options.port ?? '0', 65_535), target }, signal),
});
