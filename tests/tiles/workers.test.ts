// Workers need the built package: a thread cannot start from TypeScript.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { launchChromium } from '../../scripts/launch-chromium.ts';
import { sampleFile } from '../support/gltf-builder.ts';
import { usePackage } from '../support/gpu-package.ts';
import { groundGlb, groundTileset } from '../support/tile-files.ts';
import { serve, world } from '../support/tiles.ts';

const projectWith = usePackage();

const PROGRAM = `
import { Scene } from 'helio-scene';
import { createStreamer } from 'helio-scene/tiles';

export async function stream(url, options) {
  const scene = new Scene();
  const view = scene.createView();
  const errors = [];
  const streamer = createStreamer(scene, { ...options, retryDelayMs: 1e6, onError: (error) => errors.push(error.code) });
  await streamer.addTileset(url, { pixelError: 0.01 });
  const { cellsShown: shown, workerCount: workers } = await streamer.settle(view);
  return { shown, workers, errors, size: scene.getWorldBounds(scene.getRoots()[0]).max.map(Math.round)[0] };
}`;

const withOneMissing = () =>
  Object.fromEntries(Object.entries(groundTileset()).filter(([path]) => path !== '2-0-0.glb'));
const EXPECTED = { shown: 13, errors: ['INVALID_FILE'], size: 64 };

test('in Node, threads decode the tiles, and let the process end', () => {
  const { folder, node } = projectWith([]);
  const files = { ...withOneMissing(), '1-1-1.glb': sampleFile().glb() };
  for (const [path, bytes] of Object.entries(files)) writeFileSync(join(folder, path), bytes);
  const program = `${PROGRAM} console.log(JSON.stringify(await stream('tileset.json', { workers: 2 })));`;
  const { stdout, stderr } = node(['--input-type=module', '--eval', program]);
  expect([JSON.parse(stdout), stderr]).toEqual([{ ...EXPECTED, workers: expect.toBeOneOf([1, 2]) }, '']);
});

test('a page that Vite bundled decodes in a worker, or without one where that cannot start', async () => {
  const { folder } = projectWith([]);
  writeFileSync(join(folder, 'index.html'), '<script type="module" src="main.js"></script>');
  writeFileSync(join(folder, 'main.js'), `${PROGRAM} window.stream = stream;`);
  await build({ root: folder, configFile: false, logLevel: 'error', build: { minify: false } });
  const [site, tiles] = [await serve(join(folder, 'dist')), await serve(withOneMissing())];
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(`${site.url}index.html`);
    const stream = (options) => page.evaluate(`stream('${tiles.url}tileset.json', ${JSON.stringify(options)})`);
    expect(await stream({ workers: 1 })).toEqual({ ...EXPECTED, workers: 1 });
    expect(await stream({ workers: 1, workerUrl: 'absent.js' })).toEqual({ ...EXPECTED, workers: 0 });
  } finally {
    await browser.close();
  }
});

test('the work of a thread that stops is reported, and given to another', async () => {
  const program = `import { parentPort } from 'node:worker_threads';
    parentPort.postMessage('ready');
    parentPort.on('message', () => setTimeout(() => process.exit(1), 20));`;
  const workerUrl = `data:text/javascript,${encodeURIComponent(program)}`;
  const { streamer, failures, until } = world({ workers: 1, workerUrl, retryDelayMs: 1 });
  streamer.addCells({ bounds: { min: [0, 0, 0], max: [1, 1, 1] }, content: () => groundGlb(0, 0, 1) });
  await until(() => failures.length === 2);
  expect(failures[1].error.message).toMatch(/worker stopped/);
});
