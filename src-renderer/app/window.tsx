import { useEffect } from 'react';
import { refreshSchema, useActiveConnection, useConnections } from '../connections/store.ts';
import { Sidebar } from '../sidebar/sidebar.tsx';
import { tabViewOf, useActiveTab } from '../tabs/store.ts';
import { TabStrip } from '../tabs/tab-strip.tsx';
import { DialogHost } from '../ui/dialog.tsx';
import { Boundary } from '../ui/index.ts';
import { ContextMenuHost } from '../ui/menu.tsx';
import { ToastHost } from '../ui/toast.tsx';
import { DropTarget } from './drop-target.tsx';
import { contributions } from './feature.ts';
import { Divider, FillingPane, Panes, RememberedPane } from './panes.tsx';
import { StatusBar } from './status-bar.tsx';
import { usePaneShown } from './store.ts';
import { Welcome } from './welcome.tsx';
import styles from './window.module.css';

function Workspace() {
  const tab = useActiveTab();
  const view = tab && tabViewOf(tab);
  return (
    <main className={styles.pane}>
      <h1 className="visually-hidden">Candor</h1>
      <TabStrip />
      <div className={styles.pane} role={tab && 'tabpanel'} aria-label={tab?.title}>
        <Boundary key={tab?.id}>{view ? <view.View tab={tab} /> : <Welcome />}</Boundary>
      </div>
    </main>
  );
}

/** The active connection names and tints the window, and its schema is read when it is first shown. */
function useConnectionShown() {
  const connection = useActiveConnection();
  useEffect(() => {
    document.title = connection ? `${connection.name} – Candor` : 'Candor';
    document.documentElement.toggleAttribute('data-production', connection?.production === true);
    if (connection && !useConnections.getState().schemas[connection.id]) void refreshSchema(connection.id);
  }, [connection]);
}

export function Window() {
  useConnectionShown();
  const hasSidebar = usePaneShown('sidebar');
  const hasRail = usePaneShown('rail');
  const [Rail] = contributions('rail');
  return (
    <div className={styles.window}>
      <Panes orientation="horizontal">
        {hasSidebar && (
          <>
            <RememberedPane id="sidebar" defaultSize={256} minSize={190} maxSize="40%">
              <Boundary>
                <Sidebar />
              </Boundary>
            </RememberedPane>
            <Divider label="Resize the sidebar" />
          </>
        )}
        <FillingPane id="workspace" minSize={320}>
          <Workspace />
        </FillingPane>
        {hasRail && Rail && (
          <>
            <Divider label="Resize the rail" />
            <RememberedPane id="rail" defaultSize={360} minSize={290} maxSize="55%">
              <Boundary>
                <Rail />
              </Boundary>
            </RememberedPane>
          </>
        )}
      </Panes>
      <StatusBar />
      {[...contributions('overlays'), DialogHost, ContextMenuHost].map((Overlay, index) => (
        <Boundary key={index} inline>
          <Overlay />
        </Boundary>
      ))}
      <DropTarget />
      <ToastHost />
    </div>
  );
}
