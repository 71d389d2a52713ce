// Real files, to pixels: through the command, and beside three.js.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeHdr } from 'helio-scene/webgpu';
import { FloatType } from 'three';
import { HDRLoader } from 'three/examples/jsm/loaders/HDRLoader.js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openFile } from '../../src/cli/open-file.ts';
import { poseFile } from '../../src/cli/pose.ts';
import { runRender } from '../../src/cli/render.ts';
import { openBrowser } from '../support/browser.ts';
import { folderOf } from '../support/cli-folder.ts';
import { square, stage, useRenderer } from '../support/gpu.ts';
import { codes, panorama, unit } from '../support/gpu-light.ts';
import { expectPixel, findPixels, pixelAt, readPng } from '../support/gpu-pixels.ts';

const CORPUS = join(import.meta.dirname, '../../../shared/corpus/gltf');
const BEACH = join(CORPUS, '../hdr/spiaggia_di_mondello_1k.hdr');
const SIZE = 256;
const FRONT = [0.3, 0.4, 1];

function jsonOf(file: string) {
  const bytes = readFileSync(join(CORPUS, file));
  return JSON.parse(String(file.endsWith('.glb') ? bytes.subarray(20, 20 + bytes.readUInt32LE(12)) : bytes));
}

const files = readdirSync(CORPUS, { recursive: true }).filter((file) => /\.(gltf|glb)$/.test(file));

test('the corpus has its files', () => {
  expect(files.length).toBeGreaterThanOrEqual(62);
});

test.each(files)('helio render shows %s', async (file) => {
  const output = join(folderOf({}), 'out.png');
  await runRender(join(CORPUS, file), { output, size: { width: SIZE, height: SIZE } });
  const image = await readPng(output);
  const [red, green, blue] = pixelAt(image, 0, 0);
  const drawn = findPixels(image, (r, g, b) => Math.abs(r - red) + Math.abs(g - green) + Math.abs(b - blue) > 12);
  expect(drawn.length / SIZE ** 2).toBeGreaterThan(0.02);
});

