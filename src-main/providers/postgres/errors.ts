import { DatabaseError } from 'pg-protocol';
import { CandorError, type ErrorCode } from '#shared/errors.ts';

const codes: Record<string, ErrorCode> = {
  '42601': 'syntax_error',
  '40001': 'conflict',
  '40P01': 'conflict',
};

const hints: Record<string, string> = {
  '25P02': 'Roll back the transaction, or roll back to a savepoint.',
};

/** PostgreSQL counts code points, from 1. */
export function utf16Offset(text: string, position: number): number {
  let offset = 0;
  for (let i = 1; i < position && offset < text.length; i++) offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
  return offset;
}

/** Gives a server's error its code and, for one about `statement`, its position. Other errors pass unchanged. */
export function translate(error: unknown, statement?: string): unknown {
  if (!(error instanceof DatabaseError)) return error;
  const { code = '', message, detail, hint = hints[code], position } = error;
  return new CandorError(codes[code] ?? 'database_error', detail ? `${message}\n${detail}` : message, {
    engineCode: code,
    ...(hint && { hint }),
    ...(position && statement !== undefined && { position: utf16Offset(statement, Number(position)) }),
  });
}

export const sqlState = (error: unknown) => (error instanceof DatabaseError ? error.code : undefined);

export function connectionLost(cause: Error | undefined): CandorError {
  return new CandorError('unavailable', `The connection to PostgreSQL was lost${cause ? `: ${cause.message}` : ''}.`, {
    hint: 'An open transaction was rolled back, but a statement that had finished may have committed.',
    engineCode: sqlState(cause),
    sessionLost: true,
  });
}

export function cancelled({ reason }: AbortSignal): CandorError {
  return reason instanceof CandorError ? reason : new CandorError('cancelled', 'The statement was cancelled.');
}
