import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import type { Page } from '@playwright/test';

/** Calls the main process from inside the page, over a port of its own, as any script there could. */
export async function pageApi(page: Page) {
  const port = new EventTarget();
  const name = `fromMain${Date.now()}`;
  await page.exposeFunction(name, (data) => void port.dispatchEvent(new MessageEvent('message', { data })));
  const inPage = await page.evaluateHandle((receive) => {
    const { port1, port2 } = new MessageChannel();
    window.postMessage('candor:connect', '*', [port2]);
    port1.onmessage = ({ data }) => window[receive](data);
    return port1;
  }, name);
  const postMessage = (message) => void inPage.evaluate((own, data) => own.postMessage(data), message).catch(() => {});
  return createORPCClient(new RPCLink({ port: Object.assign(port, { postMessage }) }));
}
