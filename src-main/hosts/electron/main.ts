import { existsSync, mkdirSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { join, resolve } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { describeError } from '#shared/errors.ts';
import { dataFolder } from '../../store/home.ts';
import { declareScheme, servePage } from './page.ts';
import { openWindow, reloadAfterCrash } from './window.ts';

/** The first argument after the program that is not one of Chromium's switches. A path is made absolute. */
function namedTarget(): string | undefined {
  const target = process.argv.filter((argument) => !argument.startsWith('-'))[process.defaultApp ? 2 : 1];
  return target !== undefined && target !== 'sample' && existsSync(target) ? resolve(target) : target;
}

async function start(): Promise<void> {
  let target = namedTarget();
  let open: (named: string) => void = (named) => (target = named);
  app.on('open-file', (event, path) => {
    event.preventDefault();
    open(path);
  });
  await app.whenReady();

  // The window starts to load while the rest of the main process does.
  servePage();
  const window = openWindow();
  const opening = import('./desktop-studio.ts').then(({ openDesktopStudio }) => openDesktopStudio(window, target));
  window.webContents.ipc.on(
    'candor:connect',
    ({ ports: [port] }) => void opening.then(({ connect }) => port && connect(port)),
  );
  const { studio } = await opening;

  open = (named) => studio.events.publish('app', { type: 'open', target: named });
  app.on('second-instance', (_event, _argv, _folder, data) => {
    const { target: named } = data as { target?: string };
    if (named) open(named);
    if (window.isMinimized()) window.restore();
    window.focus();
  });
  reloadAfterCrash(window, (reason) => {
    studio.problems.push({
      code: 'internal',
      message: `The window stopped (${reason}) and was opened again.`,
      hint: 'Your tabs and their text are back. Open transactions were rolled back, and staged changes are gone.',
    });
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    void studio[Symbol.asyncDispose]().finally(() => app.exit());
  });
}

function fail(error: unknown): void {
  const { message, hint } = describeError(error);
  console.error(message);
  dialog.showErrorBox('Candor cannot start', [message, hint].filter(Boolean).join('\n\n'));
  app.exit(2);
}

try {
  const folder = join(dataFolder(), 'window');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  app.setName('Candor');
  app.setPath('userData', folder);
  enableCompileCache(join(folder, 'compiled'));
  Menu.setApplicationMenu(null);
  declareScheme();
  if (app.requestSingleInstanceLock({ target: namedTarget() })) start().catch(fail);
  else app.quit();
} catch (error) {
  fail(error);
}
