import { once } from 'node:events';
import { connect, type NetConnectOpts, type Socket } from 'node:net';
import { type ConnectionOptions, connect as secure } from 'node:tls';
import { serialize } from 'pg-protocol';

export interface Backend {
  endpoint: NetConnectOpts;
  /** Present if the session is encrypted. Proxies route by the TLS server name. */
  tls?: ConnectionOptions;
  processID: number;
  secretKey: number;
}

const answerMs = 3000;

/** Resolves when the server hangs up, which it does after signalling, so that no later statement can be hit. */
export async function requestCancel({ endpoint, tls, processID, secretKey }: Backend): Promise<void> {
  const signal = AbortSignal.timeout(answerMs);
  let socket: Socket = connect({ ...endpoint, noDelay: true });
  try {
    if (tls) {
      socket.write(serialize.requestSsl());
      await once(socket, 'data', { signal });
      socket = secure({ ...tls, socket });
    }
    socket.resume().write(serialize.cancel(processID, secretKey));
    await once(socket, 'close', { signal });
  } finally {
    socket.destroy();
  }
}
