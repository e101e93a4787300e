import type { RunBudget, RunSpending } from '#shared/agent-events.ts';
import { CandorError } from '#shared/errors.ts';
import type { Budget } from '../../providers/provider.ts';

/** The share of a run's time that is kept for the report. */
const reportShare = 0.2;

/** Counts what a run spends, and says when it must turn to its report. */
export class Meter {
  readonly #budget: RunBudget;
  readonly #onChange: (spent: RunSpending) => void;
  readonly #began = performance.now();
  readonly #spent = { statements: 0, turns: 0, databaseMs: 0, tokens: 0 };
  #lastTurnTokens = 0;

  constructor(budget: RunBudget, onChange: (spent: RunSpending) => void) {
    this.#budget = budget;
    this.#onChange = onChange;
  }

  get spent(): RunSpending {
    return { ...this.#spent, runMs: Math.round(performance.now() - this.#began) };
  }

  /** The budget that allows no further request to the model. */
  get exhausted(): string | undefined {
    const { turns, tokens } = this.#budget;
    if (this.#spent.turns >= turns) return `${turns} turns`;
    return this.#spent.tokens >= tokens ? `${tokens.toLocaleString('en')} tokens` : undefined;
  }

  /** The budget of which only the report's share is left. */
  get nearlyExhausted(): string | undefined {
    const { turns, tokens, runMs } = this.#budget;
    const { spent } = this;
    const reportTurns = turns > 4 ? 2 : 1;
    if (spent.turns + reportTurns >= turns) return `${turns} turns`;
    if (spent.tokens + (reportTurns + 1) * this.#lastTurnTokens > tokens)
      return `${tokens.toLocaleString('en')} tokens`;
    return spent.runMs >= runMs * (1 - reportShare) ? `${runMs / 1000} s` : this.#databaseExhausted;
  }

  get #databaseExhausted(): string | undefined {
    const { statements, databaseMs } = this.#budget;
    if (this.#spent.statements >= statements) return `${statements} statements`;
    return this.#spent.databaseMs >= databaseMs ? `${databaseMs / 1000} s of database time` : undefined;
  }

  turn(tokens: number): void {
    this.#spent.turns++;
    this.#spent.tokens += tokens;
    this.#lastTurnTokens = tokens || this.#lastTurnTokens;
    this.#onChange(this.spent);
  }

  /** Runs one statement within what is left. It counts whether it succeeds or not. */
  async statement<T>(run: (budget: Budget) => Promise<T>): Promise<T> {
    const exhausted = this.#databaseExhausted;
    if (exhausted) throw new CandorError('limit_exceeded', `The run has used its ${exhausted}.`);
    const { statementMs, databaseMs, rowsPerRead, bytesPerRead } = this.#budget;
    const timeoutMs = Math.min(statementMs, databaseMs - this.#spent.databaseMs);
    const began = performance.now();
    this.#spent.statements++;
    try {
      return await run({ timeoutMs, maxRows: rowsPerRead, maxBytes: bytesPerRead });
    } finally {
      this.#spent.databaseMs += Math.ceil(performance.now() - began);
      this.#onChange(this.spent);
    }
  }
}
