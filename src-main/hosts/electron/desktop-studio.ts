import { basename } from 'node:path';
import { RPCHandler } from '@orpc/server/message-port';
import { type BrowserWindow, dialog, type MessagePortMain, safeStorage, utilityProcess } from 'electron';
import { openCore } from '../../core.ts';
import type { LaunchChild } from '../../providers/worker-process.ts';
import type { Keychain } from '../../store/secrets.ts';
import { type Host, Studio } from '../../studio/context.ts';
import { router } from '../../studio/router.ts';
import { handlerOptions } from '../../studio/rpc-errors.ts';
import { writeWhole } from '../../util/write-whole.ts';
import { setMenu } from './menu.ts';

/** Linux without a keyring has `basic_text`, whose key is public. */
function systemKeychain(): Keychain | undefined {
  const isPlain = process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text';
  if (isPlain || !safeStorage.isEncryptionAvailable()) return undefined;
  return { encrypt: (text) => safeStorage.encryptString(text), decrypt: (bytes) => safeStorage.decryptString(bytes) };
}

const launchUtility: LaunchChild = (file, listeners) => {
  const child = utilityProcess.fork(file, [], { serviceName: `Candor ${basename(file, '.js')}` });
  child.on('message', listeners.message);
  child.once('exit', () => listeners.exit());
  // Its own `kill` asks politely, which a busy engine does not hear, and does nothing before the process has started.
  const kill = () => (child.pid === undefined ? child.once('spawn', kill) : child.kill() && forceKill(child.pid));
  return { send: (message) => child.postMessage(message), kill: () => void kill() };
};

function forceKill(processId: number | undefined): void {
  try {
    if (processId !== undefined) process.kill(processId, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

export function openDesktopStudio(window: BrowserWindow, target: string | undefined) {
  const host: Host = {
    kind: 'electron',
    target,
    async saveFile(suggestedName, write) {
      const { canceled, filePath } = await dialog.showSaveDialog(window, { defaultPath: basename(suggestedName) });
      if (canceled) return undefined;
      await writeWhole(filePath, write);
      return { name: basename(filePath) };
    },
    async chooseFile(title, extensions) {
      const filters = [
        ...(extensions.length > 0 ? [{ name: title, extensions }] : []),
        { name: 'All files', extensions: ['*'] },
      ];
      const { filePaths } = await dialog.showOpenDialog(window, { title, filters, properties: ['openFile'] });
      return filePaths[0];
    },
    setMenu: (items) => setMenu(items, (id) => studio.events.publish('app', { type: 'command', id })),
  };
  const studio = new Studio(openCore({ client: 'studio', keychain: systemKeychain(), launch: launchUtility }), host);
  const handler = new RPCHandler(router, handlerOptions);
  return {
    studio,
    connect(port: MessagePortMain): void {
      handler.upgrade(port, { context: { studio } });
      port.start();
    },
  };
}
