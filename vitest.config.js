import { defineConfig } from 'vitest/config';
import { define } from './vite.config.js';

export default defineConfig({
  define,
  test: {
    include: ['test/**/*.test.js'],
    setupFiles: ['test/support/isolate.js'],
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
