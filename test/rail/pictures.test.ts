import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { flattenDocuments } from '#renderer/charts/documents.ts';
import { plot, timeOf } from '#renderer/charts/plot.ts';
import { suggestChart } from '#renderer/charts/suggest.ts';
import { graphOf, MOST } from '#renderer/diagram/graph.ts';
import { layOut } from '#renderer/diagram/layout.ts';
import { weigh } from '#renderer/query-plan/weigh.ts';

describe('charts', () => {
  const tableOf = (kinds, rows, truncated = false) => ({
    columns: Object.entries(kinds).map(([name, kind]) => ({ name, kind, type: kind })),
    rows,
    truncated,
  });
  const labelled = (rows, truncated) => tableOf({ label: 'text', n: 'number' }, rows, truncated);
  const bars = { kind: 'bar', x: 0, y: [1] };

  test('repeated labels are never added up, and a value keeps its own text', () => {
    const { categories, series, omissions } = plot(
      labelled([
        ['a', '1'],
        ['a', '9007199254740993'],
        [null, '2'],
      ]),
      bars,
    );
    expect(categories).toEqual(['a', 'a', 'NULL']);
    expect(series[0].points.map(({ yText }) => yText)).toEqual(['1', '9007199254740993', '2']);
    expect(omissions).toEqual([]);
  });

  test('what is no finite number is a gap, never a zero', () => {
    const { series, omissions } = plot(
      labelled([null, '', 'NaN', 'Infinity', '0x10', '1e999', '-0.5'].map((n) => ['a', n])),
      bars,
    );
    expect(series[0].points.map(({ y }) => y)).toEqual([null, null, null, null, null, null, -0.5]);
    expect(omissions).toEqual(['6 values are left out, being NULL or not a finite number.']);
  });

  test('a cap and a cut result are both stated', () => {
    const rows = Array.from({ length: 600 }, (_, n) => [`r${n}`, '1']);
    expect(plot(labelled(rows), bars).omissions).toEqual(['Only the first 500 of 600 rows are drawn.']);
    expect(plot(labelled(rows, true), bars, 900).omissions).toEqual([
      'Only the first 500 of at least 900 rows are drawn.',
    ]);
    expect(plot(labelled(rows.slice(0, 2), true), bars).omissions).toEqual([
      'The result is not whole: only its first 2 rows are drawn.',
    ]);
  });

  test('a line follows time, whatever the order and the zones of the rows', () => {
    const days = ['2024-03-01 01:00:00+02', '2024-02-29T23:30:00Z', 'infinity', '2024-01-05'];
    const { axis, series, omissions } = plot(labelled(days.map((day) => [day, '1'])), { ...bars, kind: 'line' });
    expect(axis).toBe('time');
    expect(series[0].points.map(({ xText }) => xText)).toEqual([days[3], days[0], days[1]]);
    expect(omissions).toEqual(['1 row is left out, with no date in label.']);
    expect(timeOf('2024-01-05 10:00')).toBe(Date.UTC(2024, 0, 5, 10));
  });

  test('a split gives series that share their categories, up to the number of colours', () => {
    const rows = 'abcdefghi'.split('').flatMap((shop) => ['Jan', 'Feb'].map((month) => [month, '1', shop]));
    const { categories, series, omissions } = plot(tableOf({ month: 'text', n: 'number', shop: 'text' }, rows), {
      ...bars,
      split: 2,
    });
    expect(categories).toEqual(['Jan', 'Feb']);
    expect(series.map(({ name }) => name).join('')).toBe('abcdefgh');
    expect(omissions).toEqual(['Only the first 8 of 9 series are drawn.']);
  });

  test('the suggestion passes over keys, and digits that are text', () => {
    const table = tableOf({ zip: 'text', total: 'number', CustomerId: 'number' }, [['0101', '5', '7']]);
    expect(suggestChart(table)).toEqual({ kind: 'bar', x: 0, y: [1] });
    expect(suggestChart(tableOf({ zip: 'text' }, [['0101']]))).toBeUndefined();
  });

  test('repeated labels suggest a series for each group', () => {
    const table = tableOf({ month: 'text', shop: 'text', n: 'number' }, [
      ['2024-01', 'a', '1'],
      ['2024-01', 'b', '2'],
    ]);
    expect(suggestChart(table)).toEqual({ kind: 'line', x: 0, y: [2], split: 1 });
  });

  test('documents become a column for each scalar path, with exact text', () => {
    const documents = ['{"_id":{"city":"York"},"n":{"$numberLong":"9007199254740993"},"tags":[]}', '{"_id":null}'];
    const { columns, rows } = flattenDocuments(
      tableOf(
        { document: 'document' },
        documents.map((text) => [text]),
      ),
    );
    expect(columns.map(({ name, kind }) => `${name} ${kind}`)).toEqual(['_id.city text', 'n number']);
    expect(rows).toEqual([
      ['York', '9007199254740993'],
      [null, null],
    ]);
  });
});

