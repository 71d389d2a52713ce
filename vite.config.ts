// Serves the source to the tests and to the example page.

import { defineConfig } from 'vite';
import { wgsl } from './scripts/compact-wgsl.ts';
import tsconfig from './tsconfig.json' with { type: 'json' };

export default defineConfig({
  plugins: [wgsl],
  resolve: {
    // Tests import what users import, and get the source behind it.
    alias: Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => ({
      find: new RegExp(`^${name}$`),
      replacement: `${import.meta.dirname}/${path}`,
    })),
  },
  optimizeDeps: { noDiscovery: true },
  server: { host: '127.0.0.1' },
});
