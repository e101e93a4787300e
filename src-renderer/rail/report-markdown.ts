import type { Claim } from '#shared/agent-events.ts';
import { endingWords } from '#shared/ending-words.ts';
import type { Table } from '#shared/result.ts';
import { describeVerdict } from '#shared/verdict-words.ts';
import { copyWriter } from '../grid/copy-formats.ts';
import type { Run } from './run.ts';

export function figuresWords(figures: Exclude<Claim['figures'], { kind: 'none' }>): string {
  return figures.kind === 'matched'
    ? 'Figures found in the cited result'
    : `${figures.missing.join('; ')}: not found in the cited result`;
}

/** Keeps emphasis, but no tag, link, image, heading or fence: opening the file fetches nothing and hides nothing. */
function plain(text: string): string {
  return text.replaceAll(/[\\[\]<&#]|[`~](?=[`~])/g, String.raw`\$&`).replaceAll(/\r\n?|\n/g, ' ');
}

function fenced(statement: string): string {
  const longest = (statement.match(/`+/g) ?? []).reduce((most, ticks) => Math.max(most, ticks.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}sql\n${statement}\n${fence}`;
}

function tableOf({ columns, rows }: Table): string {
  const { head, line, between } = copyWriter('markdown', columns);
  return head + rows.map(line).join(between);
}

function claimOf({ text, evidence, figures }: Claim): string {
  const warning = figures.kind === 'unmatched' ? ` **${plain(figuresWords(figures))}.**` : '';
  return `- ${plain(text)} (${evidence.join(', ')})${warning}`;
}

/** A report, with the statement and the rows of each result that it cites. */
export function reportMarkdown({ asked, started, report, evidence, ending }: Run, connectionName: string): string {
  const { claims = [], exhibits = [], proposals = [] } = report ?? {};
  const cited = new Set([...claims, ...exhibits].flatMap((part) => part.evidence));
  const blocks = [
    `# ${plain(started?.question ?? asked.question)}`,
    `Asked of ${plain(connectionName)}, with the model ${plain(started?.model ?? '')}.`,
    started?.about && fenced(started.about.statement),
    ending && ending.reason !== 'answered' && `**${endingWords[ending.reason]}.** ${plain(ending.message ?? '')}`,
    claims.map(claimOf).join('\n'),
    ...proposals.flatMap(({ statement, why, verdict }) => [
      '## Proposed, not run',
      plain(why),
      fenced(statement),
      plain(`${describeVerdict(verdict).headline}. ${describeVerdict(verdict).detail}`),
    ]),
    ...evidence
      .filter(({ id }) => cited.has(id))
      .flatMap(({ id, statement, table }) => [
        `## Result ${id}`,
        fenced(statement),
        tableOf(table),
        table.truncated && 'The result was cut here: more rows existed.',
      ]),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
