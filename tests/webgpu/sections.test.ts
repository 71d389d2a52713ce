// What sections and their caps draw.
import { boxGeometry } from 'helio-scene';
import { colorBy, ghost, highlight, sectionsOf } from 'helio-scene/cad';
import { dataLayersOf } from 'helio-scene/layers';
import { planeGeometry } from 'helio-scene/shapes';
import { describe, expect, test, vi } from 'vitest';
import { turn } from '../support/cube-scene.ts';
import { cutBlocks, SURVEY } from '../support/cut-blocks.ts';
import { createTarget, flat, readTarget, square, stage, useRenderer } from '../support/gpu.ts';
import { DOWN, RAW, yard } from '../support/gpu-light.ts';
import { BLACK, BLUE, boxAround, expectPixel, findPixels, GREEN, pixelAt, RED } from '../support/gpu-pixels.ts';
import { mustBeNear, plus, Random, times } from '../support/model-math.ts';

const gpu = useRenderer({ ...RAW, shadowMapSize: 256 });
const smooth = useRenderer({ ...RAW, antialias: true });
const SIZE = { width: 32, height: 32, colorSpace: 'linear' };
const draw = (view, options = {}) => gpu.renderer.renderToImage(view, { ...SIZE, ...options });

function addSection(scene, node = {}, options = {}) {
  const section = scene.createNode(node);
  sectionsOf(scene).set(section, { outline: false, ...options });
  return section;
}

test('a scene with no section has no pipeline that tests for one', async () => {
  const { scene, view, add } = stage();
  add(boxGeometry(), flat([1, 0, 0]));
  const made = vi.spyOn(gpu.renderer.device, 'createRenderPipeline');
  const cutting = () => made.mock.calls.map(([{ fragment }]) => fragment.constants.SECTIONED);
  await draw(view);
  expect(cutting()).toEqual([0]);
  addSection(scene, {}, { cap: false });
  expectPixel(await draw(view), 16, 16, BLACK);
  expect(cutting()).toEqual([0, 1]);
  made.mockRestore();
});

describe.each(['cpu', 'gpu'])('culled by the %s', (culling) => {
  test.each([[['plane']], [['box', 'plane']], [['box', 'box', 'plane', 'plane']]])(
    'the picture, a pick and a ray agree with what %j leave of blocks at survey coordinates',
    async (shapes) => {
      const { scene, cuts, hitsOf } = cutBlocks(new Random(shapes.length), shapes, SURVEY);
      const view = scene.createView();
      view.setCamera({
        position: plus(SURVEY, plus(times(cuts.at(-1).normal, 10), [2, 3, 1])),
        target: SURVEY,
        fovY: 0.55,
      });
      const image = await draw(view, { culling });
      let [caps, misses] = [0, 0];
      for (let i = 0; i < 32 * 32; i++) {
        const [x, y] = [(i % 32) + 0.5, (i >> 5) + 0.5];
        const hit = view.pick(x, y);
        const block = hitsOf(view.rayFromPixel(x, y)).find(
          (each) => each.node === hit?.node && each.instance === hit.instance,
        );
        // A pixel whose centre is all but on an edge may go either way.
        if (pixelAt(image, i % 32, i >> 5).join() !== (block?.color ?? BLACK).join()) misses++;
        else if ((hit?.section && caps++ % 25 === 0) || i % 101 === 0) {
          const picked = await gpu.renderer.pick(view, x, y);
          expect([picked?.node, picked?.instance, picked?.section]).toEqual([hit?.node, hit?.instance, hit?.section]);
          if (hit) mustBeNear(picked.point, hit.point, 2e-3, 'the point');
        }
      }
      expect(misses).toBeLessThanOrEqual(2);
      expect(caps).toBeGreaterThan(60);
    },
  );

  test.each(['directional', 'point'])('what is cut away casts no shadow, and a cap does (%s)', async (type) => {
    const { scene, view, add } = yard();
    const light = { type, intensity: type === 'point' ? 1200 : 3, castShadow: true };
    scene.createNode({ position: [0, 20, 0], quaternion: DOWN, light });
    add(boxGeometry(), {}, { position: [0, 8, 0], scale: [4, 4, 4] });
    const lit = async () => {
      const image = await draw(view, { culling });
      return [13, 18].map((x) => pixelAt(image, x, 16)[0] > 200);
    };
    expect(await lit()).toEqual([false, false]);
    const level = addSection(scene, { position: [0, 8, 0], quaternion: DOWN });
    expect(await lit()).toEqual([false, false]);
    scene.setPosition(level, [0, 5, 0]);
    expect(await lit()).toEqual([true, true]);
    // It slopes, and leaves a wedge on the left alone.
    scene.setPosition(level, [0, 6, 0]);
    scene.setQuaternion(level, turn([-1, 1, 0], 90));
    expect(await lit()).toEqual([false, true]);
  });
});

test('a cap has the colour of its part, or that of the section, and glass stays see-through', async () => {
  const { scene, view, add } = stage();
  const part = add(boxGeometry(), flat([1, 1, 0]), { position: [-1, 0, 0], color: [0, 1, 1] });
  add(boxGeometry(), flat([0, 0, 1, 0.4], { alphaMode: 'blend' }), { position: [1, 0, 0] });
  const section = addSection(scene);
  let image = await draw(view);
  expectPixel(image, 8, 16, GREEN);
  expectPixel(image, 24, 16, [0, 0, 102, 255]);
  sectionsOf(scene).update(section, { capColor: [1, 0, 0] });
  image = await draw(view);
  expectPixel(image, 8, 16, RED);
  expectPixel(image, 24, 16, [102, 0, 0, 255]);
  highlight(scene, part, { color: [0, 0, 1] });
  expectPixel(await draw(view), 8, 16, BLUE);
  ghost(scene, part);
  expectPixel(await draw(view), 8, 16, BLACK);
});

