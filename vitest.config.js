import { defineConfig } from 'vitest/config';
import { viteShellScripts } from './scripts/shell-scripts.js';

const project = (name, include, testTimeout) => ({
  plugins: [viteShellScripts],
  test: { name, include, testTimeout, hookTimeout: testTimeout },
});

export default defineConfig({
  test: {
    // The default leaves one core unused, and most tests spend their time waiting for a host.
    maxWorkers: '100%',
    maxConcurrency: 3,
    reporters: process.env.CI ? ['default', './test/support/no-skips.js'] : ['default'],
    projects: [
      project('unit', ['packages/*/src/**/*.test.ts', 'test/{differ,projects}/**/*.test.ts'], 60_000),
      project('conformance', ['test/conformance/*.test.ts'], 330_000),
      project('integration', ['test/integration/**/*.test.ts'], 330_000),
      project('matrix', ['test/matrix/*.test.ts'], 330_000),
      project('tools', ['test/tools/*.test.ts'], 900_000),
      project('cluster', ['test/cluster/*.test.ts'], 1_800_000),
    ],
  },
});
