import { FlaskConical, Scissors, SearchX, Table2 } from 'lucide-react';
import { type KeyboardEvent, useMemo, useRef, useState } from 'react';
import type { Connection } from '#shared/connection.ts';
import type { Inventory } from '#shared/inventory.ts';
import { Empty, SearchField } from '../ui/index.ts';
import { Outline, type OutlineRow, type Toggled } from './outline.ts';
import styles from './sidebar.module.css';
import { Tree } from './tree.tsx';

/** What is open in each connection's tree, for when the person comes back to it. */
const remembered = new Map<string, Toggled>();

function Reach({ inventory: { sampled, truncated } }: { inventory: Inventory }) {
  if (!sampled && !truncated) return null;
  return (
    <div className={styles.reach}>
      {sampled && (
        <p>
          <FlaskConical />
          Fields come from a sample of each collection. Others may exist.
        </p>
      )}
      {truncated && (
        <p data-tone="warning">
          <Scissors />
          {sampled
            ? 'A cap was hit: some collections or fields are not listed.'
            : 'A cap was hit: some tables are not listed.'}
        </p>
      )}
    </div>
  );
}

/** The searchable tree of one connection's inventory. */
export function Browser({ connection, inventory }: { connection: Connection; inventory: Inventory }) {
  const tree = useRef<HTMLDivElement>(null);
  const [browsed, setBrowsed] = useState<Toggled>(() => remembered.get(connection.id) ?? new Map());
  const [search, setSearch] = useState({ text: '', toggled: new Map() as Toggled });
  const wanted = search.text.trim();
  const toggled = wanted ? search.toggled : browsed;
  const outline = useMemo(() => new Outline(inventory), [inventory]);
  const rows = useMemo(() => outline.rows(wanted, toggled), [outline, wanted, toggled]);
  const [things, parts] = inventory.sampled ? ['collections', 'fields'] : ['tables', 'columns'];

  function toggle({ key, expanded }: OutlineRow) {
    if (expanded === undefined) return;
    const next = new Map(toggled).set(key, !expanded);
    if (wanted) return setSearch({ ...search, toggled: next });
    remembered.set(connection.id, next);
    setBrowsed(next);
  }

  function onSearch(text: string) {
    setSearch({ text, toggled: new Map() });
    tree.current?.scrollTo(0, 0);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
    event.preventDefault();
    tree.current?.focus();
  }

  if (inventory.tables.length === 0) {
    return (
      <Empty icon={Table2} title={`No ${things} found`}>
        Create one in the editor, or import a file.
      </Empty>
    );
  }
  return (
    <>
      <SearchField
        className={styles.search}
        label={`Search ${things} and ${parts}`}
        value={search.text}
        onChange={onSearch}
        onKeyDown={onKeyDown}
      />
      {rows.length > 0 ? (
        <Tree ref={tree} connection={connection} rows={rows} search={wanted} toggle={toggle} />
      ) : (
        <Empty icon={SearchX} title="Nothing matches">
          Try a shorter part of the name.
        </Empty>
      )}
      <Reach inventory={inventory} />
    </>
  );
}
