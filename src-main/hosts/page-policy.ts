import { join } from 'node:path';

/** The built renderer, from the built main process. */
export const rendererFolder = join(import.meta.dirname, '..', 'renderer');

/** The page loads its own files and nothing else. Monaco and the grid position things with inline styles. */
export function pageHeaders(connectTo = "'none'"): Record<string, string> {
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    `connect-src ${connectTo}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return {
    'Content-Security-Policy': policy.join('; '),
    'Referrer-Policy': 'no-referrer',
    'X-Content-Type-Options': 'nosniff',
  };
}
