import { execFileSync } from 'node:child_process';

/** Every process that is running. One that has ended and waits to be collected is not. */
export function processes() {
  return execFileSync('ps', ['-Aww', '-o', 'pid=,ppid=,stat=,rss=,args='], { encoding: 'utf8', maxBuffer: 2 ** 26 })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state, , program]) => !state.startsWith('Z') && program !== 'ps')
    .map(([pid, parent, , kib, ...args]) => ({
      pid: Number(pid),
      parent: Number(parent),
      bytes: kib * 1024,
      command: args.join(' '),
    }));
}

export function descendantsOf(ancestor: number, all = processes()) {
  return all.filter(({ parent }) => parent === ancestor).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

/** Those of `earlier` that are still running. */
export function survivors(earlier) {
  return processes().filter((now) => earlier.some(({ pid, command }) => pid === now.pid && command === now.command));
}
