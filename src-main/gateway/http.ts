import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { hostHeaderValidation, originValidation } from '@modelcontextprotocol/node';
import { isJsonContentType, localhostAllowedHostnames } from '@modelcontextprotocol/server';
import { CandorError, describeError } from '#shared/errors.ts';
import { Exchanges, rpcError, sendJson } from './exchange.ts';
import type { Gateway } from './gateway.ts';
import type { Authenticate } from './identity.ts';
import { maxMessageBytes } from './mcp.ts';

export interface HttpOptions {
  gateway: Gateway;
  authenticate: Authenticate;
  host: string;
  port: number;
  /** Where clients reach the gateway, if through a proxy or another name. */
  publicUrl?: string;
  /** The OIDC issuer that clients are sent to for a token. */
  issuer?: string;
  /** Rejects if the audit trail cannot be reached. */
  ready?(): Promise<unknown>;
  /** How long calls have to finish at shutdown. */
  graceMs: number;
}

const metadataPath = '/.well-known/oauth-protected-resource';
/** How long finished answers have to leave before their connections are cut. */
const flushMs = 1000;

/** Undefined if the body is over the limit. */
function readBody(request: IncomingMessage): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) =>
      (size += chunk.length) > maxMessageBytes ? resolve(undefined) : chunks.push(chunk),
    );
    request.on('end', () => resolve(Buffer.concat(chunks).toString())).on('error', reject);
  });
}

/** Serves Streamable HTTP at `/mcp`. Nothing is kept between requests, so any replica can answer any of them. */
export async function serveOverHttp(options: HttpOptions): Promise<AsyncDisposable & { url: string; port: number }> {
  const { gateway, host, issuer } = options;
  const server = createServer({ requestTimeout: 30_000, keepAliveTimeout: 65_000 });
  await once(server.listen(options.port, host), 'listening').catch((error: unknown) => {
    throw new CandorError('configuration', `The gateway cannot listen: ${describeError(error).message}`, {
      hint: 'Choose another port.',
    });
  });
  // A connection that cannot be accepted, for want of file handles, must not end the process.
  server.on('error', () => {});
  const { port } = server.address() as AddressInfo;
  const local = new URL(`http://${isIPv6(host) ? `[${host}]` : host}:${port}/mcp`);
  const resource = options.publicUrl ? new URL(options.publicUrl.replace(/(?:\/mcp)?\/?$/, '/mcp')) : local;
  const names = [...localhostAllowedHostnames(), local.hostname, resource.hostname];
  const guards = [hostHeaderValidation(names), originValidation(names)];
  const exchanges = new Exchanges(gateway);
  let closing = false;

  async function health(response: ServerResponse): Promise<void> {
    try {
      await options.ready?.();
      sendJson(response, 200, { status: 'ok' });
    } catch {
      sendJson(response, 503, { status: 'audit_unavailable' });
    }
  }

  function challenge(response: ServerResponse, hadToken: boolean): void {
    const parameters = [
      'realm="candor"',
      hadToken && 'error="invalid_token"',
      issuer && `resource_metadata="${resource.origin}${metadataPath}${resource.pathname}"`,
    ];
    const error = { category: 'unauthenticated', code: hadToken ? 'invalid_token' : 'missing_token' };
    sendJson(
      response,
      401,
      { error, login_url: issuer },
      { 'www-authenticate': `Bearer ${parameters.filter(Boolean).join(', ')}` },
    );
  }

  async function mcp(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const caller = token && (await options.authenticate(token));
    if (!caller) return challenge(response, token !== undefined);
    if (request.method !== 'POST') return sendJson(response, 405, rpcError(-32_000, 'Use POST.'), { allow: 'POST' });
    if (!isJsonContentType(request.headers['content-type'] ?? null)) {
      return sendJson(response, 415, rpcError(-32_000, 'Content-Type must be application/json.'));
    }
    const text = await readBody(request);
    if (text === undefined)
      return sendJson(response, 413, rpcError(-32_600, `A message may be ${maxMessageBytes} bytes at most.`));
    let body: unknown;
    try {
      body = JSON.parse(text);
    } catch {
      return sendJson(response, 400, rpcError(-32_700, 'The body is not valid JSON.'));
    }
    return exchanges.answer(caller, body, request, response);
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = (request.url ?? '').split('?', 1);
    if (closing)
      return sendJson(response, 503, rpcError(-32_000, 'The gateway is shutting down.'), { connection: 'close' });
    // A load balancer probes by address, under no name that is known here.
    if (path === '/healthz') return health(response);
    if (!guards.every((passes) => passes(request, response))) return;
    if (path === '/mcp') return mcp(request, response);
    if (!issuer || !path.startsWith(metadataPath))
      return sendJson(response, 404, rpcError(-32_000, 'The endpoint is /mcp.'));
    sendJson(response, 200, {
      resource: resource.href,
      authorization_servers: [issuer],
      bearer_methods_supported: ['header'],
    });
  }

  server.on('request', (request, response) => {
    response.once('finish', () => closing && request.socket.end());
    route(request, response).catch((error: unknown) => {
      const { code, message } = describeError(error);
      sendJson(response, code === 'unavailable' ? 503 : 500, rpcError(-32_603, message));
    });
  });

  return {
    url: local.href,
    port,
    async [Symbol.asyncDispose]() {
      closing = true;
      const closed = once(server.close(), 'close');
      await gateway.drain(options.graceMs);
      const cut = setTimeout(() => server.closeAllConnections(), flushMs);
      await closed;
      clearTimeout(cut);
      await exchanges.close();
    },
  };
}
