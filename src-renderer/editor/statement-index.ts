import type { Engine } from '#shared/engine.ts';
import { splitStatements } from '#shared/statements.ts';
import type { StatementSpan } from '#shared/verdict.ts';

export interface TextSource {
  length(): number;
  slice(start: number, end: number): string;
}

const FIRST_REACH = 2048;

/** Finds the statement at an offset by splitting only the text around it, so typing costs the same in any script. */
export class StatementIndex {
  readonly engine: Engine;
  readonly #text: TextSource;
  /** Where the statements of some beginning of the text start. Splitting can resume at any of them. */
  readonly #starts: number[] = [];

  constructor(text: TextSource, engine: Engine) {
    this.#text = text;
    this.engine = engine;
  }

  /** Where a statement starts can depend on its first characters, so the last start before the change goes too. */
  changedAt(offset: number): void {
    this.#starts.length = Math.max(
      0,
      this.#starts.findLastIndex((start) => start <= offset),
    );
  }

  /** The statement that holds the offset. Between two, the earlier one, unless the line leads into the later. */
  at(offset: number): StatementSpan | undefined {
    const { before, after } = this.around(offset);
    if (!before || !after || offset <= before.end) return before ?? after;
    const lines = this.#text.slice(before.end, offset).split('\n');
    const [rest = '', ...below] = this.#text.slice(offset, after.start).split('\n');
    const leadsOn = below.length === 0 || `${lines.at(-1)}${rest}`.trim() !== '';
    return lines.length > 1 && leadsOn ? after : before;
  }

  /** The last statement that starts at or before the offset, and the next. */
  around(offset: number): { before?: StatementSpan; after?: StatementSpan } {
    const known = this.#starts.findLastIndex((start) => start <= offset);
    const from = this.#starts[known] ?? 0;
    for (let reach = FIRST_REACH; ; reach *= 4) {
      const to = Math.min(offset + reach, this.#text.length());
      const found = splitStatements(this.#text.slice(from, to), this.engine);
      const last = found.findLastIndex(({ start }) => from + start <= offset);
      // The cut may have ended the last statement early, and hidden that it belongs to the one before.
      if (to < this.#text.length() && found.length < last + 4) continue;

      for (let index = 0; index <= last; index++) this.#starts[Math.max(known, 0) + index] = from + found[index]!.start;
      const placed = (span?: StatementSpan) => span && { ...span, start: from + span.start, end: from + span.end };
      return { before: placed(found[last]), after: placed(found[last + 1]) };
    }
  }
}
