import * as fc from 'fast-check';
import { describe, test } from 'vitest';
import { runOf } from '../test/faults/fuzz-inputs.ts';
import { check, dialects, inputsOf, subjects, unlessRefused } from '../test/faults/fuzz-subjects.ts';

const seconds = Number(process.env.FUZZ_SECONDS ?? 20);
const seed = Number(process.env.FUZZ_SEED ?? Date.now() % 2 ** 31);

function cpuMs(work: () => unknown): number {
  const before = process.threadCpuUsage();
  work();
  const { user, system } = process.threadCpuUsage(before);
  return (user + system) / 1000;
}

/** Tries inputs until the time is up. A failure names its seed, which FUZZ_SEED replays. */
async function search(name: string, inputs, holds) {
  const deadline = Date.now() + seconds * 1000;
  let count = 0;
  const property = fc.property(inputs, (input) => (count++, holds(input)));
  for (let batch = 0; Date.now() < deadline; batch++) await fc.assert(property, { seed: seed + batch, numRuns: 100 });
  process.stdout.write(`${name}: ${count} inputs, from seed ${seed}\n`);
}

describe.each(Object.entries(subjects))('%s', (name, subject) => {
  const { language, read } = subject;

  test('keeps its invariants, and throws only refusals', () =>
    search(name, inputsOf(subject), (input) => check(subject, input)));

  test('takes time in proportion to a text in which some part repeats', () => {
    const pumped = fc.record({
      whole: fc.constantFrom('', ...language.texts),
      at: fc.nat(130),
      opening: runOf(language, 1),
      unit: runOf(language, 3).filter(Boolean),
      closing: runOf(language, 1),
      dialect: fc.constantFrom(...dialects),
    });
    return search(`${name}, repeated`, pumped, ({ whole, at, opening, unit, closing, dialect }) => {
      function timeAt(length: number) {
        const times = Math.ceil(length / unit.length);
        const text = whole.slice(0, at) + opening + unit.repeat(times) + closing.repeat(times) + whole.slice(at);
        return cpuMs(() => unlessRefused(() => read(text, dialect)));
      }
      timeAt(2000);
      // Eight times the text takes eight times as long, or 64 if the work is quadratic. Three tries rule out a pause.
      const isSlow = () => timeAt(32_000) > 20 && timeAt(128_000) > 30 * Math.max(timeAt(16_000), 2);
      return !(isSlow() && isSlow() && isSlow());
    });
  });
});
