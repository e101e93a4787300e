import { randomUUID } from 'node:crypto';
import { createReadStream, mkdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { SavedFile } from '#shared/rpc/app.ts';
import { scratchPath } from '../../util/scratch.ts';
import { writeWhole } from '../../util/write-whole.ts';

/** Files that wait, in a private folder, for the browser to fetch them once. */
export class Downloads implements AsyncDisposable {
  readonly #waiting = new Map<string, { path: string; name: string }>();
  readonly #folder = scratchPath();

  async add(suggestedName: string, write: (path: string) => Promise<void>): Promise<SavedFile> {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const id = randomUUID();
    const file = { path: join(this.#folder, id), name: basename(suggestedName).toWellFormed() };
    await writeWhole(file.path, write);
    this.#waiting.set(`/downloads/${id}`, file);
    return { name: file.name, downloadUrl: `downloads/${id}` };
  }

  /** False if no file waits at `url`. */
  send(url: string, response: ServerResponse): boolean {
    const file = this.#waiting.get(url);
    if (!file) return false;
    this.#waiting.delete(url);
    response.writeHead(200, {
      'Content-Type': 'application/octet-stream',
      'Content-Length': statSync(file.path).size,
      'Content-Disposition': `attachment; filename*=UTF-8''${encodeURIComponent(file.name).replaceAll("'", '%27')}`,
    });
    void Promise.allSettled([pipeline(createReadStream(file.path), response)]).then(() =>
      rm(file.path, { force: true }),
    );
    return true;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await rm(this.#folder, { recursive: true, force: true });
  }
}
