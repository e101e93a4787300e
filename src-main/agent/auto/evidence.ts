import { CandorError } from '#shared/errors.ts';
import type { Cell, Table } from '#shared/result.ts';
import type { Budget } from '../../providers/provider.ts';
import type { Telling } from '../dialogue.ts';
import { fence } from '../fence.ts';
import { bytesPerToken, clip, estimateTokens } from '../tokens.ts';
import type { Meter } from './meter.ts';

export interface Evidence {
  id: string;
  statement: string;
  table: Table;
}

/** A run's statements: the numbered results of those that worked, and the errors of those that did not. */
export class Ledger {
  readonly #meter: Meter;
  readonly #results: Evidence[] = [];
  readonly #outcomes = new Map<string, string>();
  #shown = 0;

  constructor(meter: Meter) {
    this.#meter = meter;
  }

  /** The results that have been put to the model. A claim written before its result arrived rests on nothing. */
  get citable(): Evidence[] {
    return this.#results.slice(0, this.#shown);
  }

  markShown(): void {
    this.#shown = this.#results.length;
  }

  /** No statement runs twice, whether it worked or failed. */
  async read(statement: string, run: (budget: Budget) => Promise<Table>): Promise<Evidence> {
    const key = statement.match(/'[^']*'|"[^"]*"|--.*|[^\s;'"]+|['"]/g)?.join(' ') ?? '';
    const earlier = this.#outcomes.get(key);
    if (earlier) throw new CandorError('invalid_argument', `This statement is not run again: ${earlier}.`);
    const table = await this.#meter.statement((budget) => {
      this.#outcomes.set(key, 'it has already failed');
      return run(budget);
    });
    const evidence = { id: `r${this.#results.length + 1}`, statement, table };
    this.#results.push(evidence);
    this.#outcomes.set(key, `its result is ${evidence.id}`);
    return evidence;
  }
}

export function summarize({ rows, truncated }: Table): string {
  const count = `${rows.length.toLocaleString('en')} ${rows.length === 1 ? 'row' : 'rows'}`;
  return truncated ? `${count}, cut short by the limit on a read` : count;
}

/** A result as the model gets it: a JSON array a row, with every cut stated. */
export function tellResult({ id, table }: Evidence): Telling {
  return (tokens) => {
    const cellLength = Math.max(
      40,
      (tokens * bytesPerToken) / (table.columns.length + 1) / (table.rows.length > 1 ? 4 : 1),
    );
    const line = (cells: Cell[]) => JSON.stringify(cells.map((cell) => cell && clip(cell, cellLength)));
    const lines: string[] = [];
    let left = tokens;
    for (const cells of [table.columns.map((column) => column.name), ...table.rows]) {
      const text = line(cells);
      if ((left -= estimateTokens(text)) < 0) break;
      lines.push(text);
    }
    const shown = Math.max(lines.length - 1, 0);
    const heading = [
      `Result ${id}: ${summarize(table)}.`,
      table.truncated && 'More rows exist, so do not count or total these.',
      shown < table.rows.length && `Only ${shown} of them fit here.`,
    ];
    return [heading.filter(Boolean).join(' '), ...(lines.length > 0 ? [fence('result', lines.join('\n'))] : [])].join(
      '\n',
    );
  };
}