describe('plans', () => {
  const step = (title, figures, ...children) => ({ title, details: [], ...figures, children });

  test('a step’s share leaves out its inputs, and is never negative under a limit', () => {
    const { measure, lines } = weigh([
      step('Limit', { cost: 1 }, step('Sort', { cost: 100 }, step('Seq Scan', { cost: 25 }))),
    ]);
    expect(measure).toBe('cost');
    expect(lines.map(({ share }) => share)).toEqual([0, 0.75, 0.25]);
    expect(lines[2].warnings).toEqual(['Full scan']);
  });

  test('a time for the whole statement is not blamed on its top step', () => {
    const { measure, lines } = weigh([step('Statement', { actualMs: 40, actualRows: 500 }, step('SCAN', {}))]);
    expect(measure).toBeUndefined();
    expect(lines.map(({ warnings }) => warnings)).toEqual([[], ['Full scan']]);
  });

  test('far more rows than estimated are pointed out', () => {
    expect(weigh([step('Hash Join', { estimatedRows: 10, actualRows: 5000 })]).lines[0].warnings).toEqual([
      '500× the estimate',
    ]);
  });
});

describe('diagrams', () => {
  const table = (name, targets = [], more = {}) => ({
    schema: 'main',
    name,
    kind: 'table',
    columns: ['id', ...targets].map((column) => ({ name: column, type: 'int' })),
    primaryKey: ['id'],
    foreignKeys: targets.map((target) => ({
      columns: [target],
      table: { schema: 'main', name: target },
      references: ['id'],
    })),
    ...more,
  });
  const graph = (tables, scope = {}) => graphOf({ tables, searchPath: ['main'] }, scope);
  const names = ({ tables }) => tables.map(({ name }) => name).sort();

  test('neighbours are the tables one key away, in either direction', () => {
    const tables = [table('a'), table('b', ['a']), table('c', ['b']), table('d', ['c'])];
    expect(names(graph(tables, { schema: 'main', table: 'b' }))).toEqual(['a', 'b', 'c']);
    expect(names(graph(tables, { schema: 'main', table: 'gone' }))).toEqual([]);
  });

  test('keys on partitions are drawn once, on their parent', () => {
    const partitionOf = { schema: 'main', name: 'pay' };
    const drawn = graph([
      table('a'),
      table('pay'),
      table('p1', ['a'], { partitionOf }),
      table('p2', ['a'], { partitionOf }),
    ]);
    expect(names(drawn)).toEqual(['a', 'pay']);
    expect(drawn.links.map(({ from, to }) => `${from.name} ${to.name}`)).toEqual(['pay a']);
  });

  test('long type names are shortened, not cut', () => {
    const columns = ['timestamp(3) with time zone', 'time without time zone', 'character varying(45)'].map((type) => ({
      name: type,
      type,
    }));
    const [box] = layOut(graph([table('a', [], { columns })])).boxes;
    expect(box.rows.map(({ type }) => type)).toEqual(['timestamptz(3)', 'time', 'varchar(45)']);
  });

  test('a large schema keeps its most connected tables and counts the rest', () => {
    const drawn = graph([...Array.from({ length: 5000 }, (_, n) => table(`t${n}`)), table('a'), table('b', ['a'])]);
    expect(names(drawn)).toEqual(expect.arrayContaining(['a', 'b']));
    expect(drawn.leftOut.tables).toBe(5002 - MOST.tables);
  });

  test('whatever the keys, cycles included, boxes lie apart and inside the drawing', async () => {
    const schemas = fc.array(fc.uniqueArray(fc.nat(8), { maxLength: 3 }), { minLength: 1, maxLength: 9 });
    await fc.assert(
      fc.property(schemas, (targets) => {
        const drawn = graph(
          targets.map((others, n) =>
            table(
              `t${n}`,
              others.map((other) => `t${other}`),
            ),
          ),
        );
        const { boxes, lines, width, height } = layOut(drawn);
        expect(lines.filter(({ path }) => !path.includes('NaN'))).toHaveLength(drawn.links.length);
        for (const a of boxes) {
          expect(a.x >= 0 && a.y >= 0 && a.x + a.width <= width && a.y + a.height <= height).toBe(true);
          const over = boxes.filter(
            (b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height,
          );
          expect(over).toEqual([a]);
        }
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});
