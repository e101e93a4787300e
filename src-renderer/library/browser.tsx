import { Copy, SquarePen } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from 'react';
import { connectionById } from '../connections/store.ts';
import { openQuery } from '../tabs/store.ts';
import { Button, Code, copyText, IconButton, PaneHeader, SearchField } from '../ui/index.ts';
import styles from './browser.module.css';

const LINE_CHARACTERS = 300;

export interface Item {
  id: string | number;
  name?: string;
  text: string;
  connectionId?: string;
  /** At the end of its line. */
  facts?: ReactNode;
}

interface BrowserProps<Listed> {
  label: string;
  search: string;
  onSearch: (search: string) => void;
  items: Listed[];
  /** Shown while there is no item. */
  blank: ReactNode;
  /** Under the last item. */
  footer?: ReactNode;
  actions: (item: Listed) => ReactNode;
}

/** Runs nothing. A query whose connection is gone opens on the active one. */
const open = ({ name, text, connectionId }: Item) =>
  openQuery({ title: name, text, connectionId: connectionById(connectionId)?.id });

const engineOf = ({ connectionId }: Item) => connectionById(connectionId)?.address.engine;

/** A searchable list of statements over the whole text of the chosen one. The arrows and Enter work while typing. */
export function Browser<Listed extends Item>({
  label,
  search,
  onSearch,
  items,
  blank,
  footer,
  actions,
}: BrowserProps<Listed>) {
  const listId = useId();
  const [chosenId, setChosenId] = useState<Item['id']>();
  const index = Math.max(
    0,
    items.findIndex(({ id }) => id === chosenId),
  );
  const chosen = items[index];
  const optionId = chosen && `${listId}-${index}`;

  useEffect(() => {
    document.getElementById(optionId ?? '')?.scrollIntoView({ block: 'nearest' });
  }, [optionId]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!chosen || event.nativeEvent.isComposing || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step) setChosenId((items[index + step] ?? chosen).id);
    else open(chosen);
  }
  const steering = { onKeyDown, 'aria-activedescendant': optionId };

  return (
    <div className="fill">
      <PaneHeader>
        <SearchField
          className={styles.search}
          label={`Search ${label.toLowerCase()}`}
          value={search}
          onChange={onSearch}
          autoFocus
          aria-controls={chosen && listId}
          {...steering}
        />
      </PaneHeader>
      {chosen ? (
        <>
          <div className={styles.list}>
            <div id={listId} role="listbox" aria-label={label} tabIndex={0} {...steering}>
              {items.map((item, position) => (
                <div
                  key={item.id}
                  id={`${listId}-${position}`}
                  role="option"
                  aria-selected={item === chosen}
                  onClick={() => setChosenId(item.id)}
                  onDoubleClick={() => open(item)}
                >
                  {item.name && <strong className="truncate">{item.name}</strong>}
                  <Code variant="line" text={item.text.slice(0, LINE_CHARACTERS)} language={engineOf(item)} />
                  {item.facts}
                  <span className={`truncate ${styles.connection}`}>{connectionById(item.connectionId)?.name}</span>
                </div>
              ))}
            </div>
            {footer}
          </div>
          <section className={styles.preview} aria-label="Chosen statement">
            <div role="group" aria-label="Its text" tabIndex={0}>
              <Code variant="bare" text={chosen.text} language={engineOf(chosen)} />
            </div>
            <footer>
              <Button size="sm" variant="primary" icon={SquarePen} onPress={() => open(chosen)}>
                Open in editor
              </Button>
              {actions(chosen)}
              <IconButton icon={Copy} label="Copy" onPress={() => copyText(chosen.text)} />
            </footer>
          </section>
        </>
      ) : (
        blank
      )}
    </div>
  );
}
