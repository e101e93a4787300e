import { expect, test } from 'vitest';
import { Outline } from '#renderer/sidebar/outline.ts';
import { inventoryOf, table } from './inventory.ts';

const partitionOf = { schema: 'public', name: 'events' };
const outline = new Outline(
  inventoryOf(
    table('audit.log', 'event_id'),
    table('public.a_view', 'x', { kind: 'view' }),
    table('public.events_10', 'at', { partitionOf }),
    table('public.events_2', 'at', { partitionOf }),
    table('public.events', 'at'),
    table('public.alerts', 'id last_event'),
  ),
);

/** The tree as indented labels, after opening the rows named, in turn. */
function drawn(tree: Outline, search: string, ...opened: string[]) {
  const toggled = new Map();
  for (const label of opened) toggled.set(tree.rows(search, toggled).find((row) => row.label === label)!.key, true);
  return tree.rows(search, toggled).map(({ level, label }) => ' '.repeat(level - 1) + label);
}

test('the default schema comes first and open, with views after tables', () => {
  expect(drawn(outline, '')).toEqual(['public', ' alerts', ' events', ' a_view', 'audit']);
});

test('partitions nest under their parent, in the order of their numbers', () => {
  expect(drawn(outline, '', 'events', 'Partitions').slice(2, 7)).toEqual([
    ' events',
    '  at',
    '  Partitions',
    '   events_2',
    '   events_10',
  ]);
});

test('a search lists tables by name, then by column with only the columns that match', () => {
  expect(drawn(outline, ' EVENT ')).toEqual([
    'public',
    ' events',
    ' events_2',
    ' events_10',
    ' alerts',
    '  last_event',
    'audit',
    ' log',
    '  event_id',
  ]);
  expect(drawn(outline, 'audit.l')).toEqual(['audit', ' log']);
});

test('a partition whose parent is not listed is still shown', () => {
  expect(drawn(new Outline(inventoryOf(table('public.events_2', '', { partitionOf }))), '')).toEqual(['events_2']);
});

test('a collection says that its fields are a sample, and that they were cut', () => {
  const sampled = new Outline(
    inventoryOf(table('shop.wide', 'a', { sample: { documents: 100, fieldsTruncated: true } })),
  );
  expect(drawn(sampled, '', 'wide')).toEqual(['wide', ' a', ' Sample of 100 documents; fields cut off']);
});
