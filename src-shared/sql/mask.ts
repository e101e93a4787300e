import type { SqlDialect } from '../engine.ts';
import { Scanner } from './scanner.ts';

const mask = '***';
const mayHoldSecret = /passw|pwd|secret|token|encryption_key|:\/\/|pragma/i;
/** A string that follows one of these names, directly or after `=` or `TO`, is a secret. */
const secretName =
  /(?:^|_)(?:(?:ssl)?password|passwd|pwd|secret|token|secret_access_key|encryption_key)$|^connection_string$/i;
const pragmaKey = /^(?:hex|text)?(?:re)?key$/i;

/** Secrets inside a string or comment: a connection string, or the statements of a DO block. */
const embedded = [
  /(:\/\/[^\s:/@'"]{0,256}:)(?!\d+\/)[^\s'"]{1,512}(?=@)/g,
  /(\b(?:password|pwd)\s{0,16}(?:=\s{0,16})?E?('{1,2}))(?!')(?:[^']|\2\2){1,1024}/gi,
  /(\b(?:(?:ssl)?password|pwd|(?:motherduck_)?token)\s{0,16}=\s{0,16})[^\s'";&]+/gi,
];

const maskEmbedded = (text: string) => embedded.reduce((masked, pattern) => masked.replace(pattern, `$1${mask}`), text);

/** The text with each password, token and key replaced by `***`. */
export function maskSecrets(text: string, dialect: SqlDialect): string {
  if (!mayHoldSecret.test(text)) return text;
  const scanner = new Scanner(text, dialect);
  let masked = '';
  let copied = 0;
  let previous = '';
  let secretFollows = false;
  let isPragma = false;
  while (scanner.next()) {
    const { kind, text: token } = scanner;
    let replacement = token;
    if (secretFollows && (kind === 'string' || (kind === 'quoted' && isPragma))) replacement = `'${mask}'`;
    else if (kind === 'string' || kind === 'comment' || kind === 'quoted') {
      if (mayHoldSecret.test(token)) replacement = maskEmbedded(token);
    }
    if (replacement !== token) {
      masked += text.slice(copied, scanner.start) + replacement;
      copied = scanner.end;
    }
    // A secret may go on in a second string.
    if (kind === 'comment' || kind === 'string' || (secretFollows && /^(?:[=:>(]|to)$/i.test(token))) continue;
    const name = kind === 'quoted' ? token.slice(1, -1) : kind === 'word' ? token : '';
    isPragma = previous.toUpperCase() === 'PRAGMA';
    secretFollows = secretName.test(name) || (isPragma && pragmaKey.test(name));
    previous = name;
  }
  return masked + text.slice(copied);
}
