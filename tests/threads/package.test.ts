// The built package, as its users start it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { launchChromium } from '../../scripts/launch-chromium.ts';
import { usePackage } from '../support/gpu-package.ts';
import { serve } from '../support/tiles.ts';

const projectWith = usePackage();

const ISOLATING = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

/** A grid of 200 by 200 cubes slides by whole units under a camera that sees 100 by 100 of them. */
const PROGRAM = `
import { boxGeometry, Scene } from 'helio-scene';
import { startThreads } from 'helio-scene/threads';

async function slide(options) {
  const scene = new Scene();
  const threads = await startThreads(scene, options);
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(boxGeometry()) }] });
  const root = scene.createNode();
  let last;
  for (let i = 0; i < 40000; i++) {
    last = scene.createNode({ parent: root, mesh, position: [i % 200, Math.floor(i / 200), 0], scale: [0.5, 0.5, 0.5] });
  }
  const view = scene.createView();
  view.setCamera({ projection: 'orthographic', position: [99.5, 99.5, 9], height: 100, aspect: 1, near: 0, far: 20 });
  let right = true;
  for (let frame = 0; frame < 3 || (threads.workerCount > 0 && threads.stats.workerTaskCount === 0); frame++) {
    scene.setPosition(root, [frame % 10, 0, 0]);
    scene.update();
    view.cull();
    right &&= view.visibleCount === 10000 && scene.getWorldPosition(last)[0] === 199 + (frame % 10);
  }
  if (threads.stats.stallCount > 0) return { right, stalled: true };
  return { right, workers: threads.workerCount, helped: threads.stats.workerTaskCount > 0, reason: threads.fallback?.reason };
}`;

const HELPED = { right: true, workers: 1, helped: true };
const alone = (reason) => ({ right: true, workers: 0, helped: false, reason });

test('in Node, workers help, and neither keep the process alive nor outlive a scene that was dropped', () => {
  const program = `${PROGRAM}
    const ended = new Promise((resolve) => process.once('worker', (worker) => worker.on('exit', resolve)));
    console.log(JSON.stringify(await slide({ workers: 1 })));
    const collecting = setInterval(() => (performance.now() > 60_000 ? process.exit(1) : gc()), 10);
    await ended;
    clearInterval(collecting);
    globalThis.kept = await startThreads(new Scene(), { workers: 1 });`;
  const { stdout, stderr, status } = projectWith([]).node(['--expose-gc', '--input-type=module', '--eval', program]);
  expect([JSON.parse(stdout), stderr, status]).toEqual([HELPED, '', 0]);
});

test('an isolated page has workers, bundled by Vite or from plain files, and any other page is told why not', async () => {
  const { folder } = projectWith([]);
  const imports = {
    'helio-scene': './node_modules/helio-scene/dist/index.js',
    'helio-scene/threads': './node_modules/helio-scene/dist/threads.js',
  };
  const script = '<script type="module" src="main.js"></script>';
  writeFileSync(join(folder, 'index.html'), script);
  writeFileSync(
    join(folder, 'plain.html'),
    `<script type="importmap">${JSON.stringify({ imports })}</script>${script}`,
  );
  writeFileSync(join(folder, 'main.js'), `${PROGRAM} window.slide = slide;`);
  const throwing = 'WebAssembly.Instance = class { exports = { runTask() { throw new Error("no"); } } };';
  writeFileSync(join(folder, 'throwing.js'), throwing);
  writeFileSync(
    join(folder, 'failing.js'),
    `import './throwing.js'; import './node_modules/helio-scene/dist/threads-worker.js';`,
  );
  await build({ root: folder, configFile: false, logLevel: 'error', build: { minify: false } });
  const [isolated, open] = [await serve(folder, ISOLATING), await serve(folder)];
  const bundled = await serve(join(folder, 'dist'), ISOLATING);
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const slide = async (url, options = {}) => {
      await page.goto(url);
      return page.evaluate(`slide(${JSON.stringify({ workers: 1, ...options })})`);
    };
    expect(await slide(`${bundled.url}index.html`)).toEqual(HELPED);
    expect(await slide(`${isolated.url}plain.html`)).toEqual(HELPED);
    expect(await slide(`${isolated.url}plain.html`, { workerUrl: 'absent.js' })).toEqual(alone('worker-failed'));
    expect(await slide(`${isolated.url}plain.html`, { workerUrl: 'failing.js' })).toEqual({
      right: true,
      stalled: true,
    });
    expect(await slide(`${open.url}plain.html`)).toEqual(alone('not-cross-origin-isolated'));
  } finally {
    await browser.close();
  }
});
