// Real files, to pixels: through the command, and beside three.js.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openFile } from '../../src/cli/open-file.ts';
import { runRender } from '../../src/cli/render.ts';
import { openBrowser } from '../support/browser.ts';
import { folderOf } from '../support/cli-folder.ts';
import { useRenderer } from '../support/gpu.ts';
import { findPixels, pixelAt, readPng } from '../support/gpu-pixels.ts';

const CORPUS = join(import.meta.dirname, '../../../shared/corpus/gltf');
const SIZE = 256;

function jsonOf(file: string) {
  const bytes = readFileSync(join(CORPUS, file));
  return JSON.parse(String(file.endsWith('.glb') ? bytes.subarray(20, 20 + bytes.readUInt32LE(12)) : bytes));
}

const files = readdirSync(CORPUS, { recursive: true }).filter((file) => {
  if (!/\.(gltf|glb)$/.test(file)) return false;
  const { extensionsRequired, skins, meshes } = jsonOf(file);
  return !extensionsRequired && !skins && !meshes.some((mesh) => mesh.primitives.some((each) => each.targets));
});

test('the corpus has its files', () => {
  expect(files.length).toBeGreaterThanOrEqual(35);
});

test.each(files)('helio render shows %s', async (file) => {
  const output = join(folderOf({}), 'out.png');
  await runRender(join(CORPUS, file), { output, size: { width: SIZE, height: SIZE } });
  const image = await readPng(output);
  const [red, green, blue] = pixelAt(image, 0, 0);
  const drawn = findPixels(image, (r, g, b) => Math.abs(r - red) + Math.abs(g - green) + Math.abs(b - blue) > 12);
  expect(drawn.length / SIZE ** 2).toBeGreaterThan(0.02);
});

describe('with the light left out, shapes, textures and blending match three.js', () => {
  const gpu = useRenderer({ antialias: false, clearColor: [1, 0, 1] });
  let browser: Awaited<ReturnType<typeof openBrowser>>;
  let tab: Awaited<ReturnType<typeof browser.openPage>>;
  beforeAll(async () => {
    browser = await openBrowser([CORPUS]);
    tab = await browser.openPage();
  });
  afterAll(() => browser?.close());

  // three.js applies a file's optional extensions, which are not read here yet.
  test.each(files.filter((file) => !jsonOf(file).extensionsUsed))('%s', async (file) => {
    const path = join(CORPUS, file);
    const { scene, nodes } = await openFile(path);
    for (const node of nodes) {
      const mesh = scene.getMesh(node);
      if (!mesh) continue;
      const primitives = scene.meshes.get(mesh).primitives.map(({ geometry, material }) => ({
        geometry,
        material: scene.materials.create({ ...(material && scene.materials.get(material)), unlit: true }),
      }));
      scene.setMesh(node, scene.meshes.create({ primitives }));
    }
    const view = scene.createView();
    for (const from of [
      [0.3, 0.4, 1],
      [-0.5, -0.2, -1],
    ]) {
      const theirs = await tab.call('tests/corpus/render.page.ts', 'drawWithThree', `/@fs${path}`, SIZE, from);
      view.setCamera(theirs.camera);
      const { pixels } = await gpu.renderer.renderToImage(view, { width: SIZE, height: SIZE });
      const { covered, different } = compare(pixels, Buffer.from(theirs.pixels, 'base64'));
      if (from[2] > 0) expect(covered).toBeGreaterThan(200);
      // Drivers disagree along edges and lines, and in how they filter fine print.
      expect(different).toBeLessThanOrEqual(50 + 0.015 * covered);
    }
    scene.dispose();
  });
});

function compare(ours: Uint8ClampedArray, theirs: Uint8Array) {
  let covered = 0;
  let different = 0;
  for (let at = 0; at < ours.length; at += 4) {
    if (theirs[at] !== 255 || theirs[at + 1] !== 0 || theirs[at + 2] !== 255) covered++;
    if ([0, 1, 2].some((channel) => Math.abs(ours[at + channel] - theirs[at + channel]) > 24)) different++;
  }
  return { covered, different };
}
