import { globSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { defineConfig, type Plugin, type UserConfig } from 'vite';

const root = import.meta.dirname;

/** Native and WebAssembly packages find their binaries beside their own files. Everything else is bundled. */
const UNBUNDLED = ['electron', 'better-sqlite3', '@duckdb/node-api', '@duckdb/node-bindings', 'libpg-query', 'ssh2'];

/** Optional add-ons that pg, ws and mongodb look for at run time and do without. */
const OPTIONAL = [
  'pg-native',
  'bufferutil',
  'utf-8-validate',
  'kerberos',
  'snappy',
  'socks',
  'gcp-metadata',
  'mongodb-client-encryption',
  '@mongodb-js/zstd',
  '@aws-sdk/credential-providers',
];

/** The notices of the bundled packages travel with the build. */
const license = { fileName: 'licences.md' };

const preload = 'src-main/hosts/electron/preload.ts';

/** hosts/cli/main.ts becomes cli.js, and providers/sqlite/worker.ts becomes sqlite-worker.js. */
function mainEntries() {
  const named = (pattern: string, suffix: string) =>
    globSync(pattern, { cwd: root }).map((file) => [basename(dirname(file)) + suffix, resolve(root, file)]);
  return Object.fromEntries([
    ...named('src-main/hosts/{cli,electron}/main.ts', ''),
    ...named('src-main/providers/*/worker.ts', '-worker'),
  ]);
}

const main = (): UserConfig => ({
  root,
  build: { outDir: 'dist/main', target: 'node24', minify: false, reportCompressedSize: false, license },
  environments: {
    ssr: {
      resolve: { noExternal: true, external: [...UNBUNDLED, ...OPTIONAL] },
      build: {
        rolldownOptions: {
          input: mainEntries(),
          // Chunks sit beside the entries, so any module finds a worker or the renderer from its own folder.
          output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js', comments: false },
          checks: { pluginTimings: false, ineffectiveDynamicImport: false },
        },
      },
    },
    // A sandboxed preload is one CommonJS file.
    preload: {
      consumer: 'server',
      resolve: { noExternal: true, external: ['electron'] },
      build: {
        emptyOutDir: false,
        license: false,
        rolldownOptions: { input: resolve(root, preload), output: { format: 'cjs', entryFileNames: 'preload.cjs' } },
      },
    },
  },
  builder: {
    async buildApp(builder) {
      await builder.build(builder.environments.ssr);
      await builder.build(builder.environments.preload);
    },
  },
});

/** The editor is fetched and parsed off the main thread while the window starts, but runs only once it is imported. */
const preloadEditor: Plugin = {
  name: 'preload-editor',
  transformIndexHtml(html, { bundle = {} }) {
    const chunks = Object.values(bundle).filter((output) => output.type === 'chunk');
    const { fileName, imports, viteMetadata } = chunks.find(({ name }) => name === 'editor-pane')!;
    const link = (file: string, attrs: object) => ({
      tag: 'link',
      attrs: { ...attrs, href: `./${file}`, crossorigin: true },
      injectTo: 'head' as const,
    });
    return [
      ...[fileName, ...imports]
        .filter((file) => !html.includes(file))
        .map((file) => link(file, { rel: 'modulepreload' })),
      ...[...viteMetadata!.importedCss].map((file) => link(file, { rel: 'stylesheet' })),
    ];
  },
};

const renderer = (): UserConfig => ({
  plugins: [preloadEditor],
  root: resolve(root, 'src-renderer'),
  base: './',
  worker: { format: 'es' },
  build: {
    outDir: resolve(root, 'dist/renderer'),
    emptyOutDir: true,
    target: 'es2024',
    license,
    // The content security policy admits files, not data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: Infinity,
    rolldownOptions: { checks: { pluginTimings: false, moduleLevelDirective: false } },
  },
});

export default defineConfig(({ mode }) => ({
  logLevel: 'warn',
  ...(mode === 'main' ? main() : renderer()),
}));
