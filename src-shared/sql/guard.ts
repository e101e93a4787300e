import type { SqlDialect } from '../engine.ts';
import type { Classification, Effect } from '../verdict.ts';
import { Outline } from './outline.ts';
import { pragmaOnlyReads } from './pragmas.ts';
import { splitSql } from './split.ts';
import { foldCase, isName, leadingWord, unquote, wordSet } from './tokens.ts';

const readingCommands = {
  sqlite: wordSet('SELECT VALUES'),
  postgres: wordSet('SELECT VALUES TABLE SHOW'),
  duckdb: wordSet('SELECT VALUES TABLE SHOW FROM DESCRIBE DESC SUMMARIZE PIVOT UNPIVOT PIVOT_WIDER PIVOT_LONGER'),
};
const sessionCommands = wordSet(`
  BEGIN START COMMIT END ROLLBACK ABORT SAVEPOINT RELEASE SET RESET USE DISCARD PREPARE DEALLOCATE DECLARE FETCH MOVE
  CLOSE LISTEN UNLISTEN LOCK LOAD ATTACH DETACH`);
const writingCommands = wordSet(`
  GRANT REVOKE COMMENT SECURITY REASSIGN VACUUM ANALYZE ANALYSE REINDEX CLUSTER CHECKPOINT FORCE NOTIFY
  IMPORT INSTALL`);
const schemaCommands = wordSet('CREATE ALTER DROP COMMENT ATTACH DETACH USE IMPORT DO CALL EXECUTE ANALYZE ANALYSE');

/** The best-known functions that act from inside a SELECT. Each engine's read-only profile asks its catalogue. */
const destructiveFunctions = wordSet(`
  setval lo_unlink lo_export lo_put dblink_exec pg_terminate_backend pg_cancel_backend pg_drop_replication_slot
  postgres_execute mysql_execute`);
const actingFunctions = wordSet(`
  nextval set_config pg_notify pg_reload_conf pg_stat_reset pg_switch_wal pg_promote pg_advisory_lock
  pg_try_advisory_lock lo_create lo_import lo_from_bytea load_extension checkpoint force_checkpoint enable_logging`);

const gravestFirst: Effect[] = ['destructive', 'unknown', 'writes', 'reads'];

const selectInto = 'SELECT INTO creates a table.';
const reads: Classification = { effect: 'reads' };
const writes = (violation: string): Classification => ({ effect: 'writes', violation });
const destroys = (reason: string): Classification => ({ effect: 'destructive', violation: reason, confirm: reason });
const unreadable = (violation: string): Classification => ({ effect: 'unknown', violation });
const opaque = (reason: string): Classification => ({ effect: 'unknown', violation: reason, confirm: reason });

/** The gravest effect among several, with every reason to confirm. */
function combine(findings: Classification[]): Classification {
  const ranked = gravestFirst.flatMap((effect) => findings.filter((finding) => finding.effect === effect));
  const reasons = [...new Set(ranked.flatMap(({ confirm }) => confirm ?? []))];
  const violation = ranked.find((finding) => finding.violation)?.violation;
  return {
    effect: ranked[0]?.effect ?? 'unknown',
    ...(violation && { violation }),
    ...(reasons.length > 0 && { confirm: reasons.slice(0, 3).join(' ') }),
  };
}

function tableAt(outline: Outline, from: number): string {
  const { parts, next } = outline.dottedName(
    outline.skip(from, 'OR ROLLBACK ABORT REPLACE FAIL IGNORE INTO FROM TABLE IF EXISTS ONLY'),
  );
  const name = parts.map(unquote).join('.').slice(0, 200) || 'a table';
  return outline.key(next) === ',' ? `${name} and others` : name;
}

