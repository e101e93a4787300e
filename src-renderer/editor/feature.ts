import {
  AlignLeft,
  ArrowLeftRight,
  FastForward,
  Play,
  Plus,
  Save,
  SquareCode,
  TextCursor,
  WandSparkles,
} from 'lucide-react';
import type { Tab } from '#shared/rpc/tabs.ts';
import type { Feature } from '../app/feature.ts';
import { connectionById } from '../connections/store.ts';
import { activeTab, openQuery } from '../tabs/store.ts';
import { activeEditor, type EditorHandle } from './actions.ts';
import { applyFix, firstFix } from './checks/store.ts';
import { QueryActions, QueryView } from './query-view.tsx';
import { chooseConnection, runSpan } from './run.ts';
import { openScript, saveScript } from './script-files.ts';

/** The part of a command that acts on the editor on screen. */
const inEditor = (run: (editor: EditorHandle, tab: Tab) => unknown) => ({
  enabled: () => activeEditor() !== undefined,
  run: () => run(activeEditor()!, activeTab()!),
});

function runAll(editor: EditorHandle, tab: Tab) {
  const text = editor.text();
  return runSpan(tab, { start: 0, end: text.length, text });
}

async function format(tab: Tab) {
  const { formatText } = await import('./format.ts');
  const editor = activeEditor();
  const span = editor?.tabId === tab.id && editor.statement();
  if (!span) return;
  editor.replace({
    ...span,
    text: formatText(span.text, connectionById(tab.connectionId)?.address.engine ?? 'postgres'),
  });
  editor.reveal(span.start);
}

export const feature: Feature = {
  tabViews: [{ kind: 'query', icon: SquareCode, View: QueryView, Actions: QueryActions }],
  commands: [
    { id: 'query.new', title: 'New query', icon: Plus, shortcut: 'Mod+T', menu: 'File', run: () => openQuery() },
    {
      id: 'query.save',
      title: 'Save as file…',
      icon: Save,
      shortcut: 'Mod+Shift+S',
      menu: 'File',
      ...inEditor((editor, tab) => saveScript(tab, editor.text())),
    },
    {
      id: 'query.run',
      title: 'Run statement or selection',
      icon: Play,
      shortcut: 'Mod+Enter',
      menu: 'Query',
      ...inEditor((editor, tab) => runSpan(tab, editor.statement())),
    },
    {
      id: 'query.runAll',
      title: 'Run script',
      icon: FastForward,
      shortcut: 'Mod+Shift+Enter',
      menu: 'Query',
      ...inEditor(runAll),
    },
    {
      id: 'query.format',
      title: 'Format statement or selection',
      icon: AlignLeft,
      shortcut: 'Mod+Shift+F',
      menu: 'Edit',
      ...inEditor((_, tab) => format(tab)),
    },
    {
      id: 'query.fix',
      title: 'Apply the suggested fix',
      icon: WandSparkles,
      shortcut: 'Alt+Enter',
      menu: 'Edit',
      enabled: () => firstFix() !== undefined,
      run: () => applyFix(),
    },
    {
      id: 'query.move',
      title: 'Change this tab’s connection…',
      icon: ArrowLeftRight,
      menu: 'Query',
      ...inEditor((_, tab) => chooseConnection(tab)),
    },
    {
      id: 'query.focus',
      title: 'Go to the editor',
      icon: TextCursor,
      shortcut: 'Mod+1',
      menu: 'View',
      ...inEditor((editor) => editor.focus()),
    },
  ],
  fileHandlers: [
    {
      extensions: ['sql'],
      open: async ({ file, path }) =>
        path ? openScript(path) : openQuery({ title: file.name, text: await file.text() }),
    },
  ],
};
