import { hash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { RPCHandler } from '@orpc/server/ws';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import { CandorError, describeError } from '#shared/errors.ts';
import { limits } from '#shared/limits.ts';
import { openCore } from '../../core.ts';
import { Studio } from '../../studio/context.ts';
import { router } from '../../studio/router.ts';
import { handlerOptions } from '../../studio/rpc-errors.ts';
import { pageHeaders, rendererFolder } from '../page-policy.ts';
import { Downloads } from './downloads.ts';

/** The path after the token, if the request has the token, names this machine and comes from no other page. */
function admit({ url = '', headers: { host, origin } }: IncomingMessage, token: string): string | undefined {
  // Any port is taken, so that the page also works through a forwarded one.
  const isLocal = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/.test(host ?? '');
  const isOwnPage = origin === undefined || origin === `http://${host}`;
  const [, given = '', path] = /^\/([^/]*)(\/.*)$/.exec(url) ?? [];
  return isLocal && isOwnPage && hash('sha256', given) === hash('sha256', token) ? path : undefined;
}

/** Serves the studio on loopback, to whoever has the URL. */
export async function serveWeb({ port, target }: { port: number; target?: string }) {
  await using owned = new AsyncDisposableStack();
  const token = randomBytes(24).toString('base64url');
  const downloads = owned.use(new Downloads());
  const saveFile = downloads.add.bind(downloads);
  const studio = owned.use(new Studio(openCore({ client: 'web' }), { kind: 'web', target, saveFile }));

  // Every start has a token of its own, so no address outlives its content.
  const files = sirv(rendererFolder, { maxAge: 365 * 24 * 60 * 60, immutable: true });
  const server = createServer((request, response) => {
    const path = admit(request, token);
    if (path === undefined) return void response.writeHead(403).end('Open the address that "candor web" printed.\n');
    response.setHeaders(new Headers(pageHeaders(`ws://${request.headers.host}`)));
    if (!downloads.send(path, response)) files(Object.assign(request, { url: path }), response);
  });

  const handler = new RPCHandler(router, handlerOptions);
  const sockets = new WebSocketServer({
    server,
    maxPayload: 4 * limits.scriptCharacters,
    verifyClient: ({ req }: { req: IncomingMessage }) => admit(req, token) === '/rpc',
  });
  sockets.on('connection', (socket) => {
    // Two pages would share each tab's session and transaction, so the newer one takes over.
    for (const other of sockets.clients) if (other !== socket) other.close(4000, 'Candor is now open in another page.');
    socket.on('error', () => socket.terminate());
    void handler.upgrade(socket, { context: { studio } });
  });

  server.listen(port, '127.0.0.1');
  await once(sockets, 'listening').catch((error: unknown) => {
    throw new CandorError('configuration', `Port ${port} cannot be used: ${describeError(error).message}`, {
      hint: 'Choose another with --port, or leave it out.',
    });
  });
  owned.defer(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.close().closeAllConnections();
  });
  return Object.assign(owned.move(), { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/` });
}
