import { create } from 'zustand';
import { activeEditor } from '../actions.ts';
import type { Problem } from './problems.ts';

/** The objections to the statement at the cursor, with spans into the tab's text. Any edit empties it. */
export const useProblems = create<{ problems: Problem[] }>(() => ({ problems: [] }));

export const firstFix = () => useProblems.getState().problems.find(({ fix }) => fix)?.fix;

export function applyFix(fix = firstFix()): void {
  const editor = activeEditor();
  if (!fix || !editor) return;
  editor.replace(fix);
  editor.focus();
}
