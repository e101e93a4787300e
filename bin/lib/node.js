const NEEDED_MAJOR = 24;

/** Returns on a recent enough Node. On an older one, runs this same command on Node 24 and never returns. */
export async function ensureNode() {
  if (Number.parseInt(process.versions.node) >= NEEDED_MAJOR) return;
  const { relaunchOnNode } = await import('./relaunch.js');
  process.exit(await relaunchOnNode(NEEDED_MAJOR));
}
