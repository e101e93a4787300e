import { BSON, MongoAPIError, MongoError, MongoNetworkError, MongoParseError } from 'mongodb';
import { MongoServerError, MongoServerSelectionError } from 'mongodb';
import { CandorError, describeError } from '#shared/errors.ts';

const authenticationFailed = 18;
const unauthorized = 13;
const maxTimeExpired = 50;
/** The server is shutting down, or is no longer the primary. */
const memberChanged = new Set<unknown>([6, 7, 89, 91, 189, 9001, 10_107, 11_600, 11_602, 13_435, 13_436]);

/** A read that failed this way may succeed on a new connection, or on the next primary. */
export const isTransient = (error: unknown) =>
  error instanceof MongoNetworkError || (error instanceof MongoServerError && memberChanged.has(error.code));

export function unreachable({ message }: Error): CandorError {
  const hint = /certificate|tls|ssl/i.test(message)
    ? 'Check the TLS options. A private authority is trusted through tlsCAFile.'
    : 'Check the host and port, that the server is running, and whether it needs TLS.';
  return new CandorError('unavailable', `MongoDB cannot be reached: ${message}`, { hint });
}

export function connectionLost({ message }: Error): CandorError {
  return new CandorError('unavailable', `The connection to MongoDB was lost: ${message}`, {
    hint: 'No write was sent again. One that had reached the server may have been applied, whole or in part.',
  });
}

function serverError({ code, codeName, message }: MongoServerError): CandorError {
  const engineCode = codeName ?? String(code);
  if (code === maxTimeExpired)
    return new CandorError('timeout', 'The operation ran past its time limit.', { engineCode });
  if (code === authenticationFailed) {
    const hint = 'Check the user name and password, and that authSource names the database that holds the user.';
    return new CandorError('password_required', 'MongoDB refused the user name or password.', { engineCode, hint });
  }
  const hint = code === unauthorized ? 'Connect as a user whose roles allow this.' : undefined;
  return new CandorError('database_error', message, { engineCode, hint });
}

export function toCandorError(error: unknown): CandorError {
  if (error instanceof CandorError) return error;
  if (error instanceof MongoError && (isTransient(error) || error instanceof MongoServerSelectionError)) {
    return unreachable(error);
  }
  if (error instanceof MongoServerError) return serverError(error);
  const { message } = describeError(error);
  if (error instanceof MongoParseError) return new CandorError('configuration', message);
  if (BSON.BSONError.isBSONError(error)) return new CandorError('invalid_argument', message);
  // The driver's buffer for one command is a little over the server's limit.
  if (error instanceof RangeError) return new CandorError('limit_exceeded', 'A MongoDB command may be 16 MiB at most.');
  if (error instanceof MongoError && !(error instanceof MongoAPIError)) return unreachable(error);
  return new CandorError('database_error', message);
}