function classifyCommand(outline: Outline, at: number): Classification {
  const command = outline.key(at);
  const table = () => tableAt(outline, at + 1);
  if (readingCommands[outline.dialect].has(command)) return reads;
  switch (command) {
    case 'UPDATE':
    case 'DELETE': {
      if (outline.key(at + 1) === 'EXTENSIONS' && !outline.has(at, 'SET')) return writes('This updates extensions.');
      const verb = command === 'UPDATE' ? 'changes' : 'removes';
      return outline.has(at, 'WHERE')
        ? destroys(`${command} ${verb} the matching rows of ${table()}.`)
        : destroys(`${command} has no WHERE, so it ${verb} every row of ${table()}.`);
    }
    case 'INSERT':
    case 'REPLACE':
      return command === 'REPLACE' ||
        (outline.key(at + 2) === 'REPLACE' && outline.key(at + 1) === 'OR') ||
        outline.has(at, 'DO', 'UPDATE')
        ? destroys(`This ${command} overwrites the rows of ${table()} that it conflicts with.`)
        : classifyInsert(outline, at);
    case 'MERGE':
      return outline.has(at, 'THEN', 'UPDATE') || outline.has(at, 'THEN', 'DELETE')
        ? destroys(`MERGE changes or removes rows of ${table()}.`)
        : writes(`MERGE adds rows to ${table()}.`);
    case 'TRUNCATE':
      return destroys(`TRUNCATE removes every row of ${table()}.`);
    case 'DROP':
      return classifyDrop(outline, at);
    case 'ALTER':
      return classifyAlter(outline, at);
    case 'CREATE':
      return outline.key(at + 1) === 'OR' && outline.key(outline.skip(at + 1, 'OR REPLACE TEMP TEMPORARY')) === 'TABLE'
        ? destroys(
            `CREATE OR REPLACE discards the rows of ${tableAt(outline, outline.find(at, 'TABLE'))}, if it exists.`,
          )
        : writes('CREATE changes the schema.');
    case 'COPY':
      if (outline.has(at, 'PROGRAM')) return opaque('This COPY runs a program on the server.');
      return outline.has(at, 'TO') && !outline.has(at, 'TO', 'STDOUT') && !outline.has(at, 'FROM', 'DATABASE')
        ? destroys('COPY overwrites the file that it writes to, if that exists.')
        : writes('COPY moves data into or out of the database.');
    case 'EXPORT':
      return destroys('EXPORT overwrites any files of the same names in its folder.');
    case 'REFRESH':
      return outline.has(at, 'NO', 'DATA')
        ? destroys('WITH NO DATA empties the materialised view.')
        : writes('REFRESH is not a read.');
    case 'PRAGMA':
      if (pragmaOnlyReads(outline, at)) return reads;
      return outline.tokens.some((token) => foldCase(unquote(token)) === 'writable_schema')
        ? opaque('writable_schema lets later statements corrupt the database.')
        : writes('This PRAGMA can change the database or the session.');
    case 'DO':
    case 'CALL':
    case 'EXECUTE': {
      const reason = `${command} runs code that Candor cannot see into, which may change or remove data.`;
      // DuckDB has no procedures: its CALL is a table function.
      return command === 'CALL' && outline.dialect === 'duckdb' ? unreadable(reason) : opaque(reason);
    }
  }
  if (sessionCommands.has(command)) return writes(`${command} changes the session or its transaction.`);
  if (writingCommands.has(command)) return writes(`${command} is not a read.`);
  const word = outline.tokens[at]?.text.slice(0, 40);
  return unreadable(
    word ? `Candor does not know a statement that begins with ${word}.` : 'The statement is incomplete.',
  );
}

/** SQLite's full-text tables take commands as values for a column that has the table's own name. */
function classifyInsert(outline: Outline, at: number): Classification {
  const table = tableAt(outline, at + 1);
  const { parts, next } = outline.dottedName(outline.find(at, 'INTO') + 1);
  const [name, column, value] = [parts.at(-1), outline.tokens[next + 1], outline.tokens[outline.after(next) + 2]].map(
    (token) => token && foldCase(unquote(token)),
  );
  return outline.dialect === 'sqlite' && name === column && value?.startsWith('delete')
    ? destroys(`This INSERT is a command that removes entries from the full-text index ${table}.`)
    : writes(`INSERT adds rows to ${table}.`);
}

function classifyDrop(outline: Outline, at: number): Classification {
  const nameAt = outline.skip(at + 1, 'MATERIALIZED FOREIGN TEMPORARY PERSISTENT') + 1;
  const kind = outline.key(nameAt - 1).toLowerCase();
  const what =
    kind === 'owned' ? 'all that a role owns' : `the ${kind} ${tableAt(outline, outline.skip(nameAt, 'CONCURRENTLY'))}`;
  return destroys(`DROP removes ${what}${outline.has(at, 'CASCADE') ? ', and all that depends on it' : ''}.`);
}

