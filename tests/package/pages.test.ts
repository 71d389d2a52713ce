// The README's first example, and all that is fetched late, as Vite serves and builds it and as plain files.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext } from 'playwright-core';
import { build, createLogger, createServer, preview } from 'vite';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { launchChromium } from '../../scripts/launch-chromium.ts';
import { writeFiles } from '../docs/files.ts';
import { ALL_PAGES, ROOT } from '../docs/pages.ts';
import { ktx2Bytes } from '../support/gltf-builder.ts';
import { dracoFile, meshoptFile } from '../support/gltf-compressed.ts';
import { usePackage } from '../support/gpu-package.ts';
import { findPixels, readPng } from '../support/gpu-pixels.ts';
import { IfcBuilder } from '../support/ifc-builder.ts';

const projectWith = usePackage();

const PEERS = ['web-ifc', 'meshoptimizer', '@gltf-transform/core', 'property-graph'];
const ISOLATING = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };
const HEAD = '<!doctype html><link rel="icon" href="data:,"><canvas width="96" height="64"></canvas>';
const SCRIPT = '<script type="module" src="./page.js"></script>';

const WITH_PEERS = {
  draco: 81,
  meshopt: 81,
  basis: [0, 1, 0, 1],
  threads: 1,
  tiles: { cellsShown: 16, workerCount: 1 },
  ifc: { name: 'wall', inWorker: true },
  export: 'glTF',
  lods: true,
};
const WITHOUT_PEERS = {
  ...WITH_PEERS,
  ifc: expect.stringMatching(/^UNSUPPORTED: .*run: npm install web-ifc@0\.0\.81$/),
  export: expect.stringMatching(/^UNSUPPORTED: .*run: npm install @gltf-transform\/core@4$/),
  lods: expect.stringMatching(/^UNSUPPORTED: .*run: npm install meshoptimizer@1$/),
};

const blocksOf = (path: string) => ALL_PAGES.find((page) => page.path === path).blocks;

let context: BrowserContext;
beforeAll(async () => {
  const browser = await launchChromium();
  context = await browser.newContext();
  return () => browser.close();
});

/** `files` is the folder of the project in which its server looks for models. */
async function createSite(peers: string[], files: string) {
  const { folder } = projectWith([]);
  // Copies, as Vite treats a linked package as source.
  for (const name of peers)
    cpSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name), { recursive: true });
  await writeFiles(join(folder, files));
  const wall = new IfcBuilder();
  wall.product('IfcWall', 'wall', wall.place(), [wall.box([1000, 1000, 1000])]);
  const example = blocksOf('README.md').find(({ language }) => language === 'js').code;
  const written = {
    'package.json': '{ "type": "module" }',
    'index.html': HEAD + SCRIPT,
    'page.js': readFileSync(join(import.meta.dirname, 'page.js')),
    'readme.js': `${example}\nexport { renderer };`,
    [`${files}/wall.ifc`]: wall.bytes(),
    [`${files}/draco.glb`]: await dracoFile(),
    [`${files}/meshopt.glb`]: await meshoptFile(),
    [`${files}/green.ktx2`]: ktx2Bytes(4, 4, 1, () => [0, 255, 0, 255]),
  };
  for (const [path, bytes] of Object.entries(written)) writeFileSync(join(folder, path), bytes);
  const logged: string[] = [];
  const log = (message: string) => void logged.push(message);
  const customLogger = { ...createLogger('silent'), warn: log, warnOnce: log, error: log };
  return { folder, logged, settings: { root: folder, configFile: false, customLogger } };
}

