import { defineConfig } from 'vitest/config';

const SERVER_TESTS = 'test/**/*.server.test.ts';

export default defineConfig({
  test: {
    globalSetup: 'test/support/global-setup.ts',
    // Most tests wait on a server or a child process, so no core is kept free.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000 } },
    projects: [
      { extends: true, test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: [SERVER_TESTS] } },
      { extends: true, test: { name: 'servers', include: [SERVER_TESTS] } },
    ],
  },
});
