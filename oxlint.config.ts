import { defineConfig } from 'oxlint';

/** What each folder of src-main may import, besides src-shared and the leaves. */
const LAYERS = {
  util: [],
  sample: [],
  providers: [],
  store: [],
  calls: ['providers', 'store'],
  checks: ['calls'],
  tables: ['calls'],
  transfer: ['calls'],
  agent: ['calls', 'checks', 'store'],
  gateway: ['calls', 'checks'],
  studio: ['providers', 'store', 'calls', 'checks', 'tables', 'transfer', 'agent', 'gateway'],
};
const LEAVES = ['util', 'sample'];
const FOLDERS = [...Object.keys(LAYERS), 'hosts'];

const electron = { regex: '^electron(/|$)', message: 'Only src-main/hosts/electron imports Electron.' };
const main = {
  regex: '^#main/|/src-main/',
  message: 'The main process is reached through the contract in src-shared.',
};
const renderer = { regex: '^#renderer/|/src-renderer/', message: 'What both sides need belongs in src-shared.' };

/** The format of rows, which reaches no database. */
const ROWS = ['row-batch', 'sinks'];
/** The process that reads and writes data files for an import or an export. */
const FILES = '!**/providers/duckdb/scratch-worker.ts';

function otherLayers(layer: string, allowed: string[]) {
  const forbidden = FOLDERS.filter((folder) => ![layer, ...allowed, ...LEAVES].includes(folder));
  return {
    group: [
      ...forbidden.flatMap((folder) => ['#main', '**/..', '**/src-main'].map((from) => `${from}/${folder}/**`)),
      ...ROWS.map((file) => `!**/providers/${file}.ts`),
      ...(layer === 'transfer' ? [FILES] : []),
    ],
    allowTypeImports: true,
    message: `src-main/${layer} may import only ${['shared', ...allowed, ...LEAVES].join(', ')}.`,
  };
}

const restrict = (folder: string, ...patterns: object[]) => ({
  files: [`${folder}/**`],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig({
  plugins: ['eslint', 'typescript', 'oxc', 'unicorn', 'import'],
  categories: { correctness: 'error' },
  rules: {
    eqeqeq: ['error', 'always', { null: 'ignore' }],
    'array-callback-return': 'error',
    'no-fallthrough': 'error',
    'no-new-func': 'error',
    'no-self-compare': 'error',
    'no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_', varsIgnorePattern: '^_' }],
    // Lexers and escapers match control characters on purpose.
    'no-control-regex': 'off',
    // Copying a collection before a loop that changes it is not useless.
    'unicorn/no-useless-spread': 'off',
    // Store actions and RPC clients are plain functions, made to be passed around.
    'typescript/unbound-method': 'off',
  },
  overrides: [
    {
      files: ['src-*/**'],
      rules: {
        'typescript/no-explicit-any': 'error',
        'typescript/ban-ts-comment': 'error',
        'typescript/no-misused-promises': ['error', { checksVoidReturn: { attributes: false } }],
        'typescript/return-await': ['error', 'error-handling-correctness-only'],
        'typescript/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      },
    },
    { files: ['src-shared/**', 'src-renderer/**'], rules: { 'import/no-nodejs-modules': 'error' } },
    {
      files: ['src-shared/**'],
      rules: { 'no-restricted-globals': ['error', 'process', 'Buffer', 'window', 'document'] },
    },
    {
      files: ['src-renderer/**'],
      plugins: ['react'],
      rules: { 'react/rules-of-hooks': 'error', 'react/jsx-key': 'error', 'react/no-danger': 'error' },
    },
    restrict('src-shared', electron, main, renderer),
    restrict('src-renderer', electron, main),
    restrict('src-main', electron, renderer),
    ...Object.entries(LAYERS).map(([layer, allowed]) =>
      restrict(`src-main/${layer}`, electron, renderer, otherLayers(layer, allowed)),
    ),
    restrict('src-main/hosts/electron', renderer),
  ],
});
