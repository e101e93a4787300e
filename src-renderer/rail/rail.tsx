import { ArrowLeft, History, Plug, Settings2, SquarePen } from 'lucide-react';

import type { Connection } from '#shared/connection.ts';
import { useActiveConnection } from '../connections/store.ts';
import { openSettings } from '../settings/open.ts';
import { Button, Empty, ErrorState, IconButton, lazyView, Loading, PaneHeader } from '../ui/index.ts';
import { Composer } from './composer.tsx';
import { Conversations } from './conversations.tsx';
import { Intro, NoModel } from './intro.tsx';
import { LiveMeter } from './meter.tsx';
import { OwnCheck } from './own-check.tsx';
import styles from './rail.module.css';
import {
  focusComposer,
  loadSettings,
  newConversation,
  type Thread,
  updateThread,
  useRail,
  useThread,
} from './store.ts';

const Runs = lazyView(async () => (await import('./runs.tsx')).Runs);

function ConnectionRail({ connection }: { connection: Connection }) {
  const { runs, live, aside } = useThread(connection.id);
  const settings = useRail((state) => state.settings);
  const settingsError = useRail((state) => state.settingsError);
  const last = runs.at(-1);
  const show = (next: Thread['aside']) => updateThread(connection.id, { aside: next });

  function body() {
    if (aside === 'conversations') return <Conversations connectionId={connection.id} />;
    if (aside) return <OwnCheck connection={connection} check={aside} />;
    if (last) return <Runs connection={connection} runs={runs} />;
    if (settingsError) {
      return <ErrorState error={settingsError} actions={<Button onPress={loadSettings}>Try again</Button>} />;
    }
    if (!settings) return <Loading />;
    return settings.model ? <Intro connection={connection} /> : <NoModel />;
  }

  const actions = (
    <>
      {last && (
        <IconButton
          icon={SquarePen}
          label="New conversation"
          isDisabled={Boolean(live)}
          onPress={() => {
            newConversation(connection.id);
            focusComposer();
          }}
        />
      )}
      <IconButton
        icon={History}
        label="Conversations"
        isDisabled={Boolean(live)}
        onPress={() => show('conversations')}
      />
      <IconButton icon={Settings2} label="Agent settings" onPress={() => openSettings('agent')} />
    </>
  );

  return (
    <>
      <PaneHeader actions={!aside && actions}>
        {aside && <IconButton className={styles.back} icon={ArrowLeft} label="Back" onPress={() => show(undefined)} />}
        <h2>{aside === 'conversations' ? 'Conversations' : aside ? 'Check' : 'Agent'}</h2>
        <span className={`truncate ${styles.quiet}`}>{connection.name}</span>
      </PaneHeader>
      {body()}
      {live && last?.started?.budget && (
        <LiveMeter budget={last.started.budget} spent={last.spent} since={live.since} />
      )}
      {settings?.model && (!aside || live) && <Composer connection={connection} model={settings.model.model} />}
    </>
  );
}

export function Rail() {
  const connection = useActiveConnection();
  return (
    <aside className={styles.rail} aria-label="Agent">
      {connection ? (
        <ConnectionRail key={connection.id} connection={connection} />
      ) : (
        <Empty icon={Plug} title="No connection">
          Open a database, then ask about it here.
        </Empty>
      )}
    </aside>
  );
}
