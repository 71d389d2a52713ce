import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig, mergeConfig } from 'vitest/config';
import { findDriver } from './src/cli/gpu-driver.ts';
import { bundledSource } from './tests/support/bundled-source.ts';
import { SlowestFirst } from './tests/support/slowest-first.ts';
import viteConfig from './vite.config.ts';

const hasCorpus = existsSync(`${import.meta.dirname}/../shared/corpus`);
if (!hasCorpus && process.env.CI === 'true')
  throw new Error('CI runs the corpus tests, and ../shared/corpus is absent');
if (!hasCorpus) console.log('Leaving out tests/corpus: there is no ../shared/corpus beside this clone.');

const files = readdirSync(`${import.meta.dirname}/tests`, { recursive: true, encoding: 'utf8' })
  .map((path) => `tests/${path.replaceAll('\\', '/')}`)
  .filter((path) => path.endsWith('.test.ts') && (hasCorpus || !path.startsWith('tests/corpus/')));
/** Vitest can replace or reload only a module that it has loaded by itself. */
const mocking = files.filter((path) =>
  /\bvi\.(mock|doMock|resetModules)\(/.test(readFileSync(`${import.meta.dirname}/${path}`, 'utf8')),
);

const common = mergeConfig(viteConfig, {
  test: {
    // Processes, not threads: a software driver has to be in the environment at launch.
    pool: 'forks',
    env: findDriver() ?? {},
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});

export default defineConfig({
  test: {
    // The default leaves one core free, and many tests wait for a browser, a server or a timer.
    maxWorkers: Math.max(availableParallelism() - 1, 3),
    sequence: { sequencer: SlowestFirst },
    globalSetup: 'tests/support/bundled-source.ts',
    forceRerunTriggers: ['**/src/**', '**/tests/support/**'],
    projects: [
      mergeConfig(common, {
        plugins: [bundledSource],
        test: {
          name: 'bundled',
          include: files.filter((path) => !mocking.includes(path)),
          server: { deps: { external: [/\/bundled-source-\d+\//] } },
        },
      }),
      mergeConfig(common, { test: { name: 'mocking', include: mocking } }),
    ],
  },
});
