// `renderer.pick`, against rays cast on the CPU.
import { expect, test } from 'vitest';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { buildCity } from '../support/gpu-town.ts';

const gpu = useRenderer();
const nodeAt = async (view, x, y) => (await gpu.renderer.pick(view, x, y))?.node ?? null;

test.each(['cpu', 'gpu'])(
  "finds the node and the point that a ray does, at the Earth's radius, drawn by the %s",
  async (culling) => {
    const { scene } = buildCity(4);
    const planet = scene.createNode({ position: [6_378_137.3, 0, 0] });
    for (const root of scene.getRoots()) if (root !== planet) scene.setParent(root, planet);
    const view = scene.createView();
    view.setCamera({ position: [6_378_139, 3, 40], target: [6_378_130, 3, 0] });
    await gpu.renderer.renderToImage(view, { width: 60, height: 40, culling });
    const found = new Set();
    for (let i = 0; i < 120; i++) {
      const [x, y] = [(i * 7) % 60, (i * 11) % 37];
      const [hit, expected] = [await gpu.renderer.pick(view, x + 0.9, y), view.pick(x + 0.5, y + 0.5)];
      expect(hit?.node).toBe(expected?.node);
      found.add(hit?.node);
      if (hit) expect(hit.point).toEqual(expected.point.map((value) => expect.closeTo(value, 1)));
    }
    expect(found.size).toBeGreaterThan(8);
    expect(found).toContain(undefined);
    scene.dispose();
  },
);

test('takes glass, and passes through holes, hidden nodes, other layers and what is not pickable', async () => {
  const { scene, view, add } = stage();
  view.setViewport(16, 16);
  const wall = add(square(2), flat([1, 1, 1]));
  const image = { width: 2, height: 1, pixels: Uint8Array.of(0, 0, 0, 255, 0, 0, 0, 0) };
  const baseColorTexture = { texture: scene.textures.create({ image, magFilter: 'nearest' }) };
  const fence = add(square(2), { alphaMode: 'mask', baseColorTexture }, { position: [0, 0, 1] });
  const glass = add(square(2, [0, 2, 2]), flat([1, 1, 1, 0.1], { alphaMode: 'blend' }));
  expect([await nodeAt(view, 4, 12), await nodeAt(view, 12, 12), await nodeAt(view, 4, 4)]).toEqual([
    fence,
    wall,
    glass,
  ]);
  expect(await gpu.renderer.pick(view, 4, 4)).toEqual({
    node: glass,
    instance: 0,
    point: [-0.875, 0.875, 2].map((value) => expect.closeTo(value, 4)),
    distance: expect.closeTo(Math.hypot(0.875, 0.875, 8), 4),
  });
  scene.meshRenderers.update(glass, { pickable: false });
  expect(await nodeAt(view, 4, 4)).toBe(fence);
  scene.setVisible(fence, false);
  expect(await nodeAt(view, 4, 4)).toBe(wall);
  scene.meshRenderers.update(wall, { layers: 2 });
  view.setOptions({ layers: 1 });
  expect(await nodeAt(view, 4, 4)).toBe(null);
});

test('names the node as it was at the call, though another takes its place meanwhile', async () => {
  const { scene, view, add } = stage();
  view.setViewport(16, 16);
  const first = add(square());
  const answer = nodeAt(view, 8, 8);
  scene.destroyNode(first);
  const second = add(square());
  expect([await nodeAt(view, 8, 8), await answer]).toEqual([second, first]);
});

test('finds nothing outside the picture, and refuses what is no number', async () => {
  const { view, add } = stage();
  view.setViewport(16, 16);
  add(square(9));
  for (const place of [
    [-0.5, 8],
    [8, 16],
  ])
    expect(await nodeAt(view, ...place)).toBe(null);
  await expect(nodeAt(view, Number.NaN, 8)).rejects.toThrow(/^INVALID_ARGUMENT: x/);
});
