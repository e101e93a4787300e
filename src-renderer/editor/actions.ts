import { create } from 'zustand';
import type { StatementSpan } from '#shared/verdict.ts';
import type { StatementTarget } from '../app/feature.ts';
import { connectionById } from '../connections/store.ts';
import { activeTab, openQuery } from '../tabs/store.ts';

/** The editor on screen, as the rest of the window sees it without loading Monaco. */
export interface EditorHandle {
  tabId: string;
  text(): string;
  /** The selected text. */
  selection(): string;
  /** The selection, or else the statement at the cursor. */
  statement(): StatementSpan | undefined;
  /** Adds a statement after the others as one undoable edit, and puts the cursor in it. */
  append(statement: string): void;
  /** Types text at the cursor. */
  insert(text: string): void;
  /** One undoable edit. */
  replace(span: StatementSpan): void;
  /** Moves the cursor to an offset into the text, and takes the focus. */
  reveal(offset: number): void;
  /** Takes the focus, and puts away any suggestions. */
  focus(): void;
}

export const useEditor = create<{ editor?: EditorHandle }>(() => ({}));

export function activeEditor(): EditorHandle | undefined {
  const { editor } = useEditor.getState();
  return editor?.tabId === activeTab()?.id ? editor : undefined;
}

/** Calls `act` once the tab's editor is on screen. */
function withEditor(tabId: string, act: (editor: EditorHandle) => void) {
  const { editor } = useEditor.getState();
  if (editor?.tabId === tabId) return act(editor);
  const unsubscribe = useEditor.subscribe(() => {
    unsubscribe();
    queueMicrotask(() => withEditor(tabId, act));
  });
}

/** Adds a statement to the active query tab if that is on this connection, or else to a new one. It runs nothing. */
export function applyToEditor(text: string, connectionId: string): void {
  const tab = activeTab();
  const tabId = tab?.kind === 'query' && tab.connectionId === connectionId ? tab.id : openQuery({ connectionId });
  withEditor(tabId, (editor) => editor.append(text));
}

/** What Run would run now. */
export function currentStatement(): StatementTarget | undefined {
  const tab = activeTab();
  const connection = connectionById(tab?.connectionId);
  const statement = activeEditor()?.statement();
  return tab && connection && statement && { ...statement, tabId: tab.id, connection };
}
