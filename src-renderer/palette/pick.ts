import type { MenuAction } from '../ui/index.ts';

export interface ChoiceGroup {
  title: string;
  choices: MenuAction[];
  /** How many are listed before anything is typed. */
  preview?: number;
}

/** Lets the person search the choices, and runs the one they take. */
export async function pick(prompt: string, groups: ChoiceGroup[]): Promise<void> {
  const { showPicker } = await import('./picker.tsx');
  await showPicker(prompt, groups);
}
