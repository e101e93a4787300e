import type { Connection } from '#shared/connection.ts';
import type { Span, StatementSpan } from '#shared/verdict.ts';
import { api } from '../../api.ts';
import { preference } from '../../app/store.ts';
import { inventoryOf, useConnections } from '../../connections/store.ts';
import { envelopeProblems, type Problem, verdictProblems } from '../checks/problems.ts';
import { creates, wouldMislead } from '../checks/session.ts';
import { useProblems } from '../checks/store.ts';
import type { editor } from './api.ts';
import type { QueryDocument } from './document.ts';
import { underline } from './markers.ts';

const PAUSE_MS = 500;
const LONGEST_STATEMENT = 100_000;

async function check(statement: string, { id, address }: Connection, signal: AbortSignal): Promise<Problem[]> {
  const malformed = address.engine === 'mongodb' ? await envelopeProblems(statement) : [];
  // With no inventory the connection is not open, and typing must not open it.
  if (malformed.length > 0 || !inventoryOf(id)) return malformed;
  const verdict = await api.editor.check({ connectionId: id, statement, typing: true }, { signal });
  return verdictProblems(verdict, statement, address.engine);
}

function placed(problem: Problem, statement: StatementSpan): Problem {
  const shifted = <S extends Span>(span: S) => ({
    ...span,
    start: statement.start + span.start,
    end: statement.start + span.end,
  });
  return { ...shifted(problem), fix: problem.fix && shifted(problem.fix) };
}

/** Checks the statement at the cursor whenever typing pauses, once for each text and inventory. */
export function checkWhileTyping(view: editor.ICodeEditor, document: QueryDocument): () => void {
  let timer: number | undefined;
  let last: { statement: StatementSpan; inventory: unknown; controller: AbortController } | undefined;

  function show(problems: Problem[]) {
    if (problems.length === 0 && useProblems.getState().problems.length === 0) return;
    useProblems.setState({ problems });
    underline(document, 'check', problems);
  }

  function forget() {
    last?.controller.abort();
    last = undefined;
    show([]);
  }

  async function look() {
    const { connection, model, tabId } = document;
    if (model.isDisposed()) return;
    const cursor = model.getOffsetAt(view.getPosition()!);
    const statement = document.statements.at(cursor);
    const inventory = inventoryOf(connection?.id);
    if (last && last.statement.start === statement?.start && last.inventory === inventory) return;
    forget();
    if (!connection || !statement || statement.text.length > LONGEST_STATEMENT || !preference('editor.checks', true))
      return;
    if (wouldMislead(tabId, statement.text)) return;

    const controller = new AbortController();
    last = { statement, inventory, controller };
    // A check that nobody asked for fails in silence, and then claims nothing.
    const found = await check(statement.text, connection, controller.signal).catch(() => []);
    if (controller.signal.aborted) return;
    const problems = found.map((problem) => placed(problem, statement));
    const isUnfinished = ({ end, fix, message }: Problem) =>
      !fix && cursor >= statement.end && (end >= statement.end || /end of input|incomplete input/.test(message));
    const isMadeAbove = ({ start, end }: Problem) =>
      creates(
        document.slice(Math.max(0, statement.start - LONGEST_STATEMENT), statement.start),
        document.slice(start, end),
      );
    show(problems.filter((problem) => !isUnfinished(problem) && !isMadeAbove(problem)));
  }

  function schedule() {
    clearTimeout(timer);
    timer = window.setTimeout(() => void look(), PAUSE_MS);
  }

  const listeners = [
    view.onDidChangeModelContent(forget),
    view.onDidChangeModelContent(schedule),
    view.onDidChangeCursorPosition(schedule),
  ];
  const unsubscribe = useConnections.subscribe(schedule);
  schedule();
  return () => {
    for (const listener of listeners) listener.dispose();
    unsubscribe();
    clearTimeout(timer);
    forget();
  };
}
