import { describeVerdict, lookNames } from '#shared/verdict-words.ts';
import type { Verdict } from '#shared/verdict.ts';
import { listing, print } from './command.ts';

const marks = { passed: '✓', objected: '✗', 'did-not-look': '○' };

export function printVerdict(verdict: Verdict): void {
  const { headline, checks, caveat } = describeVerdict(verdict);
  const lines = listing(
    checks.map(({ look, title, detail }) => [`${marks[look]} ${title}`, `${lookNames[look]}. ${detail}`]),
  );
  print([headline, lines, ...verdict.notes, caveat].join('\n'));
}
