import fuzzysort from 'fuzzysort';
import { engines } from '#shared/engine.ts';
import { inventoryOf } from '../../connections/store.ts';
import { completeEnvelope } from '../completion/envelope.ts';
import { completeSql } from '../completion/sql.ts';
import type { Suggestion } from '../completion/suggestion.ts';
import { KeyCode, languages, type Position, type editor } from './api.ts';
import { documentOf } from './document.ts';

/** Monaco is slow over thousands of items, so it gets the best of them and asks again after each key. */
const OFFERED = 150;
const LONGEST_STATEMENT = 200_000;

const { CompletionItemKind: Kind } = languages;
const kinds: Record<Suggestion['kind'], languages.CompletionItemKind> = {
  join: Kind.Reference,
  column: Kind.Field,
  alias: Kind.Variable,
  table: Kind.Struct,
  schema: Kind.Module,
  keyword: Kind.Keyword,
  function: Kind.Function,
  template: Kind.Snippet,
};

const asTemplate = {
  insertTextRules: languages.CompletionItemInsertTextRule.InsertAsSnippet,
  command: { id: 'editor.action.triggerSuggest', title: 'Suggest' },
};

/** The last suggestions, if nothing else could stand in their place. */
let closedChoices: Suggestion[] = [];

function provideCompletionItems(model: editor.ITextModel, position: Position): languages.CompletionList | undefined {
  const document = documentOf(model);
  if (!document) return undefined;
  const { engine, connection, statements } = document;
  const offset = model.getOffsetAt(position);
  const { before } = statements.around(offset);
  const from = before?.start ?? 0;
  const to = Math.max(offset, before?.end ?? 0);
  if (to - from > LONGEST_STATEMENT) return undefined;

  const request = { text: document.slice(from, to), offset: offset - from, inventory: inventoryOf(connection?.id) };
  const completion = engine === 'mongodb' ? completeEnvelope(request) : completeSql(request, engine);
  if (!completion) return undefined;
  const { start, end, suggestions } = completion;
  closedChoices = completion.isClosed ? suggestions : [];
  const typed = request.text.slice(start, request.offset);
  const quote = /^["`]/.exec(typed)?.[0] ?? '';
  const wanted = typed.slice(quote.length);
  const isCut = suggestions.length > OFFERED;
  const kept = new Set(
    isCut && wanted
      ? fuzzysort.go(wanted, suggestions, { key: 'label', limit: OFFERED, threshold: 0 }).map(({ obj }) => obj)
      : suggestions.slice(0, OFFERED),
  );
  const range = document.rangeOf({ start: from + start, end: from + end });
  return {
    incomplete: isCut,
    suggestions: suggestions
      .filter((suggestion) => kept.has(suggestion))
      .map(({ label, insert = label, kind, detail }, index) => ({
        // The space keeps the two apart for a screen reader.
        label: { label, description: detail && ` ${detail}` },
        kind: kinds[kind],
        range,
        insertText: insert,
        ...(kind === 'template' && asTemplate),
        filterText: quote + label,
        sortText: String(index).padStart(3, '0'),
      })),
  };
}

export function registerCompletion(): void {
  for (const engine of engines) {
    const triggerCharacters = engine === 'mongodb' ? ['"', '$'] : ['.'];
    languages.registerCompletionItemProvider(engine, { triggerCharacters, provideCompletionItems });
  }
}

/** Enter after an alias or a value is a new line. It takes a suggestion only where the person can have meant one. */
export function guardEnter(view: editor.ICodeEditor): void {
  let hasBrowsed = false;

  function isPartOfName(): boolean {
    const typed = view.getModel()?.getWordUntilPosition(view.getPosition()!).word.toLowerCase();
    return closedChoices.length > 0 && closedChoices.every(({ label }) => label.toLowerCase() !== typed);
  }

  view.onKeyDown(({ keyCode }) => {
    if (keyCode === KeyCode.Enter)
      view.updateOptions({ acceptSuggestionOnEnter: hasBrowsed || isPartOfName() ? 'on' : 'off' });
    hasBrowsed = keyCode === KeyCode.UpArrow || keyCode === KeyCode.DownArrow;
  });
}
