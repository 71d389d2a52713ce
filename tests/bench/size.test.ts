// These read dist, which must be the full build: `--no-dts` leaves the names of members long.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Scene } from 'helio-scene';
import { morphsOf } from 'helio-scene/animation';
import { saveScene } from 'helio-scene/file';
import { expect, onTestFinished, test } from 'vitest';
import { bundlePage } from '../../bench/size/bundle.ts';
import { compareSizes, PAGES } from '../../bench/size/comparison.ts';
import { dataUri, TRIANGLE } from '../support/gltf-builder.ts';

/** Runs a module in Node beside some files, and gives the lines that it printed. */
function run(code, files = []) {
  const folder = mkdtempSync(join(tmpdir(), 'helio-size-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const { name, bytes } of files) writeFileSync(join(folder, name), bytes);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(folder, 'main.js'), code);
  return execFileSync(process.execPath, ['main.js'], { cwd: folder, encoding: 'utf8' }).trim().split('\n');
}

test('the core is at most 50 KB gzipped, and a page is smaller than with either renderer of three.js', async () => {
  const { weights, faults } = await compareSizes();
  expect(weights.core.gzipped).toBeLessThanOrEqual(50_000);
  expect(weights.helio.gzipped).toBeLessThan(Math.min(weights.webgl.gzipped, weights.webgpu.gzipped));
  expect(faults).toEqual([]);
});

test('the chunks that are counted load a plain file, and one more loads a file with morph targets', async () => {
  const plain = {
    asset: { version: '2.0' },
    buffers: [{ byteLength: 36, uri: dataUri(new Uint8Array(new Float32Array(TRIANGLE).buffer)) }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 0] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
  };
  const primitives = [{ attributes: { POSITION: 0 }, targets: [{ POSITION: 0 }] }];
  const morphed = { ...plain, meshes: [{ primitives, weights: [1] }] };
  const code = `
    import { loadGltf, Scene } from './page.js';
    for (const json of ${JSON.stringify([plain, morphed])}) {
      try {
        const scene = new Scene({ kernels: 'simd' });
        const root = scene.instantiate(await loadGltf(new TextEncoder().encode(JSON.stringify(json))));
        console.log(scene.getWorldBounds(root).max[0].toFixed(2));
      } catch (error) {
        console.log(error.code);
      }
    }`;
  const chunks = await bundlePage(PAGES.helio);
  expect(run(code, chunks())).toEqual(['1.00', 'UNSUPPORTED']);
  expect(run(code, chunks(/\/motion-/))).toEqual(['1.00', '2.00']);
});

test('a saved scene fetches the code of animation only if it has any', async () => {
  const scene = new Scene();
  const node = scene.createNode();
  const still = { name: 'still', bytes: await saveScene(scene) };
  morphsOf(scene).set(node, { weights: [0.5] });
  const morphed = { name: 'morphed', bytes: await saveScene(scene) };
  const code = `
    import { readFileSync } from 'node:fs';
    import { loadScene } from './page.js';
    for (const name of ['still', 'morphed']) {
      console.log(await loadScene(readFileSync(name)).then(({ nodeCount }) => String(nodeCount), ({ code }) => code));
    }`;
  const chunks = await bundlePage("export { loadScene } from 'helio-scene/file';");
  expect(run(code, [still, morphed, ...chunks()])).toEqual(['1', 'UNSUPPORTED']);
  expect(run(code, [still, morphed, ...chunks(/\/stores-/)])).toEqual(['1', '1']);
});

test('a stack trace from the built package names its internal methods in full', () => {
  const lines = run(`
    import { Scene } from '${new URL('../../dist/index.js', import.meta.url)}';
    const scene = new Scene();
    const node = scene.createNode();
    scene.destroyNode(node);
    try { scene.getName(node); } catch (error) { console.log(error.stack); }`);
  expect(lines.join('\n')).toMatch(/at NodeHandles\.row \[as \w\] .*\n +at Scene\.getName /);
});
