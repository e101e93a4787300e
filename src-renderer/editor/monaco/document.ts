import type { Engine } from '#shared/engine.ts';
import type { Span } from '#shared/verdict.ts';
import { connectionById } from '../../connections/store.ts';
import { tabById, useTabs } from '../../tabs/store.ts';
import { takeText, textChanged } from '../../tabs/texts.ts';
import { StatementIndex, type TextSource } from '../statement-index.ts';
import { editor, Range } from './api.ts';

/** One tab's text, with its undo history and cursor. It lasts until the tab closes. */
export class QueryDocument implements TextSource {
  readonly tabId: string;
  readonly model: editor.ITextModel;
  viewState: editor.ICodeEditorViewState | null = null;
  #statements?: StatementIndex;

  constructor(tabId: string, text: string) {
    this.tabId = tabId;
    this.model = editor.createModel(text, this.engine);
    this.model.updateOptions({
      tabSize: 2,
      insertSpaces: true,
      bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
    });
    this.model.onDidChangeContent(({ changes }) => {
      for (const { rangeOffset } of changes) this.#statements?.changedAt(rangeOffset);
      textChanged(tabId, this.length(), () => this.model.getValue());
    });
  }

  get connection() {
    return connectionById(tabById(this.tabId)?.connectionId);
  }

  /** PostgreSQL's rules stand in until the tab has a connection. */
  get engine(): Engine {
    return this.connection?.address.engine ?? 'postgres';
  }

  get statements(): StatementIndex {
    if (this.#statements?.engine !== this.engine) this.#statements = new StatementIndex(this, this.engine);
    return this.#statements;
  }

  length(): number {
    return this.model.getValueLength();
  }

  slice(start: number, end: number): string {
    return this.model.getValueInRange(this.rangeOf({ start, end }));
  }

  rangeOf({ start, end }: Span): Range {
    return Range.fromPositions(this.model.getPositionAt(start), this.model.getPositionAt(end));
  }

  spanOf(range: Range): Span {
    return {
      start: this.model.getOffsetAt(range.getStartPosition()),
      end: this.model.getOffsetAt(range.getEndPosition()),
    };
  }
}

const documents = new Map<string, QueryDocument>();

export const loadedDocument = (tabId: string) => documents.get(tabId);
export const documentOf = (model: editor.ITextModel | null) =>
  documents.values().find((found) => found.model === model);

export async function loadDocument(tabId: string): Promise<void> {
  const text = await takeText(tabId);
  if (tabById(tabId) && !documents.has(tabId)) documents.set(tabId, new QueryDocument(tabId, text));
}

useTabs.subscribe(() => {
  for (const [tabId, { model }] of documents) {
    if (tabById(tabId)) continue;
    documents.delete(tabId);
    model.dispose();
  }
});
