import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import Database from 'better-sqlite3';
import { stringify } from 'yaml';
import { root } from '../../scripts/prepare.js';
import { startCandor } from '../support/cli.ts';
import { scratchDir, until } from '../support/run.ts';

export const tokenOf = (digit: string) => `dbmcp_svc_${digit.repeat(64)}`;
export const token = tokenOf('a');
export const analysts = (...grants) => ({
  service_accounts: [{ name: 'reports', group: 'analysts', token }],
  permissions: [
    {
      group: 'analysts',
      grants: grants.map((grant) => ({ server: '*', database: '*', action: 'query_read', ...grant })),
    },
  ],
});

export function configFile(config: string | object): string {
  const file = join(scratchDir(), 'gateway.yaml');
  writeFileSync(file, typeof config === 'string' ? config : stringify(config));
  return file;
}

/** The rows of the embedded audit trail in a data folder. */
export function auditIn(home: string) {
  const db = new Database(join(home, 'candor.db'), { readonly: true });
  const rows = db.prepare('SELECT * FROM audit_calls ORDER BY id').all();
  db.close();
  return rows;
}

const answerOf = ({ content, isError }) => ({ ...JSON.parse(content[0].text), ...(isError && { isError }) });

/** Plain JSON-RPC, as a client with no SDK sends it. */
export function plainClient(url: string, bearer = token) {
  let id = 0;
  const post = (body, { headers = {}, ...init } = {}) =>
    fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${bearer}`, ...headers },
      body: typeof body === 'string' ? body : JSON.stringify({ jsonrpc: '2.0', id: ++id, ...body }),
      ...init,
    });
  const send = (name, input = {}, init = {}) =>
    post({ method: 'tools/call', params: { name, arguments: input } }, init);
  async function call(...request: Parameters<typeof send>) {
    const { result, error } = await (await send(...request)).json();
    return result ? answerOf(result) : { rpcError: error.code };
  }
  return { post, send, call };
}

/** `candor gateway` on a free port. Disposing of it stops it. */
export async function startGateway(config: string | object, env = {}) {
  const home = scratchDir();
  const { child, output, ended } = startCandor(['gateway', '--config', configFile(config), '--port', '0'], {
    env,
    home,
  });
  await until(() => output.stdout.includes('\n') || child.exitCode !== null, 120_000);
  if (child.exitCode !== null) throw new Error(output.stderr);
  const url = output.stdout.trim();
  function stop() {
    child.kill();
    return ended;
  }
  return { url, child, home, stop, audit: () => auditIn(home), ...plainClient(url), [Symbol.asyncDispose]: stop };
}

export const overHttp = (url: string, bearer = token) =>
  new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${bearer}` } } });

export const overStdio = (config: object, home: string) =>
  new StdioClientTransport({
    command: process.execPath,
    args: [join(root, 'bin/candor.js'), 'gateway', '--config', configFile(config), '--stdio', '--group', 'analysts'],
    env: { CANDOR_HOME: home },
  });

/** The official client. `auto` speaks the current revision of the protocol, and `legacy` that of 2025. */
export async function sdkClient(transport, mode = 'auto') {
  const client = new Client({ name: 'test-client', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(transport);
  const call = async (name, input = {}, options = {}) =>
    answerOf(await client.callTool({ name, arguments: input }, options));
  return { client, call, [Symbol.asyncDispose]: () => client.close() };
}
