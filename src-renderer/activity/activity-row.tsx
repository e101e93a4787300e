import { CircleStop, Copy } from 'lucide-react';
import type { Engine } from '#shared/engine.ts';
import type { ServerActivity } from '#shared/query-plan.ts';
import { Badge, Button, Code, copyText, formatDuration, IconButton } from '../ui/index.ts';
import styles from './activity.module.css';

interface Props {
  activity: ServerActivity;
  engine: Engine;
  onStop?: (activity: ServerActivity) => void;
}

export function ActivityRow({ activity, engine, onStop }: Props) {
  const { id, user, database, state, statement, elapsedMs } = activity;
  const owner = `${engine === 'postgres' ? 'process' : 'operation'} ${id.split('@')[0]}`;
  // A session that is idle in a transaction holds its locks, but has no statement to stop.
  const running = !state.startsWith('idle');
  return (
    <li>
      <header>
        <strong>{formatDuration(elapsedMs)}</strong>
        <Badge tone={state === 'active' ? 'accent' : 'warning'}>{state}</Badge>
        <span className="truncate">{[user, database, owner].filter(Boolean).join(' · ')}</span>
        <IconButton icon={Copy} size="sm" label="Copy the statement" onPress={() => copyText(statement)} />
        {onStop && running && (
          <Button size="sm" icon={CircleStop} aria-label={`Stop ${owner}`} onPress={() => onStop(activity)}>
            Stop
          </Button>
        )}
      </header>
      <Code text={statement} language={engine} variant="bare" className={styles.statement} />
    </li>
  );
}
