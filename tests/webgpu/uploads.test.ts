// What is sent to the GPU and held there, and that sending only changes gives the whole picture.
import fc from 'fast-check';
import { createRenderer } from 'helio-scene/webgpu';
import { describe, expect, test, vi } from 'vitest';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { expectPixel, findPixels, GREEN, RED } from '../support/gpu-pixels.ts';
import { buildCity } from '../support/gpu-town.ts';

const gpu = useRenderer();
const draw = (view, size = 64, culling = 'cpu') =>
  gpu.renderer.renderToImage(view, { width: size, height: size, culling });
const POINT = { topology: 'points', positions: [0, 0, 0] };

/** One point on each pixel of a picture `side` pixels square. */
function grid(side: number) {
  const { scene, view, meshOf } = stage(side / 2);
  const mesh = meshOf(POINT, flat([1, 1, 1]));
  const centreOf = (i) => [(i % side) - side / 2 + 0.5, side / 2 - Math.floor(i / side) - 0.5, 0];
  const nodes = Array.from({ length: side * side }, (_, i) => scene.createNode({ mesh, position: centreOf(i) }));
  return { scene, view, mesh, nodes, centreOf };
}

test('40,000 instances, more than one batch holds, all arrive, and are one draw', async () => {
  const { view } = grid(200);
  expect(findPixels(await draw(view, 200))).toHaveLength(40_000);
  expect(gpu.renderer.stats).toMatchObject({ drawCount: 1, instanceCount: 40_000, instancesUploaded: 40_000 });
});

test('a still frame uploads nothing, a camera move no instance, and scattered moves only themselves', async () => {
  const { scene, view, nodes, centreOf } = grid(100);
  const { stats, device } = gpu.renderer;
  await draw(view, 100);
  const writeBuffer = vi.spyOn(Object.getPrototypeOf(device.queue), 'writeBuffer');
  const written = () => writeBuffer.mock.calls.reduce((sum, [, , data, , n]) => sum + n * data.BYTES_PER_ELEMENT, 0);

  await draw(view, 100);
  expect(writeBuffer).not.toHaveBeenCalled();
  expect(stats).toMatchObject({ drawCount: 1, bytesUploaded: 0 });

  view.setCamera({ projection: 'orthographic', position: [0, 0, 11], height: 100, near: 0, far: 100 });
  await draw(view, 100);
  expect(stats.instancesUploaded).toBe(0);
  expect(written()).toBeLessThan(200);

  writeBuffer.mockClear();
  for (let i = 0; i < nodes.length; i += 100) scene.setPosition(nodes[i], centreOf(i + 1));
  expect(findPixels(await draw(view, 100))).toHaveLength(10_000 - 100);
  expect(stats).toMatchObject({ instancesUploaded: 100, bytesUploaded: written() });
  expect(writeBuffer.mock.calls.length).toBeLessThanOrEqual(2);
  expect(written()).toBeLessThanOrEqual(100 * 64 + 16 + 4 * nodes.length);
  writeBuffer.mockRestore();
});

