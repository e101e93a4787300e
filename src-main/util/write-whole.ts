import { randomUUID } from 'node:crypto';
import { realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/**
 * Has `write` fill a file beside `chosen`, which takes its place only once it is complete.
 * A file that is replaced stays as private as it was, and a link to it stays a link.
 */
export async function writeWhole(chosen: string, write: (path: string) => Promise<void>): Promise<void> {
  const earlier = await stat(chosen).catch(() => undefined);
  const path = earlier?.isFile() ? await realpath(chosen) : chosen;
  const partial = join(dirname(path), `.${basename(path)}.${randomUUID().slice(0, 8)}.partial`);
  try {
    if (earlier?.isFile()) await writeFile(partial, '', { mode: earlier.mode });
    await write(partial);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
