import { ArrowLeft, History, Plug, Settings2, SquarePen } from 'lucide-react';
import { useEffect, useState } from 'react';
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
import { focusComposer, loadSettings, newConversation, updateThread, useRail, useThread } from './store.ts';

const Runs = lazyView(async () => (await import('./runs.tsx')).Runs);

function ConnectionRail({ connection }: { connection: Connection }) {
  const { runs, live, check } = useThread(connection.id);
  const settings = useRail((state) => state.settings);
  const settingsError = useRail((state) => state.settingsError);
  const [listing, setListing] = useState(false);
  const last = runs.at(-1);
  const aside = check ? 'Check' : listing && !live && 'Conversations';

  useEffect(() => setListing(false), [live]);

  function back() {
    setListing(false);
    updateThread(connection.id, { check: undefined });
  }

  function body() {
    if (check) return <OwnCheck connection={connection} check={check} />;
    if (aside) return <Conversations connectionId={connection.id} onOpen={back} />;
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
      <IconButton icon={History} label="Conversations" isDisabled={Boolean(live)} onPress={() => setListing(true)} />
      <IconButton icon={Settings2} label="Agent settings" onPress={() => openSettings('agent')} />
    </>
  );

  return (
    <>
      <PaneHeader actions={!aside && actions}>
        {aside && <IconButton className={styles.back} icon={ArrowLeft} label="Back" onPress={back} />}
        <h2>{aside || 'Agent'}</h2>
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
