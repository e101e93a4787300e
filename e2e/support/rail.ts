import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { scratchDir } from '../../test/support/run.ts';
import type { Studio } from './studio.ts';

/** What a person does in the agent rail. */
export function railOf({ page }: Studio) {
  const pane = page.getByRole('complementary', { name: 'Agent' });
  const question = pane.getByRole('textbox', { name: 'Question' });
  const button = (name: string | RegExp) => pane.getByRole('button', { name }).last();
  return {
    pane,
    question,
    button,
    lastRun: pane.getByRole('article').last(),
    async ask(mode: 'Plan' | 'Auto', text: string) {
      await pane.getByRole('radio', { name: mode }).click();
      await question.fill(text);
      await question.press('Enter');
      await expect(pane.getByRole('article').last()).toHaveAccessibleName(text);
    },
  };
}

/** Answers the save dialog that `act` opens, and gives the text that was written. */
export async function savedText({ app }: Studio, act: () => Promise<void>) {
  const filePath = join(scratchDir(), 'saved');
  await app.evaluate(({ dialog }, path) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath: path });
  }, filePath);
  await act();
  const read = () => readFile(filePath, 'utf8').catch(() => '');
  await expect.poll(read).not.toBe('');
  return read();
}
