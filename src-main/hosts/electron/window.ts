import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, BrowserWindow, dialog, nativeTheme, type Rectangle, screen } from 'electron';
import { pageUrl } from './page.ts';

type Placement = Partial<Rectangle> & { maximized?: boolean };

const placementFile = () => join(app.getPath('userData'), 'placement.json');

/** Where the window was, if that is still on a screen. */
function lastPlacement(): Placement {
  try {
    const placement = JSON.parse(readFileSync(placementFile(), 'utf8')) as Rectangle;
    const area = screen.getDisplayMatching(placement).workArea;
    const overlaps = (start: 'x' | 'y', size: 'width' | 'height') =>
      placement[start] < area[start] + area[size] && placement[start] + placement[size] > area[start];
    return overlaps('x', 'width') && overlaps('y', 'height') ? placement : {};
  } catch {
    return {};
  }
}

function rememberPlacement(window: BrowserWindow): void {
  try {
    writeFileSync(placementFile(), JSON.stringify({ ...window.getNormalBounds(), maximized: window.isMaximized() }));
  } catch {
    // A full disk must not keep the window from closing.
  }
}

function confirmLeaving(window: BrowserWindow): boolean {
  const choice = dialog.showMessageBoxSync(window, {
    type: 'warning',
    message: 'Quit and lose uncommitted work?',
    detail: 'Open transactions are rolled back, and staged changes are discarded.',
    buttons: ['Keep working', 'Quit'],
    defaultId: 0,
    cancelId: 0,
  });
  return choice === 1;
}

/** A page that stops again this soon may do so at every start, so the person decides whether to go on. */
const repeatedWithinMs = 30_000;

async function confirmReloading(window: BrowserWindow, reason: string): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: `The window stopped again (${reason}).`,
    detail: 'Your tabs are saved.',
    buttons: ['Open it again', 'Quit'],
  });
  return response === 0;
}

export function reloadAfterCrash(window: BrowserWindow, onCrash: (reason: string) => void): void {
  let reloadedAt = -Infinity;
  async function recover(reason: string): Promise<void> {
    if (window.isDestroyed()) return;
    if (Date.now() - reloadedAt < repeatedWithinMs && !(await confirmReloading(window, reason))) return app.quit();
    reloadedAt = Date.now();
    onCrash(reason);
    window.reload();
  }
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    // Reloading inside this event takes the main process down too.
    if (reason !== 'clean-exit') setTimeout(() => void recover(reason));
  });
}

export function openWindow(): BrowserWindow {
  const { x, y, width = 1440, height = 900, maximized } = lastPlacement();
  const window = new BrowserWindow({
    x,
    y,
    width,
    height,
    minWidth: 800,
    minHeight: 500,
    title: 'Candor',
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#17181c' : '#ffffff',
    webPreferences: {
      preload: join(import.meta.dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  if (maximized) window.maximize();
  window.on('close', () => rememberPlacement(window));

  const page = window.webContents;
  page.setWindowOpenHandler(() => ({ action: 'deny' }));
  page.on('will-frame-navigate', (event) => {
    if (event.url !== pageUrl) event.preventDefault();
  });
  // Preventing this event lets the page unload.
  page.on('will-prevent-unload', (event) => {
    if (confirmLeaving(window)) event.preventDefault();
  });
  void window.loadURL(pageUrl);
  return window;
}
