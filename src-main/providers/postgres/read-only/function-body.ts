import { parsePlPgSQLSync } from 'libpg-query';
import { wordSet } from '#shared/sql/tokens.ts';
import { parseStatements, walk } from '../syntax.ts';

/** The rest run SQL that is made at run time, or end the transaction. */
const plainSteps = wordSet(`
  block assign if case loop while fori fors forc foreach_a exit return return_next return_query raise assert execsql
  perform getdiag open fetch close`);

interface Expression {
  query: string;
  /** 0 is a statement, 2 an expression, and above that an assignment. */
  parseMode?: number;
}

function asStatement({ query, parseMode = 0 }: Expression): string {
  return parseMode === 0 ? query : `SELECT ${parseMode > 2 ? query.replace(':=', ',') : query}`;
}

/** A variable's type as a cast. `t.c%TYPE` and `t%ROWTYPE` are covered by the row type of `t`. */
function asCast(typeName: string): string {
  const named = typeName.replace(/\s*%\s*rowtype/i, '').replace(/(^|\.)[^.]*%\s*type.*$/i, '');
  return named && `SELECT NULL::${named}`;
}

function plpgsqlStatements(definition: string): string[] {
  const statements: string[] = [];
  walk(parsePlPgSQLSync(definition), {
    other(field, value) {
      const step = /^PLpgSQL_stmt_(\w+)/.exec(field)?.[1];
      if (field === 'dynquery' || step?.startsWith('dyn')) throw new Error('it builds SQL at run time');
      if (step && !plainSteps.has(step)) throw new Error(`it uses ${step.toUpperCase()}`);
      if ('condname' in value && /^(query_canceled|operator_intervention|57\w+)$/.test(String(value.condname))) {
        throw new Error('it catches cancellation');
      }
      if (field === 'PLpgSQL_expr') statements.push(asStatement(value as Expression));
      if ('typname' in value) statements.push(asCast(String(value.typname)));
    },
  });
  return statements;
}

/** The syntax of all that a call can evaluate: defaults, casts to the declared types, and the body. */
export function functionTrees(language: string, definition: string, source: string): unknown[] {
  const [create] = parseStatements(definition);
  if (!create || !('CreateFunctionStmt' in create)) throw new Error('its definition is missing');
  const { parameters, returnType, sql_body } = create.CreateFunctionStmt;
  const statements = language === 'plpgsql' ? plpgsqlStatements(definition) : language === 'sql' ? [source] : [];
  return [{ parameters, returnType, sql_body }, ...statements.flatMap(parseStatements)];
}
