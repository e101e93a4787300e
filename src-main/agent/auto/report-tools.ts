import { z } from 'zod';
import type { Claim, Exhibit } from '#shared/agent-events.ts';
import { CandorError } from '#shared/errors.ts';
import { validatePlanStatement } from '../../checks/validate.ts';
import type { Evidence } from './evidence.ts';
import { matchFigures } from './figures.ts';
import { defineTool } from './tool.ts';

const text = z.string().trim().min(1);

const exhibitInput = z.object({
  kind: z.enum(['table', 'bar', 'line', 'scatter']),
  evidence: text,
  title: z.string().nullish(),
  x: z.string().nullish().describe("A chart's column of labels"),
  y: z.array(z.string()).nullish().describe("A chart's numeric columns"),
});

const reportInput = z.object({
  claims: z
    .array(
      z.object({
        text: text.describe('A finding, as a sentence with its figures'),
        evidence: z.array(text).min(1).describe('Result ids, such as r1'),
      }),
    )
    .min(1)
    .max(50),
  exhibits: z.array(exhibitInput).max(6).nullish(),
  proposals: z
    .array(z.object({ statement: text, why: z.string() }))
    .max(6)
    .nullish()
    .describe('Statements for the person to apply, such as an index. They are not run'),
});

function cite(id: string, results: Evidence[]): Evidence {
  const found = results.find((result) => result.id === id.toLowerCase());
  if (found) return found;
  const ids = results.map((result) => result.id).join(', ');
  throw new CandorError('invalid_argument', `The report cites ${id}, which is no result that this run has seen.`, {
    hint: ids ? `The results are ${ids}.` : 'Run a read first.',
  });
}

function checkClaim(claim: { text: string; evidence: string[] }, results: Evidence[]): Claim {
  if (claim.text.endsWith('?')) {
    throw new CandorError('invalid_argument', 'A claim is a question.', {
      hint: 'State the answer that the result shows.',
    });
  }
  const cited = [...new Set(claim.evidence.map((id) => cite(id, results)))];
  return { text: claim.text, evidence: cited.map(({ id }) => id), figures: matchFigures(claim.text, cited) };
}

function checkExhibit({ kind, x, y, ...input }: z.infer<typeof exhibitInput>, results: Evidence[]): Exhibit {
  const { id: evidence, table } = cite(input.evidence, results);
  const title = input.title ?? undefined;
  if (kind === 'table') return { kind, evidence, title };
  const names = table.columns.map((column) => column.name);
  const isNumeric = (name: string) =>
    names.includes(name) && table.rows.every((row) => !Number.isNaN(Number(row[names.indexOf(name)])));
  if (x && names.includes(x) && y?.length && y.every(isNumeric)) return { kind, evidence, title, x, y };
  throw new CandorError(
    'invalid_argument',
    `A chart of ${evidence} needs one of its columns as x, and numeric ones as y.`,
    {
      hint: `Its columns are ${names.join(', ')}.`,
    },
  );
}

export const composeReport = defineTool({
  name: 'compose_report',
  description: 'Ends the run with the answer. Each claim is one finding, and cites the results that show it.',
  input: reportInput,
  prepare: (input, { door, call, inventory, ledger, refusals }) => ({
    summary: 'Compose the report',
    async run() {
      const claims = input.claims.map((claim) => checkClaim(claim, ledger.citable));
      const exhibits = (input.exhibits ?? []).flatMap((exhibit) => {
        try {
          return [checkExhibit(exhibit, ledger.citable)];
        } catch (error) {
          // The model gets one chance to mend a chart. Sound claims are not lost over it.
          if (refusals === 0) throw error;
          return [];
        }
      });
      const proposals = [];
      for (const { statement, why } of input.proposals ?? []) {
        proposals.push({
          statement,
          why,
          verdict: await validatePlanStatement(door, { ...call, statement, inventory }),
        });
      }
      return {
        summary: `${claims.length} ${claims.length === 1 ? 'claim' : 'claims'}`,
        report: { type: 'report-composed', claims, exhibits, proposals },
        ending: { reason: 'answered' },
      };
    },
  }),
});

export const cannotAnswer = defineTool({
  name: 'cannot_answer',
  description: 'Ends the run when this database does not hold what the question needs. Say what is missing.',
  input: z.object({ missing: text }),
  prepare: ({ missing }) => ({
    summary: 'End without an answer',
    run: () => ({ summary: 'No answer', ending: { reason: 'cannot-answer', message: missing } }),
  }),
});
