import type { ColumnRef } from './connection.ts';
import type { ErrorInfo } from './errors.ts';
import type { Table } from './result.ts';
import type { Verdict } from './verdict.ts';

export type AgentMode = 'plan' | 'auto';

export interface RunBudget {
  statements: number;
  turns: number;
  databaseMs: number;
  statementMs: number;
  runMs: number;
  rowsPerRead: number;
  bytesPerRead: number;
  tokens: number;
}

export const defaultRunBudget: RunBudget = {
  statements: 30,
  turns: 36,
  databaseMs: 90_000,
  statementMs: 10_000,
  runMs: 450_000,
  rowsPerRead: 200,
  bytesPerRead: 256 * 1024,
  tokens: 500_000,
};

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

/** The statement that a question is about, and the error that it gave. */
export interface Subject {
  statement: string;
  error?: string;
}

export type RunSpending = Pick<RunBudget, 'statements' | 'turns' | 'databaseMs' | 'runMs' | 'tokens'>;

export interface Claim {
  text: string;
  /** Ids of this run's reads, such as `r1`. */
  evidence: string[];
  figures: { kind: 'matched' } | { kind: 'unmatched'; missing: string[] } | { kind: 'none' };
}

/** A table or chart of one read, shown with the answer. */
export type Exhibit =
  | { kind: 'table'; evidence: string; title?: string }
  | { kind: 'bar' | 'line' | 'scatter'; evidence: string; title?: string; x: string; y: string[] };

export type FinishReason =
  | 'drafted'
  | 'answered'
  | 'no-draft'
  | 'cannot-answer'
  | 'no-report'
  | 'budget-exhausted'
  | 'engine-unsupported'
  | 'tools-unsupported'
  | 'consent-required'
  | 'model-failed'
  | 'failed'
  | 'stopped'
  | 'interrupted';

/** The rail draws from these alone, and a stored run replays them. */
export type AgentEvent =
  | {
      type: 'run-started';
      runId: string;
      conversationId: string;
      mode: AgentMode;
      question: string;
      /** As the model gets it, with secrets masked. */
      about?: Subject;
      withheld?: ColumnRef[];
      model: string;
      endpoint: string;
      budget?: RunBudget;
    }
  | { type: 'context-captured'; tables: number; sent: number; sampled: boolean; truncated: boolean; leftOut?: string }
  | { type: 'context-failed'; error: ErrorInfo }
  /** Exactly what one turn added to the prompt. */
  | {
      type: 'prompt-sent';
      turn: number;
      messages: { role: string; content: string }[];
      /** `messages` is the whole prompt: on the first turn, and after an earlier part was shortened. */
      whole?: boolean;
      tools: string[];
      /** Those tools in full, unless the turn before sent the same. */
      definitions?: ToolDefinition[];
      /** The server was told to allow no reply but a tool call. */
      mustCall?: boolean;
    }
  | { type: 'text-streamed'; turn: number; text: string }
  /** The turn before this failed, and its text is void. The retry is a new turn. */
  | { type: 'model-retried'; why: string; waitMs: number }
  | { type: 'plan-repair-requested'; attempt: number; statement: string; objection: string }
  | { type: 'plan-statement-drafted'; statement: string; verdict: Verdict; explanation: string }
  | { type: 'tool-invoked'; callId: string; tool: string; summary: string; statement?: string }
  | {
      type: 'tool-completed';
      callId: string;
      elapsedMs: number;
      summary: string;
      evidence?: { id: string; statement: string; table: Table };
    }
  | { type: 'tool-refused'; callId: string; error: ErrorInfo }
  | { type: 'tool-failed'; callId: string; error: ErrorInfo }
  | { type: 'budget-spent'; spent: RunSpending }
  /** `proposals` are statements for the person to apply, such as an index. They were never run. */
  | {
      type: 'report-composed';
      claims: Claim[];
      exhibits: Exhibit[];
      proposals: { statement: string; why: string; verdict: Verdict }[];
    }
  | { type: 'run-finished'; reason: FinishReason; answered: boolean; message?: string; error?: ErrorInfo };
