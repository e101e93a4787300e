import { CircleAlert, CircleDashed, EyeOff, PencilLine, RotateCw, Send } from 'lucide-react';
import type { AgentMode, FinishReason } from '#shared/agent-events.ts';
import type { Connection } from '#shared/connection.ts';
import { endingWords } from '#shared/ending-words.ts';
import { api } from '../api.ts';
import { openSettings } from '../settings/open.ts';
import { Button, ErrorNotice, plural, useTask } from '../ui/index.ts';
import { ModelText } from './model-text.tsx';
import styles from './rail.module.css';
import type { EventOf } from './run.ts';
import { askAgain, useRail } from './store.ts';
import { chooseWithheld } from './withheld-dialog.tsx';

type NextStep = 'plan' | 'again' | 'settings';

const nextSteps: Partial<Record<FinishReason, NextStep[]>> = {
  'engine-unsupported': ['plan'],
  'tools-unsupported': ['plan', 'settings'],
  'no-report': ['again', 'plan'],
  'budget-exhausted': ['again', 'settings'],
  'model-failed': ['again', 'settings'],
  failed: ['again'],
  stopped: ['again'],
  interrupted: ['again'],
};

function UsePlanMode({ connection }: { connection: Connection }) {
  return (
    <Button size="sm" icon={PencilLine} onPress={() => askAgain(connection.id, 'plan')}>
      Draft it in plan mode
    </Button>
  );
}

interface EndingProps {
  ending: EventOf<'run-finished'>;
  mode: AgentMode;
  connection: Connection;
  isLast: boolean;
}

/** Why a run ended, unless its draft or its answer says so already. */
export function Ending({ ending: { reason, message, error }, mode, connection, isLast }: EndingProps) {
  const hasModel = useRail(({ settings }) => settings?.model !== undefined);
  if (reason === 'drafted' || reason === 'answered') return message && <ModelText text={message} />;
  const next = isLast && hasModel ? nextSteps[reason] : undefined;
  return (
    <section className={styles.panel} data-tone={error ? 'danger' : 'neutral'} aria-label="Ending">
      <h4>
        {error ? <CircleAlert /> : <CircleDashed />}
        {endingWords[reason]}
      </h4>
      {message && message !== error?.message && <ModelText text={message} />}
      {error && <p>{error.message}</p>}
      {error?.hint && <p>{error.hint}</p>}
      {next && (
        <div className={styles.row}>
          {next.includes('again') && (
            <Button size="sm" icon={RotateCw} onPress={() => askAgain(connection.id, mode)}>
              Ask again
            </Button>
          )}
          {next.includes('plan') && <UsePlanMode connection={connection} />}
          {next.includes('settings') && (
            <Button size="sm" variant="ghost" onPress={() => openSettings('agent')}>
              Settings
            </Button>
          )}
        </div>
      )}
    </section>
  );
}

/** Names the endpoint that is set now, since that is the one a consent would be for. */
export function Consent({ connection }: { connection: Connection }) {
  const model = useRail(({ settings }) => settings?.model);
  const { pending, error, start } = useTask();
  const { id, name, withheld = [] } = connection;
  if (!model) return null;
  const allow = () => api.agent.consent({ connectionId: id }).then(() => askAgain(id, 'auto'));
  return (
    <section className={styles.panel} data-tone="accent" aria-label="Consent">
      <h4>
        <Send />
        Send rows to the model?
      </h4>
      <p>
        Auto mode reads <strong>{name}</strong> with read-only statements and sends the rows to{' '}
        <strong>{model.model}</strong> at <strong>{model.baseUrl}</strong>.
      </p>
      <p>This question has not been sent. You are asked once for each connection and endpoint.</p>
      <div className={styles.row}>
        <Button size="sm" icon={EyeOff} onPress={() => chooseWithheld(id)}>
          {withheld.length > 0 ? `${plural(withheld.length, 'column')} withheld` : 'Withhold columns'}
        </Button>
        <UsePlanMode connection={connection} />
      </div>
      <Button variant="primary" isPending={pending} onPress={() => start(allow)}>
        Allow and run
      </Button>
      {error && <ErrorNotice error={error} />}
    </section>
  );
}
