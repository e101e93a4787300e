import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { CandorError, describeError } from '#shared/errors.ts';
import { checkSize } from '#shared/statements.ts';

/** Reads a script in UTF-8, and stops as soon as it is past the limit. */
export async function readText(source: Readable, name: string): Promise<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let text = '';
  try {
    for await (const chunk of source) {
      text += decoder.decode(chunk as Buffer, { stream: true });
      checkSize('script', text);
    }
    text += decoder.decode();
    // UTF-16 without a byte order mark is valid UTF-8, with a NUL beside each letter.
    if (text.includes('\0')) throw new TypeError('NUL');
    return text;
  } catch (error) {
    if (error instanceof CandorError) throw error;
    if (error instanceof TypeError) {
      throw new CandorError('invalid_argument', `${name} is not UTF-8 text.`, {
        hint: 'Save it as UTF-8 and try again.',
      });
    }
    throw new CandorError('invalid_argument', `${name} cannot be read: ${describeError(error).message}`);
  }
}

export const readTextFile = (path: string) => readText(createReadStream(path), path);
