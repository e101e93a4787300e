import type { Outline } from './outline.ts';
import { isReserved } from './quote.ts';
import { foldCase, isName, type Token, unquote, wordSet } from './tokens.ts';

/** A place where a statement names a table. */
export interface TableUse {
  /** The parts of the dotted name. */
  parts: Token[];
  alias?: Token;
}

/** One level of brackets. */
interface Level {
  /** A FROM here starts a table list, which the one in `EXTRACT(x FROM y)` does not. */
  query: boolean;
  inTableList: boolean;
  /** USING names a table here. */
  writes?: boolean;
}

const endsTableList = wordSet(`
  WHERE GROUP HAVING ORDER LIMIT OFFSET WINDOW UNION INTERSECT EXCEPT FETCH FOR RETURNING SET QUALIFY SELECT CONFLICT
  DO VALUES MATCHED INTO ;`);
const notATable = wordSet(`
  SELECT WITH VALUES TABLE FROM ROWS PIVOT UNPIVOT PIVOT_WIDER PIVOT_LONGER DESCRIBE SUMMARIZE SHOW SAMPLE USER
  CURRENT_USER SESSION_USER CURRENT_ROLE CURRENT_SCHEMA CURRENT_CATALOG CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP
  LOCALTIME LOCALTIMESTAMP`);
/** SQLite answers these with no rows if the table is missing. */
const tablePragmas = wordSet('table_info table_xinfo index_list foreign_key_list');

/** Where a command names the table that it acts on, or -1. */
function targetOf(outline: Outline, at: number): number {
  const second = outline.key(at + 1);
  switch (outline.key(at)) {
    case 'INSERT':
    case 'REPLACE':
    case 'MERGE':
      return outline.find(at, 'INTO') + 1 || -1;
    case 'UPDATE':
      return outline.has(at, 'SET') ? outline.skip(second === 'OR' ? at + 3 : at + 1, 'ONLY') : -1;
    case 'TABLE':
    case 'TRUNCATE':
      return outline.skip(at + 1, 'TABLE ONLY');
    case 'ALTER':
    case 'DROP':
      // PostgreSQL's ALTER TABLE also takes an index or a sequence.
      if (outline.key(at) === 'ALTER' && (outline.has(at, 'RENAME', 'TO') || outline.has(at, 'OWNER'))) return -1;
      return (second === 'TABLE' || second === 'VIEW') && outline.key(at + 2) !== 'IF'
        ? outline.skip(at + 2, 'ONLY')
        : -1;
    case 'PRAGMA':
      return tablePragmas.has(second.toLowerCase()) && outline.key(at + 2) === '(' ? at + 3 : -1;
    case 'CREATE':
      return outline.key(outline.skip(at + 1, 'UNIQUE')) === 'INDEX'
        ? outline.skip(outline.find(at, 'ON') + 1 || -1, 'ONLY')
        : -1;
    default:
      return -1;
  }
}

/** The tables that a statement reads or changes, but not its CTEs or table functions. It prefers a miss to a mistake. */
export function tableUses(outline: Outline): TableUse[] {
  if (['GRANT', 'REVOKE'].includes(outline.key(0))) return [];
  const uses: TableUse[] = [];
  const ctes = new Set<string>();
  const commands = new Set(outline.commands());
  const outer: Level[] = [];
  let level: Level = { query: false, inTableList: false };
  let tableFollows = false;

  function use(at: number, isTarget: boolean): void {
    const { parts, next } = outline.dottedName(at);
    // `name(` is a table function, and `name:` a DuckDB alias.
    if (parts.length === 0 || (!isTarget && ['(', ':'].includes(outline.key(next)))) return;
    const alias = outline.tokens[outline.skip(next, 'AS')];
    uses.push({
      parts,
      alias: isName(alias) && !(alias.kind === 'word' && isReserved(alias.text)) ? alias : undefined,
    });
  }

  for (const at of commands) use(targetOf(outline, at), true);
  for (let at = 0; at < outline.tokens.length; at++) {
    const keyword = outline.keyword(at);
    const before = outline.key(at - 1);
    const expected: boolean = tableFollows;
    tableFollows = false;
    for (const { name } of outline.withClause(at)?.ctes ?? []) ctes.add(foldCase(unquote(name)));

    if (keyword === '(' || keyword === '[' || keyword === '{') {
      outer.push(level);
      tableFollows = expected && keyword === '(' && !notATable.has(outline.key(at + 1));
      level = { query: expected, inTableList: tableFollows };
    } else if (keyword === ')' || keyword === ']' || keyword === '}') level = outer.pop() ?? level;
    else if (keyword === 'SELECT' || (commands.has(at) && ['UPDATE', 'DELETE', 'MERGE'].includes(keyword))) {
      level = { query: true, inTableList: false, writes: keyword !== 'SELECT' };
    } else if (keyword === 'FROM') {
      const comparison = before === 'DISTINCT' && ['IS', 'NOT'].includes(outline.key(at - 2));
      if ((level.query || commands.has(at)) && !comparison && before !== 'ROWS')
        level.inTableList = tableFollows = true;
    } else if (expected && (keyword === 'LATERAL' || keyword === 'ONLY')) tableFollows = true;
    else if (expected) {
      if (!notATable.has(keyword)) use(at, false);
    } else if (keyword === 'JOIN' || keyword === ',') tableFollows = level.inTableList;
    else if (keyword === 'USING') tableFollows = level.writes === true && outline.key(at + 1) !== '(';
    else if (endsTableList.has(keyword)) level.inTableList = false;
  }
  return uses.filter(({ parts: [first, second] }) => second || (first && !ctes.has(foldCase(unquote(first)))));
}
