import type { StatementSpan } from '#shared/verdict.ts';
import type { EditorHandle } from '../actions.ts';
import { terminatorFor } from '../append.ts';
import type { editor } from './api.ts';
import type { QueryDocument } from './document.ts';

export function createHandle(view: editor.ICodeEditor, document: QueryDocument): EditorHandle {
  const { model } = document;
  const selection = () => document.spanOf(view.getSelection()!);

  function replace({ text, ...span }: StatementSpan) {
    model.pushStackElement();
    model.pushEditOperations(view.getSelections(), [{ range: document.rangeOf(span), text }], () => null);
    model.pushStackElement();
  }

  function reveal(offset: number) {
    const position = model.getPositionAt(offset);
    view.setPosition(position);
    view.revealPositionInCenterIfOutsideViewport(position);
    view.focus();
  }

  return {
    tabId: document.tabId,
    text: () => model.getValue(),
    selection: () => model.getValueInRange(view.getSelection()!),
    statement() {
      const { start, end } = selection();
      return start === end ? document.statements.at(start) : { start, end, text: document.slice(start, end) };
    },
    append(statement) {
      const kept = model.getValue().trimEnd();
      const lead = kept && `${terminatorFor(kept, document.engine)}\n\n`.replaceAll('\n', model.getEOL());
      replace({ start: kept.length, end: document.length(), text: `${lead}${statement.trim()}\n` });
      view.revealLine(model.getLineCount());
      reveal(kept.length + lead.length);
    },
    insert(text) {
      replace({ ...selection(), text });
      reveal(selection().end);
    },
    replace,
    reveal,
    focus() {
      view.focus();
      view.trigger('candor', 'hideSuggestWidget', undefined);
    },
  };
}
