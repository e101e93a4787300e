import { type TabRun, useResults } from '../../results/store.ts';
import { type Problem, spanAt } from '../checks/problems.ts';
import styles from '../editor.module.css';
import type { editor } from './api.ts';
import type { QueryDocument } from './document.ts';
import { underline } from './markers.ts';

/** Shades the statement that Run would run. A selection shows itself. */
export function highlightStatement(view: editor.ICodeEditor, document: QueryDocument): () => void {
  const marks = view.createDecorationsCollection();
  let frame = 0;

  function paint() {
    const selection = view.getSelection();
    const statement = selection?.isEmpty() && document.statements.at(document.spanOf(selection).start);
    if (!statement) return marks.clear();
    const range = document.rangeOf(statement);
    const { model } = document;
    const isWholeLine =
      model.getLineFirstNonWhitespaceColumn(range.startLineNumber) === range.startColumn &&
      model.getLineLastNonWhitespaceColumn(range.endLineNumber) <= range.endColumn + ';'.length;
    marks.set([
      { range, options: { isWholeLine, className: styles.statement, linesDecorationsClassName: styles.statementBar } },
    ]);
  }

  function schedule() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(paint);
  }

  const listeners = [view.onDidChangeCursorSelection(schedule), view.onDidChangeModelContent(schedule)];
  schedule();
  return () => {
    for (const listener of listeners) listener.dispose();
    cancelAnimationFrame(frame);
    marks.clear();
  };
}

/** Nothing if the text that ran is no longer where it was. */
function failureIn(document: QueryDocument, { failure, offset, text }: TabRun): Problem | undefined {
  if (!failure?.span || offset === undefined || document.slice(offset, offset + text.length) !== text) return undefined;
  const { error, span, position } = failure;
  if (error.code === 'cancelled') return undefined;
  if (position === undefined) return { ...span, severity: 'error', message: error.message };
  const { start, end } = spanAt(document.slice(span.start, span.end), position - span.start);
  return { start: span.start + start, end: span.start + end, severity: 'error', message: error.message };
}

/** Underlines where the tab's last run failed, until the next edit or run. */
export function markFailures(view: editor.ICodeEditor, document: QueryDocument): () => void {
  function mark(run: TabRun | undefined): Problem | undefined {
    const problem = run && failureIn(document, run);
    underline(document, 'run', problem ? [problem] : []);
    return problem;
  }

  const listener = view.onDidChangeModelContent(() => mark(undefined));
  const unsubscribe = useResults.subscribe(({ runs }, previous) => {
    const run = runs[document.tabId];
    if (run?.failure === previous.runs[document.tabId]?.failure) return;
    const problem = mark(run);
    if (problem) view.revealPositionInCenterIfOutsideViewport(document.model.getPositionAt(problem.start));
  });
  mark(useResults.getState().runs[document.tabId]);
  return () => {
    listener.dispose();
    unsubscribe();
  };
}
