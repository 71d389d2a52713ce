import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig, mergeConfig } from 'vitest/config';
import { findDriver } from './src/cli/gpu-driver.ts';
import viteConfig from './vite.config.ts';

const hasCorpus = existsSync(`${import.meta.dirname}/../shared/corpus`);
if (!hasCorpus && process.env.CI === 'true')
  throw new Error('CI runs the corpus tests, and ../shared/corpus is absent');
if (!hasCorpus) console.log('Leaving out tests/corpus: there is no ../shared/corpus beside this clone.');

export default mergeConfig(
  viteConfig,
  defineConfig({
    test: {
      include: ['tests/**/*.test.ts'],
      exclude: hasCorpus ? [] : ['tests/corpus/**'],
      // Processes, not threads: a software driver has to be in the environment at launch.
      pool: 'forks',
      // The default leaves one core free, and many tests wait for a browser, a server or a timer.
      maxWorkers: Math.max(availableParallelism() - 1, 3),
      env: findDriver() ?? {},
      testTimeout: 120_000,
      hookTimeout: 120_000,
    },
  }),
);
