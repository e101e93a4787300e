import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

/** Stands on loopback between Candor and a test's own server, as a network that can fail without a word. */
export async function proxyTo(location: string) {
  const url = new URL(location);
  const port = Number(url.port);
  const clients = new Set<Socket>();
  const links = new Map<Socket, Socket>();
  let down = false;

  const server = createServer((client) => {
    clients.add(client.on('error', () => {}).on('close', () => clients.delete(client)));
    if (down) return void client.resume();
    const upstream = connect(port, '127.0.0.1').on('error', () => client.resetAndDestroy());
    links.set(client, upstream);
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.port = server.address().port;

  return {
    url: url.href,
    /** The connections that Candor has not closed. */
    open: () => clients.size,
    /** Every connection stays open and loses all that is sent, for good. So do new ones, until `mend`. */
    cut() {
      down = true;
      for (const [client, upstream] of links) {
        client.unpipe().resume();
        upstream.unpipe().destroy();
      }
      links.clear();
    },
    mend: () => (down = false),
    [Symbol.dispose]() {
      server.close();
      for (const socket of [...clients, ...links.values()]) socket.destroy();
    },
  };
}
