import type { AgentEvent } from '#shared/agent-events.ts';
import type { ConversationSummary } from '#shared/rpc/agent.ts';
import { withoutSecrets } from '#shared/statements.ts';
import { isRunning } from '../util/is-running.ts';
import type { StoreDatabase } from './database.ts';

type Started = Extract<AgentEvent, { type: 'run-started' }>;
type Streamed = Extract<AgentEvent, { type: 'text-streamed' }>;

const interrupted: AgentEvent = {
  type: 'run-finished',
  reason: 'interrupted',
  answered: false,
  message: 'Candor closed before this run ended.',
};

/** A password that the model made up becomes a real one when its draft is run. */
function masked(this: { role?: string }, key: string, value: unknown): unknown {
  const byModel = ['statement', 'text', 'explanation'].includes(key) || this.role === 'assistant';
  return byModel && typeof value === 'string' ? withoutSecrets(value) : value;
}

/** The agent's runs, each as the events that replay it. */
export class Runs {
  readonly #db: StoreDatabase;
  /** This process's unfinished runs, each with the text that is streaming. A turn's text is stored as one event. */
  readonly #live = new Map<string, Streamed | undefined>();

  constructor(db: StoreDatabase) {
    this.#db = db;
  }

  begin(connectionId: string, { runId, conversationId, mode, question }: Started): void {
    this.#db
      .prepare('INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?)')
      .run(runId, conversationId, connectionId, mode, question, new Date().toISOString(), process.pid);
    this.#live.set(runId, undefined);
  }

  append(runId: string, event: AgentEvent): void {
    const streamed = this.#live.get(runId);
    if (event.type === 'text-streamed') {
      this.#live.set(runId, { ...event, text: (streamed?.text ?? '') + event.text });
      return;
    }
    if (event.type === 'run-finished') this.#live.delete(runId);
    else this.#live.set(runId, undefined);
    // A run that was removed while under way stays removed.
    const insert = this.#db.prepare('INSERT INTO run_events (run_id, event) SELECT id, ? FROM runs WHERE id = ?');
    for (const each of streamed ? [streamed, event] : [event]) insert.run(JSON.stringify(each, masked), runId);
  }

  discard(runId: string): void {
    this.#db.prepare('DELETE FROM runs WHERE id = ?').run(runId);
  }

  /** Newest first. */
  conversations(connectionId: string): ConversationSummary[] {
    return this.#db
      .prepare<[string], ConversationSummary>(
        `SELECT conversation_id AS id, connection_id AS connectionId, title, mode, started_at AS updatedAt
         FROM runs JOIN (
           SELECT max(rowid) AS latest,
             (SELECT question FROM runs WHERE conversation_id = each.conversation_id ORDER BY rowid LIMIT 1) AS title
           FROM runs AS each WHERE connection_id = ? GROUP BY conversation_id
         ) ON runs.rowid = latest ORDER BY latest DESC`,
      )
      .all(connectionId);
  }

  connectionOf(conversationId: string): string | undefined {
    const sql = 'SELECT connection_id FROM runs WHERE conversation_id = ?';
    return this.#db.prepare<[string], string>(sql).pluck().get(conversationId);
  }

  /** The events of each run, oldest first. A run whose process ended before it did is given that ending. */
  conversation(id: string): AgentEvent[][] {
    const runs = this.#db
      .prepare<[string], { id: string; process_id: number }>(
        'SELECT id, process_id FROM runs WHERE conversation_id = ? ORDER BY rowid',
      )
      .all(id);
    const stored = this.#db.prepare<[string], string>('SELECT event FROM run_events WHERE run_id = ? ORDER BY id');
    return runs.map((run) => {
      const events = stored
        .pluck()
        .all(run.id)
        .map((event) => JSON.parse(event) as AgentEvent);
      const underWay = run.process_id === process.pid ? this.#live.has(run.id) : isRunning(run.process_id);
      return underWay || events.at(-1)?.type === 'run-finished' ? events : [...events, interrupted];
    });
  }

  remove(conversationId: string): void {
    this.#db.prepare('DELETE FROM runs WHERE conversation_id = ?').run(conversationId);
  }

  removeAllOf(connectionId: string): void {
    this.#db.prepare('DELETE FROM runs WHERE connection_id = ?').run(connectionId);
  }
}