test("a cap takes the colour of its part's property, unless the section has one, and keeps a dark outline", async () => {
  const { scene, view, add } = stage();
  add(boxGeometry(), flat([1, 1, 1]), { position: [0.0625, 0.0625, 0], metadata: { kind: 'pump' } });
  const section = addSection(scene, {}, { outline: true });
  colorBy(scene, 'kind');
  const image = await draw(view);
  const [inside, outline] = [16, 12].map((x) => pixelAt(image, x, 16).slice(0, 3));
  expect(inside).not.toEqual([255, 255, 255]);
  expectPixel(image, 12, 16, [...inside.map((code) => Math.round(code * 0.08)), 255]);
  expect(Math.max(...outline)).toBeGreaterThan(0);
  sectionsOf(scene).update(section, { capColor: [1, 0, 0] });
  expectPixel(await draw(view), 16, 16, RED);
});

test('an outline shows on the side of the cut alone, also where a mesh is open', async () => {
  const { scene, view, add } = stage();
  add(square(2, [0, 0, -1]), flat([1, 1, 1], { doubleSided: true }));
  add(planeGeometry(), flat([1, 1, 1]), { position: [0, 0.0625, 0] });
  addSection(scene, {}, { outline: true });
  const dark = async () => findPixels(await draw(view), (r) => r < 100);
  expect(boxAround(await dark())).toEqual([12, 15, 20, 16]);
  view.setCamera({ projection: 'orthographic', position: [0, 0, -10], target: [0, 0, 0], height: 4 });
  expect(await dark()).toEqual([]);
});

test('points of a data layer are kept or cut whole, and its lines are cut short', async () => {
  const { scene, view } = stage();
  const layers = dataLayersOf(scene);
  layers.set(scene.createNode({ color: [1, 0, 0] }), {
    type: 'points',
    size: 8,
    positions: [-0.125, 1, 0, 0.125, 0, 0],
  });
  layers.set(scene.createNode({ color: [0, 1, 0] }), { type: 'lines', size: 2, positions: [-3, -1, 0, 3, -1, 0] });
  addSection(scene, { quaternion: turn([0, 1, 0], 90) });
  const image = await draw(view);
  expect(boxAround(findPixels(image, (r) => r > 0))).toEqual([11, 4, 19, 12]);
  expect(boxAround(findPixels(image, (_, g) => g > 0))).toEqual([0, 23, 16, 25]);
});

test('a cut edge is antialiased, and meets its cap with no gap', async () => {
  const { scene, view, add } = stage();
  const sheet = add(square(2), flat([1, 0, 0]));
  const section = addSection(scene, { position: [0.0625, 0, 0], quaternion: turn([0, 1, 0], 90) });
  expectPixel(await smooth.renderer.renderToImage(view, SIZE), 16, 16, [128, 0, 0, 255]);
  scene.destroyNode(sheet);
  add(boxGeometry(), flat([1, 0, 0]), { scale: [3, 3, 3] });
  scene.setQuaternion(section, turn([0, 1, 0], 20));
  view.setCamera({ position: [1, 6, 5], target: [0, 1.5, 0], fovY: 0.15 });
  const image = await smooth.renderer.renderToImage(view, SIZE);
  expect([view.pick(16, 30).section, view.pick(16, 2).section]).toEqual([section, undefined]);
  expect(findPixels(image, (r) => r < 255)).toEqual([]);
});

test('a camera that moves sends no cap again, and a section that does asks for a frame', () => {
  const { scene, view, add } = stage();
  for (let i = 0; i < 50; i++) add(boxGeometry(), flat([1, 0, 0]), { position: [i / 50, 0, 0] });
  const section = addSection(scene);
  const options = { target: createTarget(gpu.renderer.device, 8) };
  gpu.renderer.render(view, options);
  view.setCamera({ projection: 'orthographic', position: [0.1, 0, 10], height: 4, near: 0, far: 100 });
  expect(gpu.renderer.render(view, options)).toMatchObject({ drawCount: 51, instancesUploaded: 0 });
  expect(gpu.renderer.stats.bytesUploaded).toBeLessThan(400);
  expect(gpu.renderer.needsRender(view, options)).toBe(false);
  scene.setPosition(section, [0, 0, 0.1]);
  expect(gpu.renderer.needsRender(view, options)).toBe(true);
});

test('a live frame caps the largest parts first, and the next frames cap the others', async () => {
  const { scene, view, add, meshOf } = stage(32);
  const mesh = meshOf(boxGeometry(), flat([1, 0, 0]));
  for (let i = 0; i < 64 * 56; i++) scene.createNode({ mesh, position: [(i % 64) - 31.5, (i >> 6) - 31.5, 0] });
  add(boxGeometry(), flat([0, 1, 0]), { position: [0, 28, 0], scale: [64, 8, 1] });
  const section = addSection(scene);
  const { renderer } = gpu;
  const target = createTarget(renderer.device, 64);
  const frame = async (compileInBackground) => {
    renderer.render(view, { target, compileInBackground });
    const image = await readTarget(renderer.device, target);
    expectPixel(image, 32, 4, GREEN);
    return [findPixels(image).length === 64 * 64, renderer.needsRender(view, { target })];
  };
  expect(await frame(false)).toEqual([true, false]);
  scene.setPosition(section, [0, 0, 0.1]);
  for (let i = 0; i < 2; i++) expect(await frame(true)).toEqual([false, true]);
  expect(await frame(true)).toEqual([true, false]);
});
