import { useMemo, useState } from 'react';
import type { ColumnRef, Connection } from '#shared/connection.ts';
import { api } from '../api.ts';
import { connectionById, putConnection, useInventory } from '../connections/store.ts';
import {
  Button,
  Checkbox,
  Dialog,
  ErrorNotice,
  formatCount,
  plural,
  SearchField,
  showDialog,
  useTask,
} from '../ui/index.ts';
import styles from './dialogs.module.css';

const LISTED = 200;

const keyOf = ({ schema, table, column }: ColumnRef) => JSON.stringify([schema, table, column]);
const byKey = (columns: ColumnRef[]) => new Map(columns.map((column) => [keyOf(column), column]));

function WithheldDialog({ connection, close }: { connection: Connection; close: () => void }) {
  const inventory = useInventory(connection.id);
  const [withheld, setWithheld] = useState(() => byKey(connection.withheld ?? []));
  const [search, setSearch] = useState('');
  const { pending, error, start } = useTask();

  // What is withheld already comes first, and is listed even if the schema no longer has it.
  const columns = useMemo(() => {
    const known = (inventory?.tables ?? []).flatMap(({ schema, name: table, columns: own }) =>
      own.map(({ name: column }) => ({ schema, table, column })),
    );
    return [...byKey([...(connection.withheld ?? []), ...known])].map(([key, ref]) => {
      const table = ref.schema === inventory?.searchPath[0] ? ref.table : `${ref.schema}.${ref.table}`;
      return { key, ref, table, name: `${table}.${ref.column}`.toLowerCase() };
    });
  }, [inventory, connection]);
  const wanted = search.trim().toLowerCase();
  const found = columns.filter(({ name }) => name.includes(wanted));

  function toggle(key: string, ref: ColumnRef) {
    const next = new Map(withheld);
    if (!next.delete(key)) next.set(key, ref);
    setWithheld(next);
  }

  async function save() {
    const changed = { ...connection, withheld: [...withheld.values()] };
    putConnection(await api.connections.save({ connection: changed, secrets: {} }));
    close();
  }

  return (
    <Dialog
      title="Withhold columns from the model"
      description={`On ${connection.name}, a read that would use one of these is refused, whatever the alias or expression. Their names are still sent, and your own tabs are not affected.`}
      width={480}
      onClose={close}
      onSubmit={() => start(save)}
      footer={
        <>
          <span className={styles.count}>{plural(withheld.size, 'column')} withheld</span>
          <Button onPress={() => close()}>Cancel</Button>
          <Button type="submit" variant="primary" isPending={pending}>
            Save
          </Button>
        </>
      }
    >
      <SearchField label="Find a column" value={search} onChange={setSearch} autoFocus />
      <div className={styles.columns} role="group" aria-label="Columns">
        {found.slice(0, LISTED).map(({ key, ref, table }) => (
          <Checkbox key={key} checked={withheld.has(key)} onChange={() => toggle(key, ref)}>
            <code>
              <span>{table}.</span>
              {ref.column}
            </code>
          </Checkbox>
        ))}
        {found.length > LISTED && <p>{formatCount(found.length - LISTED)} more. Type a name to find one.</p>}
        {found.length === 0 && (
          <p>{inventory ? 'No column matches.' : 'Connect first, so that the columns can be listed.'}</p>
        )}
      </div>
      {error && <ErrorNotice error={error} />}
    </Dialog>
  );
}

export async function chooseWithheld(connectionId: string): Promise<void> {
  const connection = connectionById(connectionId);
  if (connection) await showDialog((close) => <WithheldDialog connection={connection} close={close} />);
}
