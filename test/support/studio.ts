import { join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import { Studio } from '#main/studio/context.ts';
import { router } from '#main/studio/router.ts';
import { writeWhole } from '#main/util/write-whole.ts';
import { testCore } from './core.ts';
import { scratchDir } from './run.ts';

/** The window's `api`, without a window. Dispose of it. Saved files go to `folder`. */
export function testStudio(options = {}) {
  const folder = scratchDir();
  const saveFile = (name, write) => writeWhole(join(folder, name), write).then(() => ({ name }));
  const studio = new Studio(testCore(options), { kind: 'web', saveFile });
  return Object.assign(studio, { folder, api: createRouterClient(router, { context: { studio } }) });
}
