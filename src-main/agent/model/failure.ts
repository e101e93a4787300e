import { CandorError } from '#shared/errors.ts';
import { clip } from '../tokens.ts';
import type { Endpoint } from './endpoint.ts';

export type FailureKind = 'rate-limit' | 'server' | 'cut' | 'stall' | 'overflow' | 'no-tools' | 'rejected';

const hints: Partial<Record<FailureKind, string>> = {
  'rate-limit': 'Wait a moment and ask again.',
  stall: 'Check the server. For a slow one, set a smaller context, which shortens the prompt.',
  overflow: 'Give the model a larger context, or ask a shorter question in a new conversation.',
  'no-tools': 'Choose a model that can call tools, or ask in plan mode.',
};

export class ModelFailure extends CandorError {
  readonly kind: FailureKind;
  readonly retryAfterMs: number | undefined;

  constructor(kind: FailureKind, message: string, options: { hint?: string; retryAfterMs?: number } = {}) {
    super('model_error', message, { hint: options.hint ?? hints[kind] });
    this.kind = kind;
    this.retryAfterMs = options.retryAfterMs;
  }
}

// Servers agree on no code for these two, so their words are read.
const overflowWords =
  /context[ _](length|size|window)|maximum context|too many tokens|(prompt|input|request) (is )?too (long|large)/i;
const toolWords = /\btools?\b|tool[_ ](choice|use|call)|function.call/i;
const refusalWords = /support|require|not (enabled|allowed|available)|unrecognized|unknown (field|param)/i;

function kindOf(status: number | undefined, words: string): FailureKind {
  if (overflowWords.test(words) || status === 413) return 'overflow';
  if (status === 429) return /insufficient_quota/.test(words) ? 'rejected' : 'rate-limit';
  if (toolWords.test(words) && refusalWords.test(words)) return 'no-tools';
  return status === undefined || status === 408 || status >= 500 ? 'server' : 'rejected';
}

function hintFor(status: number | undefined): string | undefined {
  if (status === 401 || status === 403) return 'Check the API key.';
  if (status === 404) return "Check the base URL and the model's name.";
  if (status && status >= 300 && status < 400) return 'Candor follows no redirect. Give the final address.';
  return undefined;
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after');
  if (!value) return undefined;
  const wait = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

/** A server may quote the key in its error. A very short key is a placeholder, and would match ordinary words. */
function withoutKey(text: string, { apiKey }: Endpoint): string {
  return clip(apiKey && apiKey.length >= 6 ? text.replaceAll(apiKey, '[key]') : text, 1000);
}

/** The server answered with an error: its own words are kept. */
export function serverFailure(
  error: { status?: number; message: string; code?: string | null; headers?: Headers },
  endpoint: Endpoint,
): ModelFailure {
  return new ModelFailure(
    kindOf(error.status, `${error.code} ${error.message}`),
    `The model's server answered: ${withoutKey(error.message, endpoint)}`,
    { hint: hintFor(error.status), retryAfterMs: retryAfterMs(error.headers) },
  );
}

/** No whole answer arrived. */
export function transportFailure(error: unknown, endpoint: Endpoint): ModelFailure {
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  const code = root instanceof Error && 'code' in root ? String(root.code) : '';
  const why = withoutKey((root instanceof Error && root.message) || code || String(root), endpoint);
  if (/^UND_ERR_(?:HEADERS|BODY)_TIMEOUT$/.test(code))
    return new ModelFailure('stall', `The model fell silent: ${why}`);
  if (root instanceof SyntaxError || ['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE'].includes(code)) {
    return new ModelFailure('cut', `The model's reply broke off: ${why}`);
  }
  return new ModelFailure('rejected', `Could not reach ${endpoint.baseUrl}: ${why}`, {
    hint: 'Check that the server is running and that the base URL is right.',
  });
}
