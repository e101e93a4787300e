import { once } from 'node:events';
import { Transform } from 'node:stream';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { Caller } from '../calls/operation.ts';
import type { Gateway } from './gateway.ts';
import { createMcpServer, maxMessageBytes } from './mcp.ts';

const newline = 0x0a;

/** Passes on whole lines, and drops one that is too long, for which the SDK would close the connection. */
function boundedLines(tooLong: () => void): Transform {
  let held: Buffer[] = [];
  let size = 0;
  return new Transform({
    transform(chunk: Buffer, _, done) {
      for (let start = 0; start < chunk.length;) {
        const end = chunk.indexOf(newline, start) + 1 || chunk.length;
        size += end - start;
        if (size <= maxMessageBytes) held.push(chunk.subarray(start, end));
        start = end;
        if (chunk[end - 1] !== newline) break;
        if (size > maxMessageBytes) tooLong();
        else for (const part of held) this.push(part);
        [held, size] = [[], 0];
      }
      done();
    },
  });
}

/** Serves one client until it closes standard input, or the signal aborts. */
export async function serveOverStdio(gateway: Gateway, caller: Caller, signal: AbortSignal, graceMs: number) {
  const error = { code: -32_600, message: `A message may be ${maxMessageBytes} bytes at most.` };
  const input = boundedLines(() => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id: null, error })}\n`));
  const transport = new StdioServerTransport(process.stdin.pipe(input), process.stdout);
  const connection = serveStdio(() => createMcpServer(gateway, caller), { transport });
  await once(input, 'close', { signal }).catch(() => process.stdin.destroy());
  await gateway.drain(graceMs);
  await connection.close();
}
