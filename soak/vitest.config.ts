import { dirname } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    root: dirname(import.meta.dirname),
    include: ['soak/*.soak.ts'],
    globalSetup: 'test/support/global-setup.ts',
    fileParallelism: false,
    reporters: 'verbose',
    testTimeout: 1_800_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
