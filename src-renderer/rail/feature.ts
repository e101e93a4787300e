import { ChartNoAxesColumn, EyeOff, Gauge, ListChecks, MessageSquareText, Quote, Sparkles, Wrench } from 'lucide-react';
import type { Connection } from '#shared/connection.ts';
import type { Feature } from '../app/feature.ts';
import { activeConnection, inventoryOf } from '../connections/store.ts';
import { currentStatement } from '../editor/actions.ts';
import { lazyView } from '../ui/index.ts';
import { mentionOf } from './mentions.ts';
import { checkStatement, focusComposer, hasModel, loadSettings, start, stop, threadOf } from './store.ts';

const mayRunAuto = ({ address }: Connection) => hasModel() && address.engine !== 'mongodb';

// Whether there is a model decides what the menus offer, also while the rail is hidden.
loadSettings();

export const feature: Feature = {
  rail: lazyView(async () => (await import('./rail.tsx')).Rail),
  tabViews: [
    { kind: 'evidence', icon: Quote, View: lazyView(async () => (await import('./evidence-tab.tsx')).EvidenceTab) },
  ],
  settings: [
    {
      id: 'agent',
      title: 'Agent',
      icon: Sparkles,
      order: 20,
      View: lazyView(async () => (await import('./settings.tsx')).AgentSettingsSection),
    },
  ],
  commands: [
    {
      id: 'agent.ask',
      title: 'Ask the agent',
      icon: Sparkles,
      shortcut: 'Mod+I',
      menu: 'Query',
      enabled: hasModel,
      run: focusComposer,
    },
    {
      id: 'agent.stop',
      title: 'Stop the agent',
      enabled: () => threadOf(activeConnection()?.id ?? '').live !== undefined,
      run: () => stop(activeConnection()?.id ?? ''),
    },
    {
      id: 'agent.check',
      title: 'Check without running',
      icon: ListChecks,
      enabled: () => currentStatement() !== undefined,
      run() {
        const target = currentStatement();
        if (target) checkStatement(target.connection.id, target.text);
      },
    },
  ],
  statementActions: [
    {
      title: 'Check without running',
      icon: ListChecks,
      order: 60,
      run: ({ connection, text }) => checkStatement(connection.id, text),
    },
    {
      title: 'Explain this statement',
      icon: MessageSquareText,
      order: 61,
      when: hasModel,
      run: ({ connection, text }) =>
        start(connection.id, { mode: 'plan', question: 'Explain this statement.', about: { statement: text } }),
    },
    {
      title: 'Why is this slow?',
      icon: Gauge,
      order: 62,
      when: hasModel,
      run: ({ connection, text }) =>
        start(connection.id, {
          mode: mayRunAuto(connection) ? 'auto' : 'plan',
          question: mayRunAuto(connection)
            ? 'Why is this slow? Compare plans, then propose an index or a rewrite.'
            : 'Why might this be slow? Propose a rewrite, or name the index that would help.',
          about: { statement: text },
        }),
    },
  ],
  failureActions: [
    {
      title: 'Fix this error',
      icon: Wrench,
      when: hasModel,
      run: ({ connection, statement, error }) =>
        start(connection.id, { mode: 'plan', question: 'Fix this error.', about: { statement, error: error.message } }),
    },
  ],
  tableActions: [
    {
      title: 'Profile this table',
      icon: ChartNoAxesColumn,
      order: 70,
      when: ({ connection }) => mayRunAuto(connection),
      run: ({ connection, table }) =>
        start(connection.id, {
          mode: 'auto',
          question: `Profile ${mentionOf(table, inventoryOf(connection.id))}: its size, missing values, ranges and anything odd.`,
        }),
    },
  ],
  connectionActions: [
    {
      title: 'Withhold columns from the model…',
      icon: EyeOff,
      order: 70,
      when: mayRunAuto,
      run: async ({ id }) => (await import('./withheld-dialog.tsx')).chooseWithheld(id),
    },
  ],
};
