// Runs before every command in a checkout, so the path where nothing is stale loads and reads as little as it can.
const { existsSync, readdirSync, readFileSync, statSync, writeFileSync } = process.getBuiltinModule('node:fs');
const { dirname, join } = process.getBuiltinModule('node:path');

export const root = dirname(import.meta.dirname);

const COMMON_SOURCES = ['package.json', 'package-lock.json', 'vite.config.ts', 'src-shared'];
const SOURCES = {
  main: [...COMMON_SOURCES, 'src-main', 'bin/lib'],
  renderer: [...COMMON_SOURCES, 'src-renderer'],
};
export const TARGETS = Object.keys(SOURCES);

/** The name, size and modification time of every file under `path`. */
function fingerprint(path) {
  const stats = statSync(`${root}/${path}`, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return `${path} ${stats?.size} ${stats?.mtimeMs}\n`;
  return readdirSync(`${root}/${path}`)
    .map((name) => fingerprint(`${path}/${name}`))
    .join('');
}

function hasDependencies() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const names = Object.keys({ ...dependencies, ...devDependencies });
  return names.every((name) => existsSync(`${root}/node_modules/${name}/package.json`));
}

/** Does `work` unless `isDone`, in one process at a time. */
async function once(name, isDone, work) {
  if (isDone()) return;
  const { withLock } = await import('../bin/lib/lock.js');
  await withLock(join(root, 'dist', name), () => (isDone() ? undefined : work()));
}

/** Standard output belongs to the command being launched, so a tool's output goes to standard error. */
async function runQuietly(command, env) {
  const { runTool } = await import('./tool.js');
  const code = await runTool(command, { stdio: ['ignore', 2, 2], env });
  if (code !== 0) throw new Error(`"${command.join(' ')}" failed; its own message is above.`);
}

export function installDependencies() {
  return once('install', hasDependencies, () => runQuietly(['npm', 'ci', '--include=dev', '--no-audit', '--no-fund']));
}

function build(target) {
  const stampFile = join(root, 'dist', target, '.stamp');
  const stamp = () => SOURCES[target].map(fingerprint).join('');
  const isFresh = () => existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp();
  return once(target, isFresh, async () => {
    await installDependencies();
    if (process.stderr.isTTY) console.error(`Building dist/${target}…`);
    // Taken first, so that a file saved during the build leaves the result stale.
    const built = stamp();
    await runQuietly(['vite', 'build', '--mode', target, '--configLoader', 'native'], { NODE_ENV: 'production' });
    writeFileSync(stampFile, built);
  });
}

/** Installs and builds whatever the targets are missing. */
export async function prepare(targets = TARGETS) {
  await Promise.all(targets.map(build));
}
