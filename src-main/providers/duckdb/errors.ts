import { CandorError, type ErrorCode } from '#shared/errors.ts';

/** An error as DuckDB words it under `errors_as_json`. */
export interface EngineError {
  /** Such as `Binder`, `Catalog` or `IO`. */
  type: string;
  message: string;
  name?: string;
  /** UTF-8 offset into the statement. */
  position?: number;
}

export function readEngineError(error: unknown): EngineError {
  const text = (error instanceof Error ? error.message : String(error)).replace(/^Failed to \w+ statements?: /, '');
  const [, prefix = '', rest = text] = /^([A-Za-z ]+) Error: (.*)$/s.exec(text) ?? [];
  try {
    const fields: Record<string, string | undefined> = JSON.parse(rest);
    return {
      type: fields.exception_type ?? prefix,
      message: fields.exception_message ?? rest,
      name: fields.name,
      position: fields.position === undefined ? undefined : Number(fields.position),
    };
  } catch {
    return { type: prefix, message: rest };
  }
}

export function characterOffset(text: string, byteOffset: number): number {
  return Buffer.from(text).toString('utf8', 0, byteOffset).length;
}

/** `statement` is given when positions refer to it. */
export function toCandorError(error: unknown, statement?: string): CandorError {
  if (error instanceof CandorError) return error;
  const { type, message, position } = readEngineError(error);
  if (/^(FATAL|INTERNAL)$/.test(type)) {
    return new CandorError('unavailable', `DuckDB failed and has to be restarted: ${message.split('\n', 1)[0]}`, {
      engineCode: type,
      hint: 'Committed work is kept. Run the statement again to reopen the database.',
      sessionLost: true,
    });
  }
  if (message.startsWith('Corrupt database file')) {
    return new CandorError('database_error', `The database file is damaged. ${message}`, {
      engineCode: type,
      hint: 'Work on a copy. Other tables may still be readable; restore this one from a backup.',
    });
  }
  let code: ErrorCode = 'database_error';
  if (type === 'Parser') code = 'syntax_error';
  if (type === 'TransactionContext' && /conflict/i.test(message)) code = 'conflict';
  return new CandorError(code, message.trim(), {
    engineCode: type || undefined,
    position: statement === undefined || position === undefined ? undefined : characterOffset(statement, position),
    hint: /\bINSTALL \w+/.test(message) ? 'Candor downloads and loads an extension only when you ask.' : undefined,
  });
}

export function explainOpenFailure(error: unknown, path: string): CandorError {
  const { type, message } = readEngineError(error);
  if (/Could not set lock|being used by another process/.test(message)) {
    const holder = /(?:held|open) in\s+(.+? \(PID \d+\))/s.exec(message)?.[1] ?? 'another program';
    return new CandorError('unavailable', `${path} is locked by ${holder}.`, {
      hint: 'DuckDB lets one process at a time open a file. Close it there; in another Candor window, choose Disconnect.',
    });
  }
  if (/version number|newer version/i.test(message)) {
    return new CandorError('unavailable', `${path} was written by a DuckDB that this one cannot read. ${message}`, {
      hint: 'Move the data with EXPORT DATABASE in the version that wrote it, and IMPORT DATABASE here.',
    });
  }
  if (/Corrupt|Serialization/.test(type) || /not a valid DuckDB|Could not read (enough|all) bytes/.test(message)) {
    return new CandorError('unavailable', `${path} is damaged or is not a DuckDB database. ${message}`, {
      hint: 'The file was not changed. Check that it was copied whole, or restore it from a backup.',
    });
  }
  return new CandorError('unavailable', `${path} could not be opened. ${message}`);
}