describe('on the GPU-driven path', () => {
  /** What one frame asks of WebGPU, counted at its door. */
  async function costOf(view) {
    const { device } = gpu.renderer;
    const encoder = device.createRenderBundleEncoder({ colorFormats: ['rgba8unorm'] });
    const writeBuffer = vi.spyOn(Object.getPrototypeOf(device.queue), 'writeBuffer');
    const recordings = vi.spyOn(Object.getPrototypeOf(encoder), 'finish');
    await gpu.renderer.renderToImage(view, { width: 64, height: 36, culling: 'gpu', shadowMapSize: 128 });
    const bytes = writeBuffer.mock.calls.reduce((sum, [, , data, , n]) => sum + n * data.BYTES_PER_ELEMENT, 0);
    const cost = { bytes, writes: writeBuffer.mock.calls.length, recordings: recordings.mock.calls.length };
    vi.restoreAllMocks();
    return cost;
  }
  const lookFrom = (view, z) => view.setCamera({ position: [z / 10, 1.7, z], target: [z, 3, -200] });

  test('a camera move uploads under 4 KB and records no draw, in a sunlit city of 2,600 nodes and one of 100,000', async () => {
    const costs = [];
    for (const side of [10, 62]) {
      const { scene } = buildCity(side);
      scene.createNode({ quaternion: [-0.5, 0.2, 0, 1], light: { type: 'directional', castShadow: true } });
      const view = scene.createView({ shadowDistance: 100 });
      lookFrom(view, 0);
      await costOf(view);
      expect((await costOf(view)).bytes).toBe(0);
      lookFrom(view, 25);
      costs.push(await costOf(view));
      scene.dispose();
    }
    expect(costs[1]).toEqual(costs[0]);
    expect(costs[1]).toMatchObject({ recordings: 0, bytes: expect.toSatisfy((bytes) => bytes > 0 && bytes < 4096) });
  });

  test('moving, hiding or replacing 1% of the nodes uploads little more than their 64 bytes each', async () => {
    const { scene, things } = buildCity(40);
    const view = scene.createView();
    lookFrom(view, 0);
    await costOf(view);
    const chosen = things.filter((_, i) => i % 92 === 0);
    expect(chosen.length / scene.nodeCount).toBeCloseTo(0.01, 3);
    const edits = [
      (node) => scene.setPosition(node, [11, 1, 0]),
      (node) => scene.setVisible(node, false),
      (node) => {
        const options = { parent: scene.getParent(node), mesh: scene.getMesh(node), position: [0, 1, 11] };
        scene.destroyNode(node);
        scene.createNode(options);
      },
    ];
    for (const edit of edits) {
      chosen.forEach(edit);
      const { bytes, writes, recordings } = await costOf(view);
      expect(gpu.renderer.stats).toMatchObject({ instancesUploaded: chosen.length, bytesUploaded: bytes });
      expect(bytes).toBeLessThan(chosen.length * 64 * 1.2);
      expect(writes).toBeLessThan(5);
      expect(recordings).toBe(0);
    }
    scene.dispose();
  });
});

test.each(['cpu', 'gpu'])('after any edits, each of two views shows a plain list of dots (%s)', async (culling) => {
  const cell = fc.integer({ min: 0, max: 15 });
  const edit = fc.record({
    kind: fc.constantFrom('add', 'grow', 'move', 'paint', 'hide', 'destroy', 'draw'),
    pick: fc.nat(),
    x: cell,
    y: cell,
  });
  const property = fc.asyncProperty(fc.array(edit, { maxLength: 60, size: 'max' }), async (edits) => {
    const { scene, view, meshOf } = stage(8);
    const views = [view, scene.createView()];
    views[1].setCamera({ projection: 'orthographic', position: [4, 0, 5000], height: 16 });
    const mesh = meshOf(POINT, flat([1, 1, 1]));
    const dots = [];
    for (const [step, { kind, pick, x, y }] of [...edits, { kind: 'draw', pick: 0 }].entries()) {
      // Later dots lie nearer, so no two tie in depth.
      const position = [x - 7.5, 7.5 - y, step / 10];
      const dot = dots[pick % dots.length];
      if (kind === 'add') dots.push({ node: scene.createNode({ mesh, position }), x, y, step, red: 255, shown: true });
      if (kind === 'grow') for (let i = 0; i < 50; i++) scene.createNode();
      if (kind === 'move' && dot) scene.setPosition(Object.assign(dot, { x, y, step }).node, position);
      if (kind === 'paint' && dot) scene.setColor(Object.assign(dot, { red: x * 17 }).node, [x / 15, 1, 1, 1]);
      if (kind === 'hide' && dot) scene.setVisible(Object.assign(dot, { shown: x > 7 }).node, x > 7);
      if (kind === 'destroy' && dot) scene.destroyNode(dots.splice(dots.indexOf(dot), 1)[0].node);
      if (kind !== 'draw') continue;
      const expected = Uint8ClampedArray.from({ length: 16 * 16 * 4 }, (_, i) => (i % 4 === 3 ? 255 : 0));
      for (const each of dots.toSorted((a, b) => a.step - b.step)) {
        const column = each.x - 4 * (pick % 2);
        if (each.shown && column >= 0) expected.set([each.red, 255, 255], (each.y * 16 + column) * 4);
      }
      const image = await gpu.renderer.renderToImage(views[pick % 2], {
        width: 16,
        height: 16,
        colorSpace: 'linear',
        culling,
      });
      expect(image.pixels).toEqual(expected);
    }
    scene.dispose();
  });
  await fc.assert(property, { numRuns: 25 });
});

