import { PanelLeft, PanelRight, Plus, Search, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef } from 'react';
import type { Tab } from '#shared/rpc/tabs.ts';
import { runCommand } from '../app/commands.ts';
import { togglePane, usePaneShown } from '../app/store.ts';
import { useConnection } from '../connections/store.ts';
import { attempt, Boundary, IconButton, openContextMenu } from '../ui/index.ts';
import { activateTab, closeTab, moveTab, openQuery, stepTab, tabViewOf, useActiveTab, useTabs } from './store.ts';
import { renameTab, tabMenu } from './tab-menu.ts';
import styles from './tab-strip.module.css';

const DRAGGED_TAB = 'application/x-candor-tab';
const MIDDLE_BUTTON = 1;

function TabButton({ tab, isActive, namesConnection }: { tab: Tab; isActive: boolean; namesConnection: boolean }) {
  const element = useRef<HTMLDivElement>(null);
  const connection = useConnection(tab.connectionId);
  const view = tabViewOf(tab);
  const close = () => attempt(() => closeTab(tab.id));

  useEffect(() => {
    if (!isActive) return;
    element.current?.scrollIntoView({ inline: 'nearest', block: 'nearest' });
    if (element.current?.parentElement?.querySelector(':focus-visible')) element.current.focus();
  }, [isActive]);

  function onKeyDown({ key }: KeyboardEvent) {
    if (key === 'ArrowLeft' || key === 'ArrowRight') stepTab(key === 'ArrowLeft' ? -1 : 1);
    else if (key === 'Delete') close();
  }

  return (
    <div
      ref={element}
      role="tab"
      className={styles.tab}
      aria-selected={isActive}
      tabIndex={isActive ? 0 : -1}
      title={connection ? `${tab.title} · ${connection.name}` : tab.title}
      draggable
      onClick={() => activateTab(tab.id)}
      onDoubleClick={() => attempt(() => renameTab(tab))}
      onAuxClick={({ button }) => button === MIDDLE_BUTTON && close()}
      onContextMenu={(event) => openContextMenu(event, tabMenu(tab))}
      onKeyDown={onKeyDown}
      onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED_TAB, tab.id)}
      onDragOver={(event) => event.dataTransfer.types.includes(DRAGGED_TAB) && event.preventDefault()}
      onDrop={({ dataTransfer }) => moveTab(dataTransfer.getData(DRAGGED_TAB), tab.id)}
    >
      {view && <view.icon style={{ color: connection?.color && `var(--color-${connection.color})` }} />}
      <span className="truncate">{tab.title}</span>
      {namesConnection && connection && <small className="truncate" data-name={connection.name} />}
      <span
        className={styles.close}
        title="Close"
        aria-hidden
        onDoubleClick={(event) => event.stopPropagation()}
        onClick={(event) => {
          event.stopPropagation();
          close();
        }}
      >
        <X />
      </span>
    </div>
  );
}

export function TabStrip() {
  const tabs = useTabs((state) => state.tabs);
  const active = useActiveTab();
  const hasSidebar = usePaneShown('sidebar');
  const hasRail = usePaneShown('rail');
  const isMixed = new Set(tabs.flatMap(({ connectionId }) => connectionId ?? [])).size > 1;
  const view = active && tabViewOf(active);
  return (
    <div className={styles.strip}>
      {!hasSidebar && (
        <IconButton icon={PanelLeft} label="Show the sidebar" shortcut="Mod+B" onPress={() => togglePane('sidebar')} />
      )}
      {tabs.length > 0 && (
        <div
          role="tablist"
          aria-label="Open tabs"
          className={styles.tabs}
          onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
        >
          {tabs.map((tab) => (
            <TabButton key={tab.id} tab={tab} isActive={tab.id === active?.id} namesConnection={isMixed} />
          ))}
        </div>
      )}
      <IconButton icon={Plus} label="New query" shortcut="Mod+T" onPress={() => openQuery()} />
      <div className={styles.actions}>
        {active && view?.Actions && (
          <Boundary key={active.id} inline>
            <view.Actions tab={active} />
            <hr />
          </Boundary>
        )}
        <IconButton icon={Search} label="Command palette" shortcut="Mod+K" onPress={() => runCommand('palette.open')} />
        <IconButton
          icon={PanelRight}
          label={hasRail ? 'Hide the rail' : 'Show the rail'}
          shortcut="Mod+Shift+B"
          onPress={() => togglePane('rail')}
        />
      </div>
    </div>
  );
}
