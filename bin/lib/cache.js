import { homedir } from 'node:os';
import { join } from 'node:path';

function userCacheFolder() {
  if (process.env.XDG_CACHE_HOME) return process.env.XDG_CACHE_HOME;
  if (process.platform === 'win32') return process.env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local');
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

/**
 * Where Candor keeps something it can fetch or compute again.
 * @param {string} name
 */
export function cachePath(name) {
  return join(userCacheFolder(), 'candor', name);
}