test('two renderers of one scene each see every change', async () => {
  const { scene, view, add } = stage();
  const node = add(square(0.5), flat([0, 1, 0]), { position: [-1, 0, 0] });
  const other = await createRenderer({ device: gpu.renderer.device });
  const renderers = [gpu.renderer, other];
  for (const renderer of renderers) await renderer.renderToImage(view, { width: 64, height: 64 });
  scene.setPosition(node, [1, 0, 0]);
  for (const renderer of renderers) {
    expectPixel(await renderer.renderToImage(view, { width: 64, height: 64 }), 48, 32, GREEN);
  }
  other.dispose();
});

test.each(['cpu', 'gpu'])(
  '100 rounds of 1,000 copies, with resources of their own, leak nothing (%s)',
  async (culling) => {
    const { scene, view, add } = stage();
    add(square(), flat([1, 0, 0]));
    const bytes = [];
    for (let round = 0; round < 100; round++) {
      const primitive = { geometry: scene.geometries.create(POINT), material: scene.materials.create({}) };
      const mesh = scene.meshes.create({ primitives: [primitive] });
      const parent = scene.createNode();
      for (let i = 0; i < 1000; i++) scene.createNode({ parent, mesh, position: [1.5, i / 1000, 0] });
      await draw(view, 64, culling);
      expect(gpu.renderer.stats.instanceCount).toBe(1001);
      scene.destroyNode(parent);
      scene.meshes.destroy(mesh);
      scene.geometries.destroy(primitive.geometry);
      scene.materials.destroy(primitive.material);
      bytes.push(gpu.renderer.stats.gpuBytes);
    }
    expect(bytes[99]).toBe(bytes[1]);
    expectPixel(await draw(view, 64, culling), 32, 32, RED);
  },
);

test('disposing of a view, a scene and the renderer destroys every buffer and texture made for each', async () => {
  const { device } = gpu.renderer;
  const alive = new Set();
  const watched = (resource) => {
    const destroy = resource.destroy.bind(resource);
    alive.add(resource);
    return Object.assign(resource, { destroy: () => alive.delete(resource) && destroy() });
  };
  const { createBuffer, createTexture } = device;
  device.createBuffer = (descriptor) => watched(createBuffer.call(device, descriptor));
  device.createTexture = (descriptor) => watched(createTexture.call(device, descriptor));
  const renderer = await createRenderer({ device });
  const held = () => [alive.size, renderer.stats.gpuBytes];
  const empty = held();

  const { scene, view, add } = stage();
  const texture = scene.textures.create({ image: { width: 1, height: 1, pixels: Uint8Array.from(RED) } });
  scene.probes.set(add(square(), { baseColorTexture: { texture } }), { resolution: 32 });
  for (const type of ['directional', 'point', 'spot', 'spot', 'spot']) {
    scene.createNode({ position: [0, 0, 2], light: { type, castShadow: true } });
  }
  const use = async (each) => {
    for (const culling of ['cpu', 'gpu']) {
      await renderer.renderToImage(each, { width: 8, height: 8, culling, shadowMapSize: 128 });
    }
    await renderer.pick(each, 4, 4);
  };
  await use(view);
  const withOneView = held();
  const second = scene.createView();
  second.setCamera({ position: [0, 0, 3] });
  await use(second);
  expect(alive.size).toBeGreaterThan(withOneView[0]);
  second.dispose();
  expect(held()).toEqual(withOneView);
  scene.dispose();
  expect(held()).toEqual(empty);
  renderer.dispose();
  expect(held()).toEqual([0, 0]);
  Object.assign(device, { createBuffer, createTexture });
});
