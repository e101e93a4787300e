import { ArrowUp, Square, Table2 } from 'lucide-react';
import { type KeyboardEvent, useEffect, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Connection } from '#shared/connection.ts';
import type { TableRef } from '#shared/inventory.ts';
import { useInventory } from '../connections/store.ts';
import { attempt, Button, IconButton, Segmented } from '../ui/index.ts';
import styles from './composer.module.css';
import { mentionBefore, mentionOf, suggestTables } from './mentions.ts';
import { modeOptions, modes } from './modes.ts';
import { ask, stop, updateThread, useRail, useThread } from './store.ts';

export function Composer({ connection: { id }, model }: { connection: Connection; model: string }) {
  const { text, mode, live, runs } = useThread(id);
  const inventory = useInventory(id);
  const wantsFocus = useRail((state) => state.wantsFocus);
  const input = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  /** Undefined while no table is to be suggested. */
  const [caret, setCaret] = useState<number>();
  const [chosen, setChosen] = useState(0);

  const mention = caret === undefined ? undefined : mentionBefore(text, caret);
  const tables = inventory && mention ? suggestTables(inventory, mention.typed) : [];

  useEffect(() => {
    if (!wantsFocus) return;
    input.current?.focus();
    useRail.setState({ wantsFocus: false });
  }, [wantsFocus]);

  function pin(table: TableRef) {
    const head = `${text.slice(0, mention?.start)}${mentionOf(table, inventory)} `;
    flushSync(() => updateThread(id, { text: head + text.slice(caret).trimStart() }));
    input.current?.setSelectionRange(head.length, head.length);
    setCaret(undefined);
  }

  function send() {
    if (live || !text.trim()) return;
    updateThread(id, { text: '' });
    void ask(id, { mode, question: text.trim() });
    input.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || event.shiftKey) return;
    const table = tables[chosen];
    const keys: Record<string, (() => void) | undefined> = table
      ? {
          ArrowDown: () => setChosen((chosen + 1) % tables.length),
          ArrowUp: () => setChosen((chosen + tables.length - 1) % tables.length),
          Enter: () => pin(table),
          Tab: () => pin(table),
          Escape: () => setCaret(undefined),
        }
      : { Enter: send, Escape: live && (() => attempt(() => stop(id))) };
    const act = keys[event.key];
    if (!act) return setCaret(undefined);
    event.preventDefault();
    event.stopPropagation();
    act();
  }

  return (
    <div className={styles.composer}>
      {tables.length > 0 && (
        <div id={listId} className={styles.suggestions} role="listbox" aria-label="Tables to pin">
          {tables.map((table, index) => (
            <div
              key={index}
              id={`${listId}-${index}`}
              role="option"
              aria-selected={index === chosen}
              onPointerMove={() => setChosen(index)}
              onMouseDown={(event) => {
                event.preventDefault();
                pin(table);
              }}
            >
              <Table2 />
              <span className="truncate">{table.name}</span>
              {table.schema !== inventory?.searchPath[0] && <small>{table.schema}</small>}
            </div>
          ))}
        </div>
      )}
      <textarea
        ref={input}
        aria-label="Question"
        aria-autocomplete="list"
        aria-controls={tables.length > 0 ? listId : undefined}
        aria-activedescendant={tables.length > 0 ? `${listId}-${chosen}` : undefined}
        placeholder={runs.length > 0 ? 'Ask a follow-up' : modes[mode].placeholder}
        value={text}
        onChange={({ target }) => {
          updateThread(id, { text: target.value });
          setCaret(target.selectionStart);
          setChosen(0);
        }}
        onKeyDown={onKeyDown}
        onPointerDown={() => setCaret(undefined)}
        onBlur={() => setCaret(undefined)}
      />
      <div className={styles.bar}>
        <Segmented
          label="Mode"
          value={mode}
          options={modeOptions}
          onChange={(next) => updateThread(id, { mode: next })}
        />
        <span className={`truncate ${styles.model}`} title={model}>
          {model}
        </span>
        {live ? (
          <Button size="sm" icon={Square} onPress={() => attempt(() => stop(id))}>
            Stop
          </Button>
        ) : (
          <IconButton variant="primary" icon={ArrowUp} label="Ask" isDisabled={!text.trim()} onPress={send} />
        )}
      </div>
    </div>
  );
}
