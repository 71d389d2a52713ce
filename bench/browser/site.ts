import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { build } from 'tsdown';
import { ROOT } from '../measure/processes.ts';

const HTML = '<!doctype html><link rel="icon" href="data:,"><body><script type="module" src="page.js"></script>';

/** They make the page's clock tick in 5 µs, not 100. */
const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const resolve = (id: string): string => join(ROOT, exports[id.replace('helio-scene', '.')]);

/** Serves page.ts on loopback for the time of `use`, bundled with the built package as an application would be. */
export async function withSite<T>(use: (url: string) => Promise<T>): Promise<T> {
  const scripts = await bundlePage();
  const server = createServer(({ url }, response) => {
    const script = scripts.get(url ?? '');
    const [type, body] = script ? ['text/javascript', script] : ['text/html', HTML];
    response.writeHead(200, { 'Content-Type': type, ...ISOLATED }).end(body);
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  try {
    return await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  } finally {
    server.close();
  }
}

/** The page's scripts, by path. Babylon Lite imports its features on demand, so there are many. */
async function bundlePage(): Promise<Map<string, string>> {
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  const outDir = mkdtempSync(join(ROOT, '.cache/bench-'));
  try {
    await build({
      config: false,
      tsconfig: false,
      entry: join(import.meta.dirname, 'page.ts'),
      // The bundler would otherwise follow tsconfig.json to the source.
      plugins: [{ name: 'built package', resolveId: (id) => (id.startsWith('helio-scene') ? resolve(id) : null) }],
      outDir,
      platform: 'browser',
      target: 'esnext',
      deps: { alwaysBundle: () => true, onlyBundle: false },
      dts: false,
      logLevel: 'error',
    });
    return new Map(readdirSync(outDir).map((name) => [`/${name}`, readFileSync(join(outDir, name), 'utf8')]));
  } finally {
    rmSync(outDir, { recursive: true });
  }
}
