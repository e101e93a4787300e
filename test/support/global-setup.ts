import { runFolder } from './run.ts';

/** Opens the run here, before the workers start, so that they all share its servers. */
export function setup() {
  runFolder();
}
