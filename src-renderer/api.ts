import { createORPCClient, ORPCError } from '@orpc/client';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { RPCLink as SocketLink } from '@orpc/client/websocket';
import type { ContractRouterClient } from '@orpc/contract';
import { create } from 'zustand';
import { describeError, type ErrorInfo } from '#shared/errors.ts';
import type { SavedFile } from '#shared/rpc/app.ts';
import type { contract } from '#shared/rpc/contract.ts';

declare global {
  interface Window {
    /** Present in Electron. */
    candor?: { pathOf(file: File): string };
  }
}

function electronLink() {
  const { port1, port2 } = new MessageChannel();
  window.postMessage('candor:connect', '*', [port2]);
  port1.start();
  return new PortLink({ port: port1 });
}

/** The web host's close code when a newer page has taken over. */
const TAKEN_OVER = 4000;

/** Why the web host no longer answers this page. */
export const useHostLost = create<'taken-over' | 'stopped' | undefined>(() => undefined);

function webLink() {
  const websocket = new WebSocket(new URL('rpc', location.href));
  websocket.addEventListener('close', ({ code }) =>
    useHostLost.setState(code === TAKEN_OVER ? 'taken-over' : 'stopped', true),
  );
  return new SocketLink({ websocket });
}

/** The main process. */
export const api: ContractRouterClient<typeof contract> = createORPCClient(window.candor ? electronLink() : webLink());

/** What a failed call of `api` reports. */
export function errorOf(error: unknown): ErrorInfo {
  return error instanceof ORPCError && error.code === 'CANDOR' ? (error.data as ErrorInfo) : describeError(error);
}

/** Electron has already written the file. The web host hands it over as a download. */
export function deliver(file: SavedFile | undefined): void {
  if (!file?.downloadUrl) return;
  Object.assign(document.createElement('a'), { href: file.downloadUrl, download: file.name }).click();
}
