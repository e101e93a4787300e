/** Stable codes. They are also the `outcome` of a failed call in the audit trail. */
export type ErrorCode =
  // The request is wrong.
  | 'invalid_argument'
  | 'configuration'
  | 'limit_exceeded'
  // Candor refuses it.
  | 'forbidden'
  | 'forbidden_sql'
  | 'reason_required'
  | 'confirmation_required'
  | 'unsupported'
  // The database or the model failed.
  | 'password_required'
  | 'unavailable'
  | 'syntax_error'
  | 'database_error'
  | 'conflict'
  | 'model_error'
  | 'timeout'
  // Everything else.
  | 'cancelled'
  | 'audit_unavailable'
  | 'internal';

export interface ErrorDetails {
  /** What to do next. */
  hint?: string;
  /** UTF-16 offset into the statement. */
  position?: number;
  /** SQLSTATE, or the engine's own code. */
  engineCode?: string;
  /** The session ended with this error, and its transaction, temporary tables and settings went with it. */
  sessionLost?: boolean;
  /** With `password_required`: the secret that is missing, if it is not the database's password. */
  secret?: 'sshSecret' | 'keyPassphrase';
  /** An SSH host is not known yet. To trust it, save `accepted` as the address's `ssh.hostKey`. */
  unknownHost?: { host: string; fingerprint: string; accepted: string };
}

/** An error as it crosses a process boundary. */
export interface ErrorInfo extends ErrorDetails {
  code: ErrorCode;
  message: string;
}

export class CandorError extends Error {
  readonly code: ErrorCode;
  readonly details: ErrorDetails;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }

  static from({ code, message, ...details }: ErrorInfo): CandorError {
    return new CandorError(code, message, details);
  }
}

export function describeError(error: unknown): ErrorInfo {
  if (error instanceof CandorError) return { code: error.code, message: error.message, ...error.details };
  return { code: 'internal', message: error instanceof Error ? error.message : String(error) };
}

/** A cancel or a time limit that the database never answered. */
export function unconfirmedStop(reason: unknown): CandorError {
  const { code, message } =
    reason instanceof CandorError ? reason : new CandorError('cancelled', 'The statement was cancelled.');
  return new CandorError(code, message, {
    hint: 'The database did not confirm that it stopped, so the connection was dropped. A write may still have happened.',
    sessionLost: true,
  });
}
