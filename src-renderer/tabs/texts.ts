import { api } from '../api.ts';
import { attempt } from '../ui/index.ts';

/** Unsaved typing is never older than this, however long the person keeps typing. */
const SAVE_WITHIN_MS = 300;
/** Saving copies the whole text, so a huge script waits longer. */
const CHARACTERS_PER_EXTRA_MS = 2000;
const RETRY_MS = 1000;

/** The text of tabs that were opened with one, until the editor takes it. */
const initialTexts = new Map<string, string | Promise<string>>();
const unsaved = new Map<string, () => string>();
const latestSaves = new Map<string, symbol>();
let timer: number | undefined;

export function setInitialText(id: string, text: string): void {
  initialTexts.set(id, text);
}

/** Asks for a stored text before the editor does. A failure is reported when it is taken. */
export function prefetchText(id: string): void {
  if (initialTexts.has(id)) return;
  const text = api.tabs.text({ id });
  text.catch(() => {});
  initialTexts.set(id, text);
}

export async function takeText(id: string): Promise<string> {
  const initial = initialTexts.get(id);
  initialTexts.delete(id);
  return initial ?? api.tabs.text({ id });
}

/** Text that cannot be saved, as on a full disk, is tried again until it can. */
async function save(id: string, text: string): Promise<void> {
  const turn = Symbol();
  latestSaves.set(id, turn);
  try {
    await api.tabs.saveText({ id, text });
  } catch (error) {
    if (latestSaves.get(id) === turn && !unsaved.has(id)) unsaved.set(id, () => text);
    timer ??= window.setTimeout(() => void saveTexts().catch(() => {}), RETRY_MS);
    throw error;
  }
}

export async function saveTexts(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  const saves = [...unsaved].map(([id, read]) => save(id, read()));
  unsaved.clear();
  await Promise.all(saves);
}

export function textChanged(id: string, length: number, read: () => string): void {
  unsaved.set(id, read);
  timer ??= window.setTimeout(() => attempt(saveTexts), SAVE_WITHIN_MS + length / CHARACTERS_PER_EXTRA_MS);
}

for (const leaving of ['blur', 'beforeunload']) window.addEventListener(leaving, () => attempt(saveTexts));
