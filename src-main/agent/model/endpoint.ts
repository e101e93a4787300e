import { CandorError } from '#shared/errors.ts';

export interface Endpoint {
  /** As `normalizeBaseUrl` gives it. */
  baseUrl: string;
  apiKey?: string;
}

export interface ModelConfig extends Endpoint {
  model: string;
  contextTokens?: number;
  /** How long the endpoint may stay silent. */
  stallMs?: number;
}

export const defaultContextTokens = 32_000;

/** Node's `fetch` gives up on a silent server after this long. */
export const longestStallMs = 300_000;

/** A model on this machine may read a prompt for minutes before its first word. */
export function stallMsOf({ baseUrl, stallMs }: ModelConfig): number {
  const isLocal = ['localhost', '127.0.0.1', '[::1]'].includes(new URL(baseUrl).hostname);
  return stallMs ?? (isLocal ? longestStallMs : 120_000);
}

/** One spelling for each endpoint, since keys and consent are filed under it. A bare host gains `/v1`. */
export function normalizeBaseUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new CandorError('configuration', "The model's base URL is not an http or https address.", {
      hint: 'Write it like http://localhost:11434/v1.',
    });
  }
  if (url.username || url.password || url.search) {
    throw new CandorError('configuration', "The model's base URL may not hold a user, a password or a query.", {
      hint: 'The address is shown and stored with each run. Give the key as the API key.',
    });
  }
  const segments = url.pathname.split('/').filter(Boolean);
  const path = `/${segments.join('/')}`.replace(/\/chat\/completions$/, '');
  return url.origin + (path.length > 1 ? path : '/v1');
}
