import { useState } from 'react';
import { create } from 'zustand';
import type { SavedQuery } from '#shared/rpc/tabs.ts';
import { withoutSecrets } from '#shared/statements.ts';
import { api } from '../api.ts';
import { Button, Dialog, ErrorNotice, Notice, showDialog, TextField, toast, useTask } from '../ui/index.ts';

type Draft = Partial<SavedQuery> & { text: string };

/** Counts the changes to the saved queries, so that their list loads again. */
export const useSavedVersion = create(() => 0);
export const savedQueriesChanged = () => useSavedVersion.setState((version) => version + 1, true);

function SaveDialog({ query, saved, close }: { query: Draft; saved: SavedQuery[]; close: () => void }) {
  const [name, setName] = useState(query.name ?? '');
  const { pending, error, start } = useTask();
  const namesake = saved.find(
    (other) => other.name === name.trim() && other.connectionId === query.connectionId && other.id !== query.id,
  );
  const [hasSecret] = useState(() => withoutSecrets(query.text) !== query.text);
  const isRenaming = query.id !== undefined;
  const canSave = name.trim() !== '' && !(isRenaming && namesake);

  async function save() {
    await api.library.saveQuery({ ...query, name, id: query.id ?? namesake?.id ?? crypto.randomUUID() });
    savedQueriesChanged();
    toast(`Saved “${name.trim()}”`);
    close();
  }

  return (
    <Dialog
      title={isRenaming ? 'Rename the query' : 'Add to saved queries'}
      onClose={close}
      onSubmit={() => canSave && start(save)}
      footer={
        <>
          <Button onPress={() => close()}>Cancel</Button>
          <Button type="submit" variant="primary" isDisabled={!canSave} isPending={pending}>
            {namesake && !isRenaming ? 'Replace' : 'Save'}
          </Button>
        </>
      }
    >
      <TextField label="Name" value={name} onChange={setName} autoFocus onFocus={({ target }) => target.select()} />
      {namesake && <Notice tone="warning">A saved query on this connection has that name already.</Notice>}
      {hasSecret && <Notice>A password in it is masked in the saved copy.</Notice>}
      {error && <ErrorNotice error={error} />}
    </Dialog>
  );
}

/** Asks for a name. A draft with an id is renamed. */
export async function saveQuery(query: Draft): Promise<void> {
  if (!query.text.trim()) return toast('There is nothing to save yet');
  const saved = await api.library.savedQueries();
  await showDialog((close) => <SaveDialog query={query} saved={saved} close={close} />);
}
