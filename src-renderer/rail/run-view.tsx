import { Download, ScrollText } from 'lucide-react';
import { memo } from 'react';
import type { Connection } from '#shared/connection.ts';
import { endingWords } from '#shared/ending-words.ts';
import { api, deliver } from '../api.ts';
import { attempt, Badge, Button, Code, formatDuration, IconButton, plural, toast } from '../ui/index.ts';
import { Answer } from './answer.tsx';
import { Consent, Ending } from './ending.tsx';
import { Meter } from './meter.tsx';
import { ModelText } from './model-text.tsx';
import { modes } from './modes.ts';
import styles from './rail.module.css';
import { reportMarkdown } from './report-markdown.ts';
import { awaitsConsent, type Question, type Run } from './run.ts';
import { showWhatWasSent } from './sent-dialog.tsx';
import { StatementCard } from './statement-card.tsx';
import { Folded, Timeline } from './timeline.tsx';

function Asked({ asked: { mode, question, about }, connection }: { asked: Question; connection: Connection }) {
  return (
    <div className={styles.question}>
      <header>
        <h3>{question}</h3>
        <Badge icon={modes[mode].icon}>{modes[mode].label}</Badge>
      </header>
      {about && (
        <div className={styles.inset}>
          <Code className={styles.subject} variant="bare" text={about.statement} language={connection.address.engine} />
          {about.error && <p className={styles.failure}>{about.error}</p>}
        </div>
      )}
    </div>
  );
}

async function exportReport(run: Run, { name }: Connection) {
  const file = await api.app.saveText({ suggestedName: 'report.md', text: reportMarkdown(run, name) });
  deliver(file);
  if (file) toast(`Saved ${file.name}`);
}

function statusOf({ ending, asked }: Run): string {
  if (!ending || ending.reason === 'consent-required') return '';
  if (ending.reason === 'drafted') return endingWords.drafted;
  if (ending.answered) return 'Answered';
  return asked.mode === 'plan' ? 'Nothing was run' : 'Not answered';
}

interface RunProps {
  run: Run;
  connection: Connection;
  /** Only the last run offers to go on. */
  isLast: boolean;
}

export const RunView = memo(function RunView({ run, connection, isLast }: RunProps) {
  const { asked, started, spent, draft, report, ending, prompts } = run;
  const meter = ending && started?.budget && spent && <Meter budget={started.budget} spent={spent} />;
  const explanation = draft?.explanation && <ModelText text={draft.explanation} />;
  const timeline = <Timeline run={run} connection={connection} />;
  return (
    <article className={styles.stack} aria-label={asked.question} aria-busy={!ending}>
      <Asked asked={asked} connection={connection} />
      {report && spent ? (
        <Folded summary={`${plural(spent.statements, 'statement')} in ${formatDuration(spent.runMs)}`}>
          {timeline}
          {meter}
        </Folded>
      ) : (
        timeline
      )}
      {/* Of the person's own statement, the explanation is what was asked for. */}
      {asked.about && explanation}
      {draft && <StatementCard {...draft} connection={connection} label="Drafted statement" />}
      {!asked.about && explanation}
      {report && <Answer run={run} report={report} connection={connection} />}
      {awaitsConsent(run) && <Consent connection={connection} />}
      {ending && !awaitsConsent(run) && (
        <Ending ending={ending} mode={asked.mode} connection={connection} isLast={isLast} />
      )}
      {ending?.reason === 'budget-exhausted' && !report && meter}
      <div className={styles.footer}>
        <output>{statusOf(run)}</output>
        {prompts.length > 0 && (
          <Button variant="ghost" size="sm" icon={ScrollText} onPress={() => showWhatWasSent(run)}>
            What was sent
          </Button>
        )}
        {report && (
          <IconButton
            icon={Download}
            label="Export as Markdown"
            onPress={() => attempt(() => exportReport(run, connection))}
          />
        )}
      </div>
    </article>
  );
});