describe('beside three.js', () => {
  const gpu = useRenderer({ antialias: false, clearColor: [1, 0, 1] });
  let browser: Awaited<ReturnType<typeof openBrowser>>;
  let tab: Awaited<ReturnType<typeof browser.openPage>>;
  beforeAll(async () => {
    browser = await openBrowser([join(CORPUS, '..')]);
    tab = await browser.openPage();
  });
  afterAll(() => browser?.close());

  /** For each pixel that three.js covers or that differs, the largest difference of a channel; ascending. */
  async function differences(file: string, view, from: number[], theirLook = null, ourLook = {}, time = null) {
    const url = `/@fs${join(CORPUS, file)}`;
    const drawn = await tab.call('tests/corpus/render.page.ts', 'drawWithThree', url, SIZE, from, theirLook, time);
    const theirs = Buffer.from(drawn.pixels, 'base64');
    view.setCamera(drawn.camera);
    const { pixels } = await gpu.renderer.renderToImage(view, { width: SIZE, height: SIZE, ...ourLook });
    const steps = [];
    for (let at = 0; at < pixels.length; at += 4) {
      const step = Math.max(...[at, at + 1, at + 2].map((i) => Math.abs(pixels[i] - theirs[i])));
      if (step > 0 || theirs.readUInt32BE(at) !== 0xff00ffff) steps.push(step);
    }
    return steps.sort((a, b) => a - b);
  }

  // three.js applies optional extensions that are not read here.
  const plain = files.filter((file) => !jsonOf(file).extensionsUsed);
  test.each(plain)('with the light left out, shapes, poses, textures and blending match: %s', async (file) => {
    const opened = await openFile(join(CORPUS, file));
    const { scene, nodes } = opened;
    const time = opened.totals.animations > 0 ? 0.6 : null;
    if (time) poseFile(opened, { time, animation: '0' });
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
    for (const from of [FRONT, [-0.5, -0.2, -1]]) {
      const steps = await differences(file, view, from, null, {}, time);
      if (from === FRONT) expect(steps.length).toBeGreaterThan(200);
      // Drivers disagree along edges and lines, and in how they filter fine print.
      expect(steps.filter((step) => step > 24).length).toBeLessThanOrEqual(50 + 0.015 * steps.length);
    }
    scene.dispose();
  });

  const beach = { environment: decodeHdr(readFileSync(BEACH)), environmentIntensity: 0.5 };
  test.each([
    ['MetalRoughSpheresNoTextures', 'none', 7, 16],
    ['NormalTangentMirrorTest', 'none', 7, 26],
    ['NegativeScaleTest', 'none', 7, 8],
    ['OrientationTest', 'none', 14, 16],
    ['AlphaBlendModeTest', 'none', 7, 11],
    ['TextureTransformTest', 'none', 7, 8],
    ['MultiUVTest', 'none', 7, 8],
    ['EmissiveStrengthTest', 'neutral', 7, 8],
    ['EmissiveStrengthTest', 'aces', 7, 8],
  ])('lit by an .hdr, %s matches, with tone mapping %s', async (name, toneMapping, median, most) => {
    const file = files.find((each) => each.startsWith(`${name}/`));
    const { scene } = await openFile(join(CORPUS, file));
    const look = { ...beach, toneMapping };
    const steps = await differences(file, scene.createView(), FRONT, { ...look, environment: `/@fs${BEACH}` }, look);
    // The two blur an environment in different ways.
    expectAlike(steps, median, most);
    scene.dispose();
  });

  test.each(['Lights/Lights.glb', 'BevyCubes/Cubes.glb'])('lit by its own lights, %s matches', async (file) => {
    const { scene } = await openFile(join(CORPUS, file));
    const compare = (exposure) =>
      differences(
        file,
        scene.createView(),
        [0.4, 1, 0.6],
        {},
        { toneMapping: 'none', environmentIntensity: 0, exposure },
      );
    expectAlike(await compare(1), 2, 3);
    // The picture is bright enough for a fault to show.
    const dimmed = await compare(0.5);
    expect(dimmed[Math.floor(dimmed.length * 0.9)]).toBeGreaterThan(12);
    scene.dispose();
  });

  test("a matt white surface shows the beach's irradiance, summed over its pixels", async () => {
    const { width, height, pixels } = beach.environment;
    const rays = panorama((ray) => ray, width).pixels;
    for (const normal of [[0, 0, 1], [0, 1, 0], [1, 0, 0], unit([-1, 1, -1])]) {
      const sum = [0, 0, 0];
      for (let at = 0; at < pixels.length; at += 3) {
        const cosine = normal[0] * rays[at] + normal[1] * rays[at + 1] + normal[2] * rays[at + 2];
        const solidAngle = (Math.sqrt(1 - rays[at + 1] ** 2) * 2 * Math.PI ** 2) / (width * height);
        for (const i of [0, 1, 2]) sum[i] += (pixels[at + i] * Math.max(cosine, 0) * solidAngle) / Math.PI;
      }
      const { scene, view, add } = stage();
      scene.lookAt(
        add(square()),
        normal.map((value) => -value),
      );
      view.setCamera({ position: normal, target: [0, 0, 0] });
      const exposure = 0.8 / Math.max(...sum);
      const look = { environment: beach.environment, exposure, toneMapping: 'none', colorSpace: 'linear' };
      const image = await gpu.renderer.renderToImage(view, { width: 3, height: 3, ...look });
      expectPixel(image, 1, 1, codes(sum.map((value) => value * exposure)), 8);
    }
  });
});

/** Half of the pixels are within `median` codes, and nine in ten within `most`. */
function expectAlike(steps: number[], median: number, most: number) {
  expect(steps.length).toBeGreaterThan(2000);
  expect(steps[Math.floor(steps.length / 2)]).toBeLessThanOrEqual(median);
  expect(steps[Math.floor(steps.length * 0.9)]).toBeLessThanOrEqual(most);
}

test('an .hdr file decodes as it does in three.js', () => {
  const bytes = readFileSync(BEACH);
  const { width, height, data } = new HDRLoader().setDataType(FloatType).parse(Uint8Array.from(bytes).buffer);
  const image = decodeHdr(bytes);
  expect([image.width, image.height]).toEqual([width, height]);
  // three.js divides the bytes by 255, and Radiance by 256.
  const isOff = (value, i) => Math.abs((value * 256) / 255 - data[i + Math.floor(i / 3)]) > value * 1e-6;
  expect(image.pixels.findIndex(isOff)).toBe(-1);
});
