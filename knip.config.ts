// Finds unused files, exports and dependencies. It reads the package's entries from tsdown.config.ts.
import type { KnipConfig } from 'knip';

export default {
  // What is started by its path, which no import shows.
  entry: [
    'bench/*/worker.ts',
    'examples/*.html',
    'examples/beacons-page.ts',
    'examples/{draw-city-corner,run-ecs-and-physics,vite.config}.ts',
    'scripts/{draw-gallery,usd-reference}.ts',
    'src/kernels/simd/**/index.ts',
    'tests/**/*.{test,page,worker}.ts',
    'tests/**/*.html',
    'tests/package/page.js',
    'tests/scene/steady-frames.ts',
  ],
  compilers: {
    html: (text: string) =>
      Array.from(text.matchAll(/<script[^>]* src="(\..+?)"/g), ([, src]) => `import '${src}';`).join('\n'),
  },
  // A type that a signature names is exported with it.
  ignoreExportsUsedInFile: { interface: true, type: true },
  // The tests name them in strings.
  ignoreDependencies: ['three-oldest', 'three-oldest-webgpu', '@arethetypeswrong/cli'],
  // The test writes it, from the README.
  ignoreUnresolved: ['./readme.js'],
  ignoreBinaries: ['dpkg-deb'],
} satisfies KnipConfig;
