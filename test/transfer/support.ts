import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileImport } from '#main/transfer/import/file-import.ts';
import { scratchDir } from '../support/run.ts';

export function fileOf(name: string, content: string | Buffer): string {
  const path = join(scratchDir(), name);
  writeFileSync(path, content);
  return path;
}

export async function importFile(core, target, path: string, table: string, options = {}) {
  await using job = new FileImport(
    core,
    target,
    { path, table: { name: table }, ...options },
    new AbortController().signal,
  );
  const preview = await job.preview();
  return { ...preview, ...(await job.load(preview)) };
}

/** Exports through the window's `api`, and gives the outcome with the file's path. */
export async function exportFile(studio, source, format: string, { name = 'out', signal = undefined } = {}) {
  const outcome = (await Array.fromAsync(await studio.api.transfer.export({ source, format, name }, { signal }))).at(
    -1,
  );
  return { ...outcome, path: join(studio.folder, outcome.file.name) };
}
