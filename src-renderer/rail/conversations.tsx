import { History, Trash2 } from 'lucide-react';
import type { ConversationSummary } from '#shared/rpc/agent.ts';
import { api } from '../api.ts';
import { attempt, confirm, Empty, ErrorState, formatWhen, IconButton, Loading, useAsync } from '../ui/index.ts';
import { modes } from './modes.ts';
import styles from './rail.module.css';
import { openConversation, threadOf, updateThread } from './store.ts';

export function Conversations({ connectionId }: { connectionId: string }) {
  const { value, error, reload } = useAsync(
    (signal) => api.agent.conversations({ connectionId }, { signal }),
    [connectionId],
  );

  async function remove({ id, title }: ConversationSummary) {
    const description = `“${title}” and the rows stored as its evidence will be deleted.`;
    if (!(await confirm({ title: 'Delete this conversation?', description, action: 'Delete', danger: true }))) return;
    await api.agent.removeConversation({ id });
    if (threadOf(connectionId).conversationId === id)
      updateThread(connectionId, { runs: [], conversationId: undefined });
    reload();
  }

  if (error) return <ErrorState error={error} />;
  if (!value) return <Loading />;
  if (value.length === 0) {
    return (
      <Empty icon={History} title="No conversations yet">
        Each question that you ask on this connection is kept here, with its evidence.
      </Empty>
    );
  }
  return (
    <ul className={`${styles.scroller} ${styles.conversations}`} aria-label="Stored conversations">
      {value.map((conversation) => (
        <li key={conversation.id}>
          <button
            type="button"
            className={styles.conversation}
            onClick={() => attempt(() => openConversation(connectionId, conversation.id))}
          >
            <span className="truncate">{conversation.title}</span>
            <span className={styles.quiet}>
              {modes[conversation.mode].label} · {formatWhen(conversation.updatedAt)}
            </span>
          </button>
          <IconButton icon={Trash2} label="Delete conversation" onPress={() => attempt(() => remove(conversation))} />
        </li>
      ))}
    </ul>
  );
}
