import { ClipboardPaste, Copy, Scissors } from 'lucide-react';
import { commandActions } from '../app/commands.ts';
import { actionsFor, contributions } from '../app/feature.ts';
import type { MenuEntry } from '../ui/index.ts';
import { activeEditor, currentStatement } from './actions.ts';

export function queryMenu(): MenuEntry[] {
  const statement = currentStatement();
  return [
    ...commandActions('query.run', 'query.runAll'),
    'separator',
    ...(statement ? actionsFor(contributions('statementActions'), statement) : []),
    'separator',
    ...commandActions('query.format', 'query.save', 'query.move'),
  ];
}

export function clipboardMenu(): MenuEntry[] {
  const editor = activeEditor();
  if (!editor) return [];
  const selected = editor.selection();
  const copy = () => navigator.clipboard.writeText(selected);
  return [
    { title: 'Cut', icon: Scissors, disabled: !selected, run: () => copy().then(() => editor.insert('')) },
    { title: 'Copy', icon: Copy, disabled: !selected, run: copy },
    { title: 'Paste', icon: ClipboardPaste, run: async () => editor.insert(await navigator.clipboard.readText()) },
  ];
}
