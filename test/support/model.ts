import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** An `input` that is a string goes out as it is, so it can be malformed. */
type ToolCall = { tool: string; input: unknown };

export type ScriptedReply =
  | string
  | ToolCall
  | ToolCall[]
  | { status: number; message: string; headers?: Record<string, string> }
  /** `cut` closes the stream with no finish reason; `stall` leaves it open. */
  | { text: string; end: 'cut' | 'stall' | 'length' };

export interface ModelRequest {
  messages: { role: string; content: string }[];
  tools?: { function: { name: string } }[];
  authorization?: string;
}

export type Script =
  | ScriptedReply[]
  | ((turn: number, request: ModelRequest) => ScriptedReply | Promise<ScriptedReply>);

export const fenced = (statement: string, tag = 'sql') => `\`\`\`${tag}\n${statement}\n\`\`\``;
export const read = (sql: string) => ({ tool: 'run_read_query', input: { sql } });
export const report = (text: string, evidence = ['r1'], more = {}) => ({
  tool: 'compose_report',
  input: { claims: [{ text, evidence }], ...more },
});

const pieces = (text: string) => text.match(/[^]{1,12}/gu) ?? [];

function respond(response: ServerResponse, reply: ScriptedReply, turn: number) {
  if (typeof reply === 'object' && 'status' in reply) {
    response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
    response.end(JSON.stringify({ error: { message: reply.message } }));
    return;
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const send = (chunk: object) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  const delta = (content: object) => send({ choices: [{ index: 0, delta: content, finish_reason: null }] });
  const finish = (reason: string) => {
    send({ choices: [{ index: 0, delta: {}, finish_reason: reason }] });
    send({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 } });
    response.end('data: [DONE]\n\n');
  };

  if (typeof reply === 'string' || 'text' in reply) {
    const { text, end } = typeof reply === 'string' ? { text: reply, end: 'stop' } : reply;
    for (const content of pieces(text)) delta({ content });
    if (end === 'cut') response.end();
    else if (end !== 'stall') finish(end);
    return;
  }
  for (const [index, { tool, input }] of [reply].flat().entries()) {
    delta({ tool_calls: [{ index, id: `call_${turn}_${index}`, type: 'function', function: { name: tool } }] });
    for (const piece of pieces(typeof input === 'string' ? input : JSON.stringify(input))) {
      delta({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
  }
  finish('tool_calls');
}

/** A scripted OpenAI-compatible server on loopback. A list of replies repeats its last. Pass `env` to Candor. */
export async function startModel(initialScript: Script = ['Ready.']) {
  let script = initialScript;
  const requests: ModelRequest[] = [];
  const server = createServer(async (request, response) => {
    if (request.url === '/v1/models') {
      response.writeHead(200, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ object: 'list', data: [{ id: 'scripted' }, { id: 'scripted-mini' }] }));
    } else if (request.url === '/v1/chat/completions') {
      const body = { ...((await json(request)) as ModelRequest), authorization: request.headers.authorization };
      const turn = requests.push(body) - 1;
      respond(response, Array.isArray(script) ? (script[turn] ?? script.at(-1)) : await script(turn, body), turn);
    } else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  return {
    baseUrl,
    env: { CANDOR_MODEL: 'scripted', OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: 'scripted-key' },
    /** Since the last `play`. */
    requests,
    /** Starts another script at its first turn. */
    play(next: Script) {
      script = next;
      requests.length = 0;
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