async function visit(server, expected) {
  onTestFinished(() => server.close());
  const page = await context.newPage();
  onTestFinished(() => page.close());
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(String(error)));
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()));
  const requested: string[] = [];
  page.on('request', (request) => requested.push(request.url()));
  await page.goto(server.resolvedUrls.local[0]);
  while (problems.length === 0 && !(await page.evaluate('"check" in window'))) await page.waitForTimeout(50);
  expect(problems).toEqual([]);

  const red = async () =>
    findPixels(await readPng(await page.locator('canvas').screenshot()), (r, g) => r > 2 * g + 40);
  await expect.poll(async () => (await red()).length, { timeout: 60_000 }).toBeGreaterThan(100);
  const decoders = () =>
    requested.flatMap((url) => /(draco|basis)(?=\.generated)|meshopt_decoder/.exec(url)?.[0] ?? []);
  expect(decoders()).toEqual([]);
  expect(await page.evaluate('check()')).toEqual(expected);
  expect(decoders()).toEqual(['draco', 'meshopt_decoder', 'basis']);
  expect(problems).toEqual([]);
}

describe.each([
  ['with', PEERS, WITH_PEERS],
  ['without', [], WITHOUT_PEERS],
])('%s the peers', (_, peers, expected) => {
  const address = { host: '127.0.0.1', port: 0, headers: ISOLATING };

  test("Vite's server, which bundles dependencies ahead", async () => {
    const { settings, logged } = await createSite(peers, 'public');
    const server = await createServer({ ...settings, server: { ...address, watch: null } });
    await visit(await server.listen(), expected);
    expect(Object.keys(server.environments.client.depsOptimizer.metadata.optimized)).toContain('helio-scene/tiles');
    expect(logged).toEqual([]);
  });

  test("Vite's build", async () => {
    const { folder, settings, logged } = await createSite(peers, 'public');
    await build({
      ...settings,
      logLevel: 'warn',
      build: {
        chunkSizeWarningLimit: Infinity,
        reportCompressedSize: false,
        rolldownOptions: { checks: { bundlerTimings: false } },
      },
    });
    rmSync(join(folder, 'node_modules'), { recursive: true });
    await visit(await preview({ ...settings, preview: address }), expected);
    expect(logged.filter((warning) => peers.length > 0 || !warning.includes('web-ifc.wasm'))).toEqual([]);
  });
});

test("plain files, with the manual's import map and content security policy", async () => {
  const { folder, settings } = await createSite(PEERS, '.');
  const blocks = blocksOf('docs/install.md');
  const { imports } = JSON.parse(/"importmap">(.*?)<\/script>/s.exec(blocks.map(({ code }) => code).join())[1]);
  const ofPeers = JSON.parse(blocks.find(({ language }) => language === 'json').code);
  // The manual shows the pattern for some of the entries.
  for (const entry of Object.keys(manifest.exports).slice(1))
    imports[`helio-scene${entry.slice(1)}`] ??= imports['helio-scene/gltf'].replace('/gltf.', `${entry.slice(1)}.`);
  const map = `<script type="importmap" nonce="map">${JSON.stringify({ imports: { ...imports, ...ofPeers } })}</script>`;
  writeFileSync(join(folder, 'index.html'), HEAD + map + SCRIPT);
  const [, policy] = /^Content-Security-Policy: (.*)$/m.exec(blocks.map(({ code }) => code).join('\n'));
  const headers = {
    ...ISOLATING,
    'content-security-policy': policy.replace('script-src', "img-src data:; script-src 'nonce-map'"),
  };
  const server = { host: '127.0.0.1', port: 0, headers };
  await visit(await preview({ ...settings, appType: 'mpa', build: { outDir: '.' }, preview: server }), WITH_PEERS);
});

test("a worker of the user's own keeps the package's worker that it imports", async () => {
  const { folder } = projectWith([]);
  const input = join(folder, 'worker.js');
  writeFileSync(input, "import 'helio-scene/threads-worker.js';");
  const settings = { root: folder, configFile: false, logLevel: 'error' };
  const { output } = await build({ ...settings, build: { write: false, rolldownOptions: { input } } });
  expect(output[0].code).toContain('postMessage');
});
