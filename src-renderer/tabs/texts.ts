import { api } from '../api.ts';
import { attempt } from '../ui/index.ts';

/** Unsaved typing is never older than this, however long the person keeps typing. */
const SAVE_WITHIN_MS = 300;
/** Saving copies the whole text, so a huge script waits longer. */
const CHARACTERS_PER_EXTRA_MS = 2000;

/** The text of tabs that were opened with one, until the editor takes it. */
const initialTexts = new Map<string, string>();
const unsaved = new Map<string, () => string>();
let timer: number | undefined;

export function setInitialText(id: string, text: string): void {
  initialTexts.set(id, text);
}

export async function takeText(id: string): Promise<string> {
  const initial = initialTexts.get(id);
  initialTexts.delete(id);
  return initial ?? api.tabs.text({ id });
}

export async function saveTexts(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  const saves = [...unsaved].map(([id, read]) => api.tabs.saveText({ id, text: read() }));
  unsaved.clear();
  await Promise.all(saves);
}

export function textChanged(id: string, length: number, read: () => string): void {
  unsaved.set(id, read);
  timer ??= window.setTimeout(() => attempt(saveTexts), SAVE_WITHIN_MS + length / CHARACTERS_PER_EXTRA_MS);
}

for (const leaving of ['blur', 'beforeunload']) window.addEventListener(leaving, () => attempt(saveTexts));
