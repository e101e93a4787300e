import { Bookmark } from 'lucide-react';
import { useState } from 'react';
import type { SavedQuery } from '#shared/rpc/tabs.ts';
import { api } from '../api.ts';
import { attempt, Button, confirm, Empty, ErrorState, Loading, useAsync } from '../ui/index.ts';
import { Browser } from './browser.tsx';
import { savedQueriesChanged, saveQuery, useSavedVersion } from './save-dialog.tsx';

async function remove({ id, name }: SavedQuery) {
  if (!(await confirm({ title: `Delete “${name}”?`, action: 'Delete', danger: true }))) return;
  await api.library.removeQuery({ id });
  savedQueriesChanged();
}

export function SavedTab() {
  const [search, setSearch] = useState('');
  const { value: saved, error } = useAsync(() => api.library.savedQueries(), [useSavedVersion()]);
  const empty = (
    <Empty icon={Bookmark} title={search ? 'No saved query holds that text' : 'No saved queries yet'}>
      {search ? 'Try fewer words.' : 'Choose “Add to saved queries” on a statement in the editor or in the history.'}
    </Empty>
  );
  return (
    <Browser
      label="Saved queries"
      search={search}
      onSearch={setSearch}
      items={(saved ?? []).filter(({ name, text }) => `${name}\n${text}`.toLowerCase().includes(search.toLowerCase()))}
      blank={error ? <ErrorState error={error} /> : saved ? empty : <Loading />}
      actions={(query) => (
        <>
          <Button size="sm" onPress={() => attempt(() => saveQuery(query))}>
            Rename
          </Button>
          <Button size="sm" onPress={() => attempt(() => remove(query))}>
            Delete
          </Button>
        </>
      )}
    />
  );
}
