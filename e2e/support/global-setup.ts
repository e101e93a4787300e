import { electronRuntime } from '../../bin/lib/electron.js';
import { prepare } from '../../scripts/prepare.js';
import { runFolder } from '../../test/support/run.ts';

/** Does the slow first-time work before any test's clock starts. */
export default async function setup() {
  runFolder();
  await prepare();
  await electronRuntime();
}
