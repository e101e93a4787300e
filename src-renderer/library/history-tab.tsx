import { BookmarkPlus, History } from 'lucide-react';
import { useState } from 'react';
import type { HistoryEntry } from '#shared/rpc/tabs.ts';
import { api } from '../api.ts';
import {
  attempt,
  Badge,
  Button,
  Empty,
  ErrorState,
  formatDuration,
  formatWhen,
  Loading,
  plural,
  useAsync,
} from '../ui/index.ts';
import styles from './browser.module.css';
import { Browser } from './browser.tsx';
import { saveQuery } from './save-dialog.tsx';

const PAGE = 200;

function itemOf({ id, connectionId, statement, ranAt, elapsedMs, rowCount, failed }: HistoryEntry) {
  const facts = (
    <span className={styles.facts}>
      {failed ? <Badge tone="danger">Failed</Badge> : <span>{rowCount !== null && plural(rowCount, 'row')}</span>}
      <span>{formatDuration(elapsedMs)}</span>
      <time dateTime={ranAt}>{formatWhen(ranAt)}</time>
    </span>
  );
  return { id, connectionId, text: statement, facts };
}

export function HistoryTab() {
  const [text, setText] = useState('');
  const { value: newest, error } = useAsync((signal) => api.library.history({ text, limit: PAGE }, { signal }), [text]);
  /** Further pages belong to the first page that they continue. */
  const [older, setOlder] = useState<{ after?: HistoryEntry[]; pages: HistoryEntry[][] }>({ pages: [] });
  const pages = [newest ?? [], ...(older.after === newest ? older.pages : [])];
  const beforeId = pages.at(-1)?.[PAGE - 1]?.id;

  async function showOlder() {
    setOlder({ after: newest, pages: [...pages.slice(1), await api.library.history({ text, beforeId, limit: PAGE })] });
  }

  const empty = (
    <Empty icon={History} title={text ? 'No statement holds that text' : 'Nothing has run yet'}>
      {text ? 'Try fewer words.' : 'Each statement that you run is kept here, with its passwords masked.'}
    </Empty>
  );
  return (
    <Browser
      label="History"
      search={text}
      onSearch={setText}
      items={pages.flat().map(itemOf)}
      blank={error ? <ErrorState error={error} /> : newest ? empty : <Loading />}
      footer={
        beforeId !== undefined && (
          <Button size="sm" variant="ghost" onPress={() => attempt(showOlder)}>
            Show older
          </Button>
        )
      }
      actions={(item) => (
        <Button
          size="sm"
          icon={BookmarkPlus}
          onPress={() => attempt(() => saveQuery({ text: item.text, connectionId: item.connectionId }))}
        >
          Add to saved queries
        </Button>
      )}
    />
  );
}
