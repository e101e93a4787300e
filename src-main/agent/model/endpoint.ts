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
