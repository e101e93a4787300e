import type { SqlDialect } from '../engine.ts';
import { CandorError } from '../errors.ts';
import { limits } from '../limits.ts';
import type { StatementSpan } from '../verdict.ts';
import { currentToken, type Token } from './tokens.ts';
import { Scanner } from './scanner.ts';

const definesBody =
  /^(?:EXPLAIN (?:QUERY PLAN )?)?CREATE (?:OR REPLACE |TEMP |TEMPORARY )?(?:TRIGGER|FUNCTION|PROCEDURE|RULE) $/;
const longestOpening = 6;

/** Follows a trigger, routine or rule, whose body holds semicolons of its own. */
class Body {
  readonly #dialect: SqlDialect;
  #previous = '';
  #depth = 0;
  #inBlock = false;

  constructor(dialect: SqlDialect) {
    this.#dialect = dialect;
  }

  get open(): boolean {
    return this.#inBlock || this.#depth > 0;
  }

  /** The END of a block stands where a statement would, which the END of a CASE never does. */
  take({ key }: Token): void {
    const previous = this.#previous;
    if (key === '(') this.#depth++;
    else if (key === ')') this.#depth--;
    else if (key === 'END' && (previous === ';' || previous === 'BEGIN ATOMIC')) this.#inBlock = false;
    this.#previous = previous === 'BEGIN' && key === 'ATOMIC' ? 'BEGIN ATOMIC' : key;
    const opener = this.#dialect === 'sqlite' ? 'BEGIN' : 'BEGIN ATOMIC';
    if (this.#previous === opener && this.#depth === 0) this.#inBlock = true;
  }
}

/** The statements of a script, without the semicolons and comments between them. Only a semicolon splits. */
export function splitSql(text: string, dialect: SqlDialect, most = Infinity): StatementSpan[] {
  const scanner = new Scanner(text, dialect);
  const statements: StatementSpan[] = [];
  let [start, end, count] = [0, 0, 0];
  let opening = '';
  let body: Body | undefined;

  function finish(): void {
    if (count > 0) statements.push({ start, end, text: text.slice(start, end) });
    [count, opening, body] = [0, '', undefined];
  }

  while (statements.length < most && scanner.next()) {
    // An unclosed comment is an error except on SQLite. Dropping it could cut the WHERE off a DELETE.
    if (scanner.kind === 'comment' && (!scanner.unterminated || dialect === 'sqlite')) continue;
    if (scanner.kind === 'symbol' && text[scanner.start] === ';' && !body?.open) {
      finish();
      continue;
    }
    if (count++ === 0) start = scanner.start;
    end = scanner.end;
    if (body) body.take(currentToken(scanner));
    else if (count === 1 || (count <= longestOpening && /^(?:CREATE|EXPLAIN) /.test(opening))) {
      opening += `${currentToken(scanner).key} `;
      if (count > 1 && definesBody.test(opening)) body = new Body(dialect);
    }
  }
  finish();
  return statements;
}

/** Engines parse by recursion, and some crash when it runs too deep. */
export function checkNesting(statement: string, dialect: SqlDialect): void {
  if (statement.length <= limits.nesting) return;
  const scanner = new Scanner(statement, dialect);
  for (let depth = 0; scanner.next();) {
    if (scanner.kind !== 'symbol') continue;
    const symbol = statement[scanner.start];
    if (symbol === ')' || symbol === ']' || symbol === '}') depth = Math.max(depth - 1, 0);
    else if ((symbol === '(' || symbol === '[' || symbol === '{') && ++depth > limits.nesting) {
      throw new CandorError('limit_exceeded', `The statement nests more than ${limits.nesting} levels deep.`, {
        hint: 'Flatten it, for example with a WITH clause or an IN list.',
      });
    }
  }
}
