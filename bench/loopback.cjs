// Preloaded into each peer. DbGate would otherwise listen on every interface and call its makers' cloud.
const { Server, Socket } = require('node:net');

const LOOPBACK = new Set(['127.0.0.1', '::1', 'localhost']);

function wrap(prototype, name, replacement) {
  const original = prototype[name];
  prototype[name] = function (...args) {
    return replacement(this, args, (...changed) => original.apply(this, changed));
  };
}

wrap(Server.prototype, 'listen', (_server, args, listen) => {
  const port = Number(args[0]?.port ?? args[0]);
  if (Number.isNaN(port)) return listen(...args);
  return listen({ port, host: '127.0.0.1' }, ...args.filter((argument) => typeof argument === 'function'));
});

wrap(Socket.prototype, 'connect', (socket, args, connect) => {
  const [portOrOptions, positionalHost] = args.flat();
  const host = portOrOptions?.host ?? (typeof positionalHost === 'string' ? positionalHost : 'localhost');
  if (LOOPBACK.has(host)) return connect(...args);
  setImmediate(() => socket.destroy(new Error(`The benchmark keeps its peers away from ${host}.`)));
  return Object.assign(socket, { connecting: true });
});
