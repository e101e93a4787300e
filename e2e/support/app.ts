import { join } from 'node:path';
import { _electron, chromium } from '@playwright/test';
import { findOnPath } from '../../bin/lib/conda.js';
import { electronRuntime, hasDisplay, sandboxArgs } from '../../bin/lib/electron.js';
import { prepare, root } from '../../scripts/prepare.js';
import { oncePerRun, scratchDir, startDaemon } from '../../test/support/run.ts';

const WINDOW = { width: 1440, height: 900 };

/** Settings from the developer's shell that would change what a test sees. */
const NOT_INHERITED = /^(CANDOR_MODEL|OPENAI_.*|ELECTRON_RUN_AS_NODE)$/;

async function startXvfb() {
  const xvfb = findOnPath('Xvfb');
  if (!xvfb) throw new Error('With no display, the end-to-end tests need Xvfb (on Debian: apt install xvfb chromium).');
  const displayNumber = /^(\d+)\n/m;
  const args = ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'];
  const { output } = await startDaemon(xvfb, args, { isReady: (text) => displayNumber.test(text) });
  return `:${displayNumber.exec(output())![1]}`;
}

/** The environment in which a window can open: this one, with a virtual display where there is no other. */
export async function windowEnv(): Promise<Record<string, string>> {
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  return {
    ...Object.fromEntries(inherited),
    ...(!hasDisplay() && { DISPLAY: await oncePerRun('display', startXvfb) }),
  };
}

type StudioOptions = {
  /** Such as `['sample']`. */
  args?: string[];
  env?: Record<string, string>;
  /** The data folder of an earlier launch, to test a restart. */
  home?: string;
};

/** Opens the studio in Electron, building first whatever is stale. */
export async function launchStudio({ args = [], env, home = scratchDir() }: StudioOptions = {}) {
  await prepare();
  const app = await _electron.launch({
    executablePath: await electronRuntime(),
    args: [...sandboxArgs, join(root, 'dist/main/electron.js'), ...args],
    env: { ...(await windowEnv()), CANDOR_HOME: home, ...env },
    chromiumSandbox: sandboxArgs.length === 0,
  });
  const page = await app.firstWindow();
  return { app, page, home, close: () => app.close() };
}

/** Opens `url` in a headless Chromium or Chrome from the PATH, for the web host. */
export async function openInBrowser(url: string) {
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome'].map(findOnPath).find(Boolean);
  const browser = await chromium.launch({
    ...(executablePath ? { executablePath } : { channel: 'chrome' }),
    args: ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const page = await browser.newPage({ viewport: WINDOW });
  await page.goto(url);
  return { page, close: () => browser.close() };
}
