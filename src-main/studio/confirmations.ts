import { hash, randomUUID } from 'node:crypto';
import type { RunRequest } from '#shared/rpc/editor.ts';

const digest = ({ connectionId, text, parameters }: RunRequest) =>
  hash('sha256', JSON.stringify([connectionId, text, parameters]));

/** The gate's open question in each tab. Its token answers it once, and for that very request. */
export class Confirmations implements AsyncDisposable {
  readonly #asked = new Map<string, { token: string; request: string }>();

  ask(request: RunRequest): string {
    const token = randomUUID();
    this.#asked.set(request.tabId, { token, request: digest(request) });
    return token;
  }

  answers(request: RunRequest): boolean {
    const asked = this.#asked.get(request.tabId);
    this.#asked.delete(request.tabId);
    return asked !== undefined && asked.token === request.confirmation && asked.request === digest(request);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#asked.clear();
  }
}
