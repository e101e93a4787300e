import { once } from 'node:events';
import { get } from 'node:http';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { candor, startCandor } from '../support/cli.ts';
import { until } from '../support/run.ts';

const host = startCandor(['web']);
let url: URL;
beforeAll(async () => void (url = new URL(await until(() => host.output.stdout.trim(), 170_000))));
afterAll(() => host.child.kill());

async function statusOf(path, headers = {}) {
  const [response] = await once(get({ host: url.hostname, port: url.port, path, headers }), 'response');
  return response.resume().statusCode;
}

async function connect(path = `${url.pathname}rpc`, options = {}) {
  const websocket = new WebSocket(`ws://${url.host}${path}`, options);
  await once(websocket, 'open');
  return { websocket, api: createORPCClient(new RPCLink({ websocket })) };
}

test('serves the page on loopback, under a policy that admits only its own files', async () => {
  const response = await fetch(url);
  expect([url.hostname, response.status]).toEqual(['127.0.0.1', 200]);
  expect(response.headers.get('content-security-policy')).toContain("default-src 'none'; script-src 'self';");
});

test('turns away a request without the token, for another host or from another page', async () => {
  const statuses = [
    statusOf('/'),
    statusOf('/wrong/index.html'),
    statusOf(url.pathname, { host: `other.example:${url.port}` }),
    statusOf(url.pathname, { origin: 'http://other.example' }),
    statusOf(url.pathname, { origin: 'http://127.0.0.1:1' }),
  ];
  expect(await Promise.all(statuses)).toEqual([403, 403, 403, 403, 403]);
  await expect(connect('/wrong/rpc')).rejects.toThrow('401');
  await expect(connect(undefined, { origin: 'http://other.example' })).rejects.toThrow('401');
});

test('serves no file from outside the page', async () => {
  const paths = ['../main/cli.js', '..%2fmain%2fcli.js', '%2e%2e/%2e%2e/package.json'];
  expect(await Promise.all(paths.map((path) => statusOf(url.pathname + path)))).toEqual([404, 404, 404]);
});

test('hands a saved file over once', async () => {
  const { api } = await connect();
  const { downloadUrl } = await api.app.saveText({ suggestedName: 'a"\r\nb.sql', text: 'SELECT 1' });
  const response = await fetch(new URL(downloadUrl, url));
  expect(response.headers.get('content-disposition')).toBe("attachment; filename*=UTF-8''a%22%0D%0Ab.sql");
  expect([await response.text(), (await fetch(new URL(downloadUrl, url))).status]).toEqual(['SELECT 1', 404]);
});

test('a failure reaches the page with its code, from a call or a stream', async () => {
  const { api } = await connect();
  await expect(api.tabs.text({ id: 'a', mode: 'auto' })).rejects.toMatchObject({ data: { code: 'invalid_argument' } });
  const events = await api.editor.run({ tabId: 'a', connectionId: 'gone', text: 'SELECT 1' });
  await expect(events.next()).rejects.toMatchObject({
    code: 'CANDOR',
    data: { message: expect.stringContaining('removed') },
  });
});

test('a newer page takes over from an older one', async () => {
  const closed = once((await connect()).websocket, 'close');
  await connect();
  expect((await closed)[0]).toBe(4000);
});

test('a port in use is a clear error, and Ctrl-C is a clean end', async () => {
  expect(await candor(['web', '--port', url.port])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cannot be used'),
  });
  host.child.kill('SIGINT');
  expect(await host.ended).toMatchObject({ code: 0, stderr: '' });
});
