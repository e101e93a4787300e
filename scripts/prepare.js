// Runs before every command in a checkout, so the path where nothing is stale loads and reads as little as it can.
const { existsSync, lstatSync, readdirSync, readFileSync, statSync, writeFileSync } =
  process.getBuiltinModule('node:fs');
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

function readJson(path) {
  return existsSync(join(root, path)) ? JSON.parse(readFileSync(join(root, path), 'utf8')) : undefined;
}

/** Whether every declared package is installed at its locked version. */
function hasDependencies() {
  const { packages } = readJson('package-lock.json');
  const { dependencies, devDependencies } = packages[''];
  return Object.keys({ ...dependencies, ...devDependencies })
    .map((name) => `node_modules/${name}`)
    .every((folder) => readJson(`${folder}/package.json`)?.version === packages[folder].version);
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
  return once('install', hasDependencies, () => {
    // npm would empty the folder behind the link, which belongs to another checkout.
    if (lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) {
      throw new Error('node_modules links to a folder that does not match package-lock.json. Run "npm ci" beside it.');
    }
    console.error('Installing dependencies…');
    return runQuietly(['npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
  });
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
