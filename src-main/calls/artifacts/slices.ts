import { setImmediate } from 'node:timers/promises';

const sliceMs = 8;

/** Long work that yields wherever it can be paused. */
export type Steps<Outcome> = Generator<void, Outcome>;

/** Does the work a few milliseconds at a time, so that the process keeps answering. */
export async function inSlices<Outcome>(steps: Steps<Outcome>, signal?: AbortSignal): Promise<Outcome> {
  for (;;) {
    signal?.throwIfAborted();
    const until = performance.now() + sliceMs;
    do {
      const step = steps.next();
      if (step.done) return step.value;
    } while (performance.now() < until);
    await setImmediate();
  }
}

const comparisonsPerStep = 2048;

/** The numbers below `count` in order, by a stable merge sort. */
export function* sortedIndexes(count: number, compare: (a: number, b: number) => number): Steps<Uint32Array> {
  let from = new Uint32Array(count);
  let to = new Uint32Array(count);
  for (let i = 0; i < count; i++) from[i] = i;

  function merge(run: { left: number; middle: number; right: number; end: number }, at: number, stop: number) {
    const { middle, end } = run;
    let { left, right } = run;
    while (at < stop) {
      const takeLeft = right >= end || (left < middle && compare(from[left]!, from[right]!) <= 0);
      to[at++] = takeLeft ? from[left++]! : from[right++]!;
    }
    run.left = left;
    run.right = right;
  }

  for (let width = 1; width < count; width *= 2) {
    for (let start = 0; start < count; start += 2 * width) {
      const middle = Math.min(start + width, count);
      const run = { left: start, middle, right: middle, end: Math.min(middle + width, count) };
      for (let at = start; at < run.end; at += comparisonsPerStep) {
        merge(run, at, Math.min(at + comparisonsPerStep, run.end));
        if (at % comparisonsPerStep === 0) yield;
      }
    }
    [from, to] = [to, from];
  }
  return from;
}
