import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The data folder: `CANDOR_HOME`, or the platform's place for application data. */
export function dataFolder(): string {
  const { CANDOR_HOME, APPDATA, XDG_DATA_HOME } = process.env;
  if (CANDOR_HOME) return resolve(CANDOR_HOME);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Candor');
  if (process.platform === 'win32') return join(APPDATA || homedir(), 'Candor');
  return join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'candor');
}
