// Serves the source to the tests and to the example page.
import { defineConfig } from 'vite';
import tsconfig from './tsconfig.json' with { type: 'json' };

export default defineConfig({
  plugins: [
    { name: 'wgsl', transform: (code, id) => (id.endsWith('.wgsl') ? `export default ${JSON.stringify(code)}` : null) },
  ],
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
