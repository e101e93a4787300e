import {
  CLIENT_INFO_META_KEY,
  type Implementation,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { describeError } from '#shared/errors.ts';
import manifest from '../../package.json' with { type: 'json' };
import type { Caller } from '../calls/operation.ts';
import { type Gateway, MalformedCall } from './gateway.ts';
import { tools } from './tools.ts';

/** The most that one message from a client may hold. */
export const maxMessageBytes = 1024 * 1024;

/** Bounds are enforced and not advertised, since every caller pays for this list in tokens. */
function listTools(): { tools: Tool[] } {
  return {
    tools: Object.entries(tools).map(([name, { description, input }]) => {
      const { properties = {}, required } = z.toJSONSchema(input);
      const types = Object.entries(properties).map(([key, schema]) => [
        key,
        { type: (schema as { type: string }).type },
      ]);
      const inputSchema = { type: 'object' as const, properties: Object.fromEntries(types), required };
      return { name, description, inputSchema, annotations: { readOnlyHint: true } };
    }),
  };
}

export function clientName(info: unknown): string | undefined {
  const { name, version } = (info ?? {}) as Partial<Implementation>;
  return typeof name === 'string'
    ? `${name}${typeof version === 'string' ? `/${version}` : ''}`.slice(0, 120)
    : undefined;
}

function failure(error: unknown, request_id: string | number) {
  const { code, message, hint } = describeError(error);
  if (error instanceof MalformedCall) throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  if (code === 'audit_unavailable') throw new ProtocolError(ProtocolErrorCode.InternalError, message, { code });
  return { isError: true, content: [{ type: 'text', text: JSON.stringify({ request_id, code, message, hint }) }] };
}

/** The protocol's side of the gateway, for one caller. */
export function createMcpServer(gateway: Gateway, caller: Caller): Server {
  const server = new Server({ name: 'candor', version: manifest.version }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', listTools);
  // A handler registered for `tools/call` would never see, and so never audit, a call that the SDK finds malformed.
  server.fallbackRequestHandler = async ({ id, method, params }, { mcpReq }) => {
    if (method !== 'tools/call') throw new ProtocolError(ProtocolErrorCode.MethodNotFound, 'Method not found');
    const envelope: Record<string, unknown> = { ...mcpReq.envelope };
    const client = clientName(envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion()) ?? caller.client;
    try {
      const text = await gateway.call({ caller: { ...caller, client }, requestId: String(id), params }, mcpReq.signal);
      return { content: [{ type: 'text', text }] };
    } catch (error) {
      return failure(error, id);
    }
  };
  return server;
}
