import {
  ArrowLeftToLine,
  Ban,
  ChevronRight,
  CircleDashed,
  CircleX,
  Database,
  type LucideIcon,
  MessageSquare,
  RotateCw,
  Rows3,
  Search,
  Terminal,
  Wrench,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Connection } from '#shared/connection.ts';
import { describeVerdict } from '#shared/verdict-words.ts';
import { applyToEditor } from '../editor/actions.ts';
import { Button, Code, formatCount, formatDuration, plural, Spinner, type Tone } from '../ui/index.ts';
import { openEvidence } from './evidence.ts';
import { looks } from './looks.ts';
import type { EventOf, Run, Step, ToolStep } from './run.ts';
import styles from './timeline.module.css';

const GLIMPSE_CHARACTERS = 200;

interface EntryProps {
  /** A spinner if absent. */
  icon?: LucideIcon;
  tone?: Tone;
  headline?: string;
  /** One line of it is shown while the entry is closed. */
  statement?: string;
  detail?: string;
  /** Shown once the headline is clicked. */
  children?: ReactNode;
}

function Entry({ icon: Icon, tone = 'neutral', headline, statement, detail, children }: EntryProps) {
  const words = (
    <>
      {headline && (
        <span className={styles.headline}>
          {headline}
          {children && <ChevronRight />}
        </span>
      )}
      {statement && <Code className={styles.glimpse} variant="line" text={statement.slice(0, GLIMPSE_CHARACTERS)} />}
      {detail && <span className={styles.detail}>{detail}</span>}
    </>
  );
  return (
    <li data-tone={tone}>
      {Icon ? <Icon /> : <Spinner />}
      {children ? (
        <details>
          <summary>{words}</summary>
          <div className={styles.more}>{children}</div>
        </details>
      ) : (
        <div>{words}</div>
      )}
    </li>
  );
}

interface Place {
  run: Run;
  connection: Connection;
}

function ContextEntry({ step, connection }: Place & { step: EventOf<'context-captured'> }) {
  const { tables, sent, sampled, truncated, leftOut } = step;
  const found = plural(tables, connection.address.engine === 'mongodb' ? 'collection' : 'table');
  const remarks = [
    sampled && 'Fields are inferred from a sample.',
    truncated && 'The inspection hit a cap.',
    sent < tables && `${formatCount(sent)} were sent.`,
    leftOut,
  ];
  return (
    <Entry icon={Database} headline={`Read the structure of ${found}`} detail={remarks.filter(Boolean).join(' ')} />
  );
}

function toolState({ outcome, statement }: ToolStep, ended: boolean): Pick<EntryProps, 'icon' | 'tone' | 'detail'> {
  if (!outcome) return ended ? { icon: CircleDashed, detail: 'Did not finish.' } : {};
  if (outcome.type === 'tool-refused')
    return { icon: Ban, tone: 'warning', detail: `Refused: ${outcome.error.message}` };
  if (outcome.type === 'tool-failed')
    return { icon: CircleX, tone: 'danger', detail: `Failed: ${outcome.error.message}` };
  const facts = [outcome.evidence?.id, outcome.summary, statement && formatDuration(outcome.elapsedMs)];
  return { icon: statement ? Terminal : Search, detail: facts.filter(Boolean).join(' · ') };
}

function ToolEntry({ step, run, connection }: Place & { step: ToolStep }) {
  const evidence = step.outcome?.type === 'tool-completed' ? step.outcome.evidence : undefined;
  const statement = step.statement ?? evidence?.statement;
  return (
    <Entry headline={step.summary} statement={statement} {...toolState(step, run.ending !== undefined)}>
      {statement && (
        <>
          <Code text={statement} />
          <div>
            {evidence && (
              <Button size="sm" icon={Rows3} onPress={() => openEvidence(connection.id, run, evidence.id)}>
                Show rows
              </Button>
            )}
            <Button size="sm" icon={ArrowLeftToLine} onPress={() => applyToEditor(statement, connection.id)}>
              Apply to editor
            </Button>
          </div>
        </>
      )}
    </Entry>
  );
}

function StepEntry({ step, ...place }: Place & { step: Step }) {
  switch (step.type) {
    case 'context-captured':
      return <ContextEntry step={step} {...place} />;
    case 'context-failed':
      return <Entry {...looks.objected} headline="The structure could not be read" detail={step.error.message} />;
    case 'text-streamed':
      return step.text.trim() && <Entry icon={MessageSquare} detail={step.text.trim()} />;
    case 'model-retried':
      return <Entry icon={RotateCw} headline={`Asking again after ${formatDuration(step.waitMs)}`} detail={step.why} />;
    case 'plan-repair-requested':
      return (
        <Entry
          icon={Wrench}
          tone="warning"
          headline={`Draft ${step.attempt} sent back for repair`}
          detail={step.objection}
        >
          <Code text={step.statement} language={place.connection.address.engine} />
        </Entry>
      );
    case 'plan-statement-drafted': {
      const { look, headline, detail } = describeVerdict(step.verdict);
      return <Entry {...looks[look]} headline={headline} detail={detail} />;
    }
    case 'tool-invoked':
      return <ToolEntry step={step} {...place} />;
  }
}

function waitingFor({ steps, prompts, ending }: Run): string | undefined {
  const last = steps.at(-1);
  if (ending || last?.type === 'text-streamed' || (last?.type === 'tool-invoked' && !last.outcome)) return undefined;
  return prompts.length === 0 ? 'Reading the structure…' : 'Waiting for the model…';
}

export function Timeline(place: Place) {
  const waiting = waitingFor(place.run);
  if (!waiting && place.run.steps.length === 0) return null;
  return (
    <ol className={styles.timeline} aria-label="Timeline">
      {place.run.steps.map((step, index) => (
        <StepEntry key={index} step={step} {...place} />
      ))}
      {waiting && <Entry detail={waiting} />}
    </ol>
  );
}

/** Folds the working of a run that has its answer. */
export function Folded({ summary, children }: { summary: string; children: ReactNode }) {
  return (
    <details className={styles.folded}>
      <summary>
        <ChevronRight />
        {summary}
      </summary>
      {children}
    </details>
  );
}
