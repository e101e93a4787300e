export type Effect = 'reads' | 'writes' | 'destructive' | 'unknown';

/** UTF-16 offsets into the checked text. */
export interface Span {
  start: number;
  end: number;
}

export type IdentifiersCheck =
  | { kind: 'checked'; unknown: string[] }
  | { kind: 'no-inventory' }
  | { kind: 'not-applicable' };

export type CompileCheck =
  | { kind: 'passed' }
  | {
      kind: 'failed';
      message: string;
      cause: 'unknown-table' | 'unknown-column' | 'unknown-function' | 'quoting' | 'syntax' | 'other';
      /** The name that the engine objected to. */
      name?: string;
      span?: Span;
      /** The closest real name, unquoted. For a quoting mistake, the string literal to write. */
      closest?: string;
    }
  | { kind: 'not-checked'; why: string }
  | { kind: 'not-applicable' };

export interface UnseenPath {
  path: string;
  closest?: string;
  /** A whole sentence that states the check's reach. */
  message: string;
  /** The collection whose sample lacks the path. Absent for an unknown collection, or a path that a stage removed. */
  collection?: string;
  span?: Span;
}

export type FieldsCheck =
  | { kind: 'checked'; unseen: UnseenPath[]; undecided: string[] }
  | { kind: 'not-checked'; why: string }
  | { kind: 'no-inventory' }
  | { kind: 'not-applicable' };

/** What the checks found about a statement, and how far each looked. */
export interface Verdict {
  /** False on MongoDB, which the SQL guard cannot read. */
  guardApplicable: boolean;
  /** False on MongoDB: a guard that read nothing vouches for nothing. */
  readOnly: boolean;
  guardViolation?: string;
  identifiers: IdentifiersCheck;
  compile: CompileCheck;
  fields: FieldsCheck;
  effect: Effect;
  /** Worth knowing, but no objection: an aggregate with no `$limit`. */
  notes: string[];
}

export interface StatementSpan extends Span {
  text: string;
}

/** What a statement's text says it does. */
export interface Classification {
  effect: Effect;
  /** Why the SQL guard does not take it for a plain read. Always absent on MongoDB. */
  violation?: string;
  /** Present when the confirmation gate asks: the reason, as a sentence for the person. */
  confirm?: string;
}
