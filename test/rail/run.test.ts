import { expect, test } from 'vitest';
import { mentionBefore, mentionOf, suggestTables } from '#renderer/rail/mentions.ts';
import { reportMarkdown } from '#renderer/rail/report-markdown.ts';
import { replay } from '#renderer/rail/run.ts';
import { wholeNumber } from '#renderer/rail/whole-number.ts';

const started = { type: 'run-started', mode: 'auto', question: 'How many?', model: 'small' };
const turn = (number, ...pieces) => [
  { type: 'prompt-sent', turn: number, messages: [], tools: [] },
  ...pieces.map((text) => ({ type: 'text-streamed', turn: number, text })),
];
const ended = (reason) => ({ type: 'run-finished', reason });

test('streamed pieces join, and a failed turn voids its own text only', () => {
  const events = [
    started,
    ...turn(1, 'Loo', 'king'),
    ...turn(2, 'cut sh'),
    { type: 'model-retried' },
    ...turn(3, 'Done'),
  ];
  expect(replay([events])[0].steps.map(({ type, text }) => text ?? type)).toEqual(['Looking', 'model-retried', 'Done']);
});

test('a run that only asked for consent is shown while it is the last', () => {
  const waiting = [started, ended('consent-required')];
  const reasons = (...runs) => replay(runs).map(({ ending }) => ending.reason);
  expect(reasons(waiting)).toEqual(['consent-required']);
  expect(reasons(waiting, [started, ended('answered')])).toEqual(['answered']);
});

test('an exported report holds its cited evidence, and no markup from the model or a cell', () => {
  const table = { columns: [{ name: 'a|b', kind: 'text' }], rows: [['<img src=x>'], [null]], truncated: true };
  const completed = (id, statement) => ({ type: 'tool-completed', callId: id, evidence: { id, statement, table } });
  const claim = {
    text: '7 ![x](http://host/x)\n# big',
    evidence: ['r2'],
    figures: { kind: 'unmatched', missing: ['7'] },
  };
  const [run] = replay([
    [
      started,
      completed('r1', 'SELECT 1'),
      completed('r2', "SELECT '```'"),
      { type: 'report-composed', claims: [claim], exhibits: [], proposals: [] },
      ended('answered'),
    ],
  ]);
  expect(reportMarkdown(run, 'Shop').split('\n').filter(Boolean)).toEqual([
    '# How many?',
    'Asked of Shop, with the model small.',
    String.raw`- 7 !\[x\](http://host/x) \# big (r2) **7: not found in the cited result.**`,
    '## Result r2',
    '````sql',
    "SELECT '```'",
    '````',
    String.raw`| a\|b |`,
    '| --- |',
    String.raw`| \<img src=x> |`,
    '| *NULL* |',
    'The result was cut here: more rows existed.',
  ]);
});

test('a pin is suggested while it is typed, and never inside an address', () => {
  const tables = ['back_orders', 'order items', 'orders'].map((name) => ({ schema: 'main', name }));
  const inventory = { tables: [...tables, { schema: 'old', name: 'users' }], searchPath: ['main'] };
  const pins = (typed) => suggestTables(inventory, typed).map((table) => mentionOf(table, inventory));
  expect(mentionBefore('sum of @ord and', 11)).toEqual({ start: 7, typed: 'ord' });
  expect(mentionBefore('mail ann@ord', 12)).toBeUndefined();
  expect(pins('ORD')).toEqual(['@orders', '@"order items"', '@back_orders']);
  expect(pins('old.')).toEqual(['@old.users']);
});

test('a whole number may be grouped, and nothing else is read as one', () => {
  expect(['32768', ' 32,768 ', '1 000 000'].map(wholeNumber)).toEqual([32_768, 32_768, 1_000_000]);
  expect(['', '0', '-1', '1.5', '1,5', '1e3', '8k'].filter(wholeNumber)).toEqual([]);
});
