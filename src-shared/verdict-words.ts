import type { CompileCheck, Effect, FieldsCheck, IdentifiersCheck, Verdict } from './verdict.ts';

export type Look = 'passed' | 'objected' | 'did-not-look';

export const lookNames: Record<Look, string> = {
  passed: 'Passed',
  objected: 'Objected',
  'did-not-look': 'Did not look',
};

interface Finding {
  look: Look;
  /** A few words that can stand alone. */
  headline: string;
  /** Whole sentences that say what was found, and how far the check looked. */
  detail: string;
}

export interface CheckWords extends Finding {
  id: 'guard' | 'identifiers' | 'compile' | 'fields' | 'effect';
  /** The check's name. */
  title: string;
}

export interface VerdictWords extends Finding {
  checks: CheckWords[];
  /** Belongs beside every verdict, on every engine. */
  caveat: string;
}

const caveat = 'The inventory records what exists in this database, not what your role is permitted to read.';

const passed = (headline: string, detail: string): Finding => ({ look: 'passed', headline, detail });
const objected = (headline: string, detail: string): Finding => ({ look: 'objected', headline, detail });
const didNotLook = (headline: string, detail: string): Finding => ({ look: 'did-not-look', headline, detail });

const sentence = (text: string) => (/[.?!]$/.test(text) ? text : `${text}.`);

/** What both SQL checks amount to on MongoDB. It speaks of their reach, never of the statement. */
const declined = didNotLook(
  'SQL checks did not look',
  'The read-only guard and the table-name check read SQL only, so they neither vouch for this statement nor object to it.',
);

function describeGuard({ guardApplicable, readOnly, guardViolation, effect }: Verdict): Finding {
  if (!guardApplicable) return didNotLook(declined.headline, 'This guard reads SQL only.');
  if (readOnly) return passed('Read-only', 'The guard takes it for a plain read.');
  const headline = effect === 'destructive' ? 'Changes or removes data' : 'Not read-only';
  return objected(headline, sentence(guardViolation ?? 'The guard does not take it for a plain read'));
}

function describeIdentifiers(check: IdentifiersCheck): Finding {
  if (check.kind === 'not-applicable') return didNotLook(declined.headline, 'This check reads SQL only.');
  if (check.kind === 'no-inventory') {
    return didNotLook('Table names not checked', 'There was no inventory to compare table names with.');
  }
  if (check.unknown.length === 0) {
    return passed(
      'No unknown table',
      'No table name that it recognised is missing. This check does not look at columns.',
    );
  }
  return objected(
    check.unknown.length === 1 ? 'Unknown table' : 'Unknown tables',
    `Not in the inventory: ${check.unknown.join(', ')}.`,
  );
}

const compileFailures = {
  'unknown-table': 'Unknown table',
  'unknown-column': 'Unknown column',
  'unknown-function': 'Unknown function',
  quoting: 'Quoting mistake',
  syntax: 'Syntax error',
  other: 'Does not compile',
};

function describeCompile(check: CompileCheck): Finding | undefined {
  if (check.kind === 'not-applicable') return undefined;
  if (check.kind === 'not-checked') return didNotLook('Not compiled', sentence(check.why));
  if (check.kind === 'passed') return passed('Compiles', 'The engine compiled it, without executing it.');
  const { cause, message, closest } = check;
  const advice = closest ? ` ${cause === 'quoting' ? 'Write' : 'Closest:'} ${closest}.` : '';
  return objected(compileFailures[cause], sentence(message) + advice);
}

function describeFields(check: FieldsCheck): Finding | undefined {
  if (check.kind === 'not-applicable') return undefined;
  if (check.kind === 'not-checked') return didNotLook('Fields not checked', sentence(check.why));
  if (check.kind === 'no-inventory') {
    return didNotLook('Fields not checked', 'There was no sample to compare field paths with.');
  }
  const { unseen, undecided } = check;
  const beyond = undecided.length > 0 ? [`Beyond what the sample can decide: ${undecided.join(', ')}.`] : [];
  if (unseen.length > 0) {
    const headline = unseen.length === 1 ? `${unseen[0]?.path} not seen` : `${unseen.length} names not seen`;
    return objected(headline, [...unseen.map(({ message }) => sentence(message)), ...beyond].join(' '));
  }
  if (undecided.length > 0) return didNotLook('Some fields undecided', beyond.join(''));
  return passed('Fields seen in the sample', 'The collection and each field path were seen in the sample.');
}

const envelopeEffects: Record<Effect, Finding> = {
  reads: passed('Names a read', 'The operation and its stages name no write.'),
  writes: objected('Writes', 'This operation writes to the database.'),
  destructive: objected('Changes or removes data', 'This operation changes or removes data, so running it asks first.'),
  unknown: didNotLook('Operation not read', 'No known operation could be read from it, so running it asks first.'),
};

/** The one wording of a verdict, for the rail, the editor and the command line. */
export function describeVerdict(verdict: Verdict): VerdictWords {
  const findings: [CheckWords['id'], string, Finding | undefined][] = [
    ['guard', 'Read-only guard', describeGuard(verdict)],
    ['identifiers', 'Table names', describeIdentifiers(verdict.identifiers)],
    ['compile', 'Compile', describeCompile(verdict.compile)],
    ['effect', 'Operation', verdict.guardApplicable ? undefined : envelopeEffects[verdict.effect]],
    ['fields', 'Field paths', describeFields(verdict.fields)],
  ];
  const checks = findings.flatMap(([id, title, finding]) => (finding ? [{ id, title, ...finding }] : []));

  // The SQL checks' declining is read first. After it come objections, then whatever else did not look.
  const objections = checks.filter(({ look }) => look === 'objected');
  const gaps = checks.filter(({ look, headline }) => look === 'did-not-look' && headline !== declined.headline);
  const remarks = [...(verdict.guardApplicable ? [] : [declined]), ...objections, ...gaps];
  if (remarks.length === 0) {
    const detail = 'Each check looked, and none objected. That does not show that it answers the question.';
    return { ...passed('Checks passed', detail), checks, caveat };
  }
  return {
    look: objections.length > 0 ? 'objected' : 'did-not-look',
    headline: [...new Set(remarks.map(({ headline }) => headline))].join(' · '),
    detail: remarks.map(({ detail }) => detail).join(' '),
    checks,
    caveat,
  };
}
