import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol, session } from 'electron';
import { pageHeaders, rendererFolder } from '../page-policy.ts';

export const pageUrl = 'candor://app/index.html';

const mediaTypes: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** Must be called before the app is ready. */
export function declareScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'candor', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

async function serveFile({ url }: Request): Promise<Response> {
  // A parsed URL's path has no dot segments, and it is not decoded, so it stays inside the folder.
  const path = join(rendererFolder, new URL(url).pathname);
  const headers = { ...pageHeaders(), 'Content-Type': mediaTypes[extname(path)] ?? 'application/octet-stream' };
  return readFile(path).then(
    (body) => new Response(body, { headers }),
    () => new Response(null, { status: 404 }),
  );
}

/** Serves the renderer, and takes the network and the machine's devices away from it. */
export function servePage(): void {
  const { defaultSession } = session;
  const granted = (permission: string) => ['clipboard-read', 'clipboard-sanitized-write'].includes(permission);
  protocol.handle('candor', serveFile);
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.setPermissionCheckHandler((_, permission) => granted(permission));
  defaultSession.setPermissionRequestHandler((_, permission, answer) => answer(granted(permission)));
  defaultSession.on('will-download', (event) => event.preventDefault());
}
