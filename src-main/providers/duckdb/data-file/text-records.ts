import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { CandorError, describeError } from '#shared/errors.ts';
import { limits } from '#shared/limits.ts';
import { badFile, type SourceContext } from './source.ts';

export type TextFile = Pick<SourceContext, 'path' | 'encoding' | 'signal'>;

const lineEnd = /\r\n?|\n/g;
export const countLineEnds = (text: string) => text.match(lineEnd)?.length ?? 0;

function decoderFor({ encoding = 'utf-8' }: TextFile) {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new CandorError('invalid_argument', `There is no encoding "${encoding}".`, {
      hint: 'Common ones are utf-8, utf-16, windows-1252 and shift_jis.',
    });
  }
}

/** A file's text, without its byte order mark. */
export async function* textChunks(file: TextFile): AsyncGenerator<string> {
  const { path, signal } = file;
  const decoder = decoderFor(file);
  const raw = createReadStream(path, { highWaterMark: 256 * 1024 });
  try {
    for await (const chunk of /\.gz$/i.test(path) ? pipeline(raw, createGunzip(), () => {}) : raw) {
      signal.throwIfAborted();
      yield decoder.decode(chunk as Buffer, { stream: true });
    }
    yield decoder.decode();
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof TypeError)) throw badFile(path, `It cannot be read: ${describeError(error).message}`);
    throw badFile(
      path,
      `The text is not in the ${decoder.encoding.toUpperCase()} encoding.`,
      'Save it as UTF-8, or import it and name its encoding, such as windows-1252 or utf-16.',
    );
  }
}

export async function readHead(file: TextFile): Promise<{ text: string; whole: boolean }> {
  let text = '';
  for await (const chunk of textChunks(file)) {
    if (text.length >= 128 * 1024 && chunk) return { text, whole: false };
    text += chunk;
  }
  if (text.trim() === '') throw badFile(file.path, 'The file is empty.');
  return { text, whole: true };
}

/**
 * Takes whole records from the start of a text, and says how much of it they used.
 * With `last`, no more text will come, so whatever is left is a record or an error.
 */
export type TakeRecords<Item> = (text: string, last: boolean) => { records: Item[]; used: number };

/** A file's records, some at a time. */
export async function* scanRecords<Item>(
  file: TextFile,
  take: TakeRecords<Item>,
  line: () => number,
): AsyncGenerator<Item[]> {
  let pending = '';
  let retryAt = 0;
  for await (const chunk of textChunks(file)) {
    pending += chunk;
    if (pending.length < retryAt) continue;
    const { records, used } = take(pending, false);
    pending = pending.slice(used);
    if (pending.length > limits.recordCharacters) {
      const size = `${limits.recordCharacters / 1024 ** 2} MiB`;
      throw new CandorError('limit_exceeded', `The record on line ${line()} is longer than ${size}.`, {
        hint: 'Look there for a quote or a bracket that is never closed.',
      });
    }
    // Waiting for twice the text keeps the time linear when one record spans many chunks.
    retryAt = Math.min(pending.length * 2, limits.recordCharacters);
    yield records;
  }
  yield take(pending, true).records;
}
