// Real files through the three.js bridge, beside plain three.js in the same browser.

import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openBrowser } from '../support/browser.ts';
import { compare, expectSame } from '../three/pictures.ts';
import { CORPUS, EXPECTED } from './corpus.ts';

const BOTH = ['WebGLRenderer', 'WebGPURenderer'];
const files = Object.keys(EXPECTED).filter((file) => file.startsWith('gltf/'));

let browser: Awaited<ReturnType<typeof openBrowser>>;
let tab: Awaited<ReturnType<typeof browser.openPage>>;
beforeAll(async () => {
  browser = await openBrowser([CORPUS]);
  tab = await browser.openPage();
});
afterAll(() => browser?.close());

const draw = (way: string, file: string, ...rest: unknown[]) =>
  tab.call('tests/corpus/three.page.ts', way, `/@fs${join(CORPUS, file)}`, ...rest);

/** Files of mirrored, blended, masked and textured parts, lines and points, which are also drawn as instances. */
const IN_COPIES = /AlphaBlend|NegativeScale|NormalTangentMirror|MeshPrimitiveModes|KenneyCity|Box\/|Simple/;

test.each(files.filter((file) => EXPECTED[file].animations === 0))('adopted, %s draws as it did', async (file) => {
  const { pairs, meshNodes } = await draw('adopted', file, BOTH, IN_COPIES.test(file));
  await expectSame(file, pairs);
  if (!/Morph|Instancing/.test(file)) expect(meshNodes).toBeGreaterThanOrEqual(EXPECTED[file].meshNodes);
});

/** Textures, material extensions, topologies, lights, skins and morph targets. */
const IMPORTED =
  /AlphaBlend|MorphCube\.glb|ClearCoat|Fox\/Fox|Sofa|Lights|LoveNeon|Modes|MultiUV|NegativeScale|Recursive|SimpleInst|TextureSett|TextureTrans|Unlit|VertexColorT/;
const ON_BOTH = /Fox\/Fox|MorphCube/;
const LAMP = 'gltf/AnisotropyBarnLamp/glTF-KTX2-Basisu/AnisotropyBarnLamp.gltf';

test.each(files.filter((file) => IMPORTED.test(file)))(
  "from helio's importer, %s draws as from three.js's, in the middle of an animation if it has one",
  async (file) => {
    const renderers = ON_BOTH.test(file) ? BOTH : BOTH.slice(0, 1);
    await expectSame(
      `imported ${file}`,
      await draw('imported', file, renderers, EXPECTED[file].animations > 0 ? 0.4 : null),
    );
  },
);

test("from helio's importer, KTX2 images and anisotropy draw as from three.js's, but for tangents and mipmaps", async () => {
  const [{ plain, bridged }] = await draw('imported', LAMP, BOTH.slice(0, 1), null, true);
  // three.js compresses the images again, for the GPU.
  expect(compare(plain, bridged, 12).different).toBeLessThan(0.02);
});

test('the page had no error', () => {
  // `WebGPURenderer` has no line loops.
  expect(tab.problems.filter((problem) => !/GPU stall due to ReadPixels|THREE.LineLoop/.test(problem))).toEqual([]);
});