function classifyAlter(outline: Outline, at: number): Classification {
  for (let i = at + 2; i < outline.tokens.length; i = outline.after(i)) {
    const keyword = outline.keyword(i);
    if (keyword === 'DROP' && !['DEFAULT', 'NOT'].includes(outline.key(i + 1))) {
      return destroys('This ALTER drops a column, a constraint or another part of the schema.');
    }
    if (keyword === 'ALTER' && outline.key(outline.skip(outline.skip(i + 1, 'COLUMN') + 1, 'SET DATA')) === 'TYPE') {
      return destroys("This ALTER changes a column's type, which can round or cut its values.");
    }
  }
  return writes('ALTER changes the schema.');
}

/** What a query can do besides read: SELECT INTO, row locks, and functions that act. */
function sideEffects(outline: Outline): Classification[] {
  const findings: Classification[] = [];
  const postgres = outline.dialect === 'postgres';
  for (const [at, token] of outline.tokens.entries()) {
    if (!isName(token)) continue;
    const keyword = outline.keyword(at);
    if (postgres && keyword === 'INTO' && !['INSERT', 'MERGE'].includes(outline.key(at - 1))) {
      findings.push(writes(selectInto));
    } else if (
      postgres &&
      keyword === 'FOR' &&
      ['UPDATE', 'SHARE'].includes(outline.key(outline.skip(at + 1, 'NO KEY')))
    ) {
      findings.push({ effect: 'reads', violation: 'This SELECT locks the rows that it reads.' });
    } else if (outline.dialect === 'sqlite' && /^.?pragma_optimize.?$/i.test(token.text)) {
      findings.push(writes('pragma_optimize can write statistics.'));
    } else if (outline.key(at + 1) === '(' && !['INTO', 'TABLE', 'AS', 'WITH'].includes(outline.key(at - 1))) {
      const name = foldCase(unquote(token));
      if (destructiveFunctions.has(name)) findings.push(destroys(`${name}() makes a change that may not be undone.`));
      else if (actingFunctions.has(name)) findings.push(writes(`${name}() does more than read.`));
    }
  }
  return findings;
}

/** An explained statement runs only under ANALYZE, but SQLite applies a PRAGMA as it prepares it. */
function isOnlyPlanned(outline: Outline): boolean {
  const { explained, tokens } = outline;
  const analyzes = tokens
    .slice(0, explained)
    .some((token, at) => /analy[sz]e|&/i.test(token.text) && !/^(?:false|off|0)$/i.test(tokens[at + 1]?.text ?? ''));
  return explained > 0 && !analyzes && outline.key(explained) !== 'PRAGMA';
}

function classifyStatement(statement: string, dialect: SqlDialect): Classification {
  const outline = new Outline(statement, dialect);
  const first = outline.explained;
  const created = outline.key(outline.skip(first + 1, 'OR REPLACE GLOBAL LOCAL TEMP TEMPORARY UNLOGGED'));
  const onlyDefines = outline.key(first) === 'PREPARE' || (outline.key(first) === 'CREATE' && created !== 'TABLE');
  const findings = onlyDefines
    ? [classifyCommand(outline, first)]
    : outline
        .commands()
        .map((at) => classifyCommand(outline, at))
        .concat(sideEffects(outline));
  if (outline.unterminated) findings.push(unreadable('A quote or comment is never closed.'));
  const found = combine(findings);
  if (!found.violation || found.effect === 'unknown' || !isOnlyPlanned(outline)) return found;
  return { effect: 'reads', violation: 'This EXPLAIN runs nothing, but what it explains is not a plain read.' };
}

/** What a text says it does. With no `violation`, it is one plain read as far as its words can show. */
export function classifySql(text: string, dialect: SqlDialect): Classification {
  const findings = splitSql(text, dialect).map((statement) => classifyStatement(statement.text, dialect));
  if (text.includes('\0'))
    findings.push(unreadable('The text holds a NUL character, where an engine may stop reading.'));
  if (findings.length <= 1) return findings[0] ?? unreadable('There is no statement.');
  return combine([...findings, { effect: 'reads', violation: 'The text holds more than one statement.' }]);
}

/** Whether the sidebar and completions may be stale after this statement. */
export function changesSchema(statement: string, dialect: SqlDialect): boolean {
  const key = leadingWord(statement, dialect);
  if (schemaCommands.has(key)) return true;
  if (dialect !== 'postgres' || key === 'INSERT' || !/\binto\b/i.test(statement)) return false;
  return sideEffects(new Outline(statement, dialect)).some(({ violation }) => violation === selectInto);
}
