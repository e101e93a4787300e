import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  classifyInboundRequest,
  createMcpHandler,
  type JSONRPCRequest,
  type Transport,
} from '@modelcontextprotocol/server';
import type { Caller } from '../calls/operation.ts';
import type { Gateway } from './gateway.ts';
import { clientName, createMcpServer } from './mcp.ts';

export function sendJson(
  response: ServerResponse,
  status: number,
  body: unknown,
  headers: Record<string, string> = {},
): void {
  if (response.headersSent) return;
  const bytes = Buffer.from(JSON.stringify(body));
  response
    .writeHead(status, { ...headers, 'content-type': 'application/json', 'content-length': bytes.length })
    .end(bytes);
}

export const rpcError = (code: number, message: string, id: unknown = null) => ({
  jsonrpc: '2.0',
  id,
  error: { code, message },
});

/** A session holds no state here. Its id tells one client's requests from another's, and carries the client's name. */
const newSessionId = (client = '') => `${randomUUID()}.${Buffer.from(client).toString('base64url')}`;
const clientIn = (session = '') => Buffer.from(session.split('.')[1] ?? '', 'base64url').toString() || undefined;

/** Answers one JSON-RPC message of a known caller, in whichever revision of the protocol it is written. */
export class Exchanges {
  readonly #gateway: Gateway;
  readonly #cancellable = new Map<string, ServerResponse>();
  readonly #current = createMcpHandler(
    ({ authInfo }) => createMcpServer(this.#gateway, authInfo?.extra?.caller as Caller),
    {
      legacy: 'reject',
    },
  );
  readonly #serveCurrent = toNodeHandler(this.#current);

  constructor(gateway: Gateway) {
    this.#gateway = gateway;
  }

  async answer(identity: Caller, body: unknown, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const headers = request.headers as Record<string, string | undefined>;
    const session = headers['mcp-session-id'];
    const client = (clientIn(session) ?? headers['user-agent'])?.slice(0, 120);
    const caller = { ...identity, client, ip: request.socket.remoteAddress };
    if (Array.isArray(body)) return sendJson(response, 400, rpcError(-32_600, 'Send one message in each request.'));

    const { id, method, params } = (body ?? {}) as Partial<JSONRPCRequest>;
    const overload = method === 'tools/call' && this.#gateway.overload(caller);
    if (overload) {
      await this.#gateway.refuse({ caller, requestId: JSON.stringify(id ?? null), params }, overload).catch(() => {});
      const status = overload.scope === 'identity' ? 429 : 503;
      return sendJson(response, status, rpcError(-32_000, overload.message, id), { 'retry-after': '1' });
    }

    const route = classifyInboundRequest({
      httpMethod: 'POST',
      protocolVersionHeader: headers['mcp-protocol-version'],
      mcpMethodHeader: headers['mcp-method'],
      body,
    });
    if (route.kind !== 'legacy') {
      const auth = { token: '', clientId: caller.subject, scopes: [], extra: { caller } };
      return this.#serveCurrent(Object.assign(request, { auth }), response, body);
    }
    const keyOf = (requestId: unknown) => JSON.stringify([caller.subject, session, requestId]);
    if (id === undefined || method === undefined) {
      // Ending the other response stops its call, just as a disconnect does.
      const cancelled = method === 'notifications/cancelled' && this.#cancellable.get(keyOf(params?.requestId));
      if (cancelled && !cancelled.headersSent) cancelled.writeHead(202).end();
      return void response.writeHead(202).end();
    }
    if (session) {
      this.#cancellable.set(keyOf(id), response);
      response.once('close', () => this.#cancellable.delete(keyOf(id)));
    }
    if (method === 'initialize') response.setHeader('mcp-session-id', newSessionId(clientName(params?.clientInfo)));
    return this.#serveEarlier(caller, body as JSONRPCRequest, response);
  }

  /** The SDK would answer a 2025 client with an event stream, and only if it asks for one. Plain JSON suits them all. */
  async #serveEarlier(caller: Caller, message: JSONRPCRequest, response: ServerResponse): Promise<void> {
    const transport: Transport = {
      start: async () => {},
      send: async (reply) => sendJson(response, 200, reply),
      close: async () => transport.onclose?.(),
    };
    await createMcpServer(this.#gateway, caller).connect(transport);
    transport.onmessage?.(message);
    if (response.closed) await transport.close();
    else response.once('close', () => void transport.close());
  }

  close(): Promise<void> {
    return this.#current.close();
  }
}
