import { createRenderer } from 'helio-scene/webgpu';
import { describe, expect, test } from 'vitest';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { expectPixel, findPixels, GREEN } from '../support/gpu-pixels.ts';
import { buildCity, countDifferences } from '../support/gpu-town.ts';

const gpu = useRenderer();
const smooth = useRenderer({ antialias: true });
const draw = (view, options = {}, { renderer } = gpu) =>
  renderer.renderToImage(view, { width: 64, height: 64, culling: 'gpu', ...options });
const greens = (image) => findPixels(image, (r, g) => g > r);

/** A red wall over the middle 32 × 32 pixels, and a green square 8 pixels wide behind it. */
function wallAndSquare(wallMaterial = flat([1, 0, 0])) {
  const staged = stage();
  const wall = staged.add(square(1), wallMaterial, { name: 'Wall', position: [0, 0, 1] });
  const node = staged.add(square(0.25), flat([0, 1, 0]), { name: 'Behind' });
  return { ...staged, wall, node };
}

test('from street level in a dense city, over 80% of what is in the frustum is left out, in every frame of a drive', async () => {
  const { scene } = buildCity(30);
  const [view, plain] = [scene.createView(), scene.createView()];
  const { stats } = gpu.renderer;
  const size = { width: 320, height: 180 };
  for (let frame = 0; frame < 10; frame++) {
    // 20 m/s and 90°/s, at 30 frames a second.
    const [position, angle] = [[0.5, 1.7, 200 - frame * 0.7], (frame - 4) * 0.05];
    const camera = { position, target: [position[0] + Math.sin(angle), 1.7, position[2] - Math.cos(angle)] };
    for (const each of [view, plain]) each.setCamera(camera);
    const expected = await draw(plain, { ...size, culling: 'cpu' });
    expect(countDifferences(await draw(view, size), expected)).toBe(0);
    expect(plain.visibleCount).toBeGreaterThan(9000);
    expect(Math.abs(stats.instanceCount + stats.occludedCount - plain.visibleCount)).toBeLessThanOrEqual(2);
    // The first frame has no earlier one to go by.
    if (frame > 0) expect(stats.occludedCount / plain.visibleCount).toBeGreaterThan(0.8);
  }
  scene.dispose();
});

test('what was hidden is drawn in the very frame in which its cover goes, and is not drawn twice', async () => {
  const { scene, view, wall } = wallAndSquare();
  await draw(view);
  await draw(view);
  expect(gpu.renderer.stats).toMatchObject({ instanceCount: 1, occludedCount: 1 });
  scene.setPosition(wall, [1.5, 0, 1]);
  for (let frame = 0; frame < 2; frame++) {
    expect(greens(await draw(view))).toHaveLength(64);
    expect(gpu.renderer.stats).toMatchObject({ instanceCount: 2, occludedCount: 0 });
  }
});

test('a flat thing that faces the camera does not hide itself, near or far, nor one that is in its plane', async () => {
  const { scene, view, add } = stage();
  const wall = add(square(1), flat([0, 1, 0]));
  const sign = add(square(0.01), flat([0, 1, 0]));
  for (const distance of [0.3, 7, 1234.5, 3e6]) {
    for (const lens of [
      {},
      { far: distance * 1.01 },
      { projection: 'orthographic', height: distance, far: distance * 2 },
    ]) {
      for (const node of [wall, sign]) scene.setScale(node, [distance * 2, distance * 2, 1]);
      view.setCamera({ position: [0.1, 0.2, distance], ...lens });
      await draw(view);
      expectPixel(await draw(view), 32, 32, GREEN);
      expect(gpu.renderer.stats.occludedCount).toBe(0);
    }
  }
});

test.each([
  { name: 'a pixel wide', on: gpu, gap: 1 / 16 },
  { name: 'that only one sample of four sees', on: smooth, gap: 1 / 64 },
])('a thing shows through a gap $name, wherever that is', async ({ on, gap }) => {
  const { scene, view, add } = stage();
  const halves = [-1, 1].map((side) => add(square(4, [side * (4 + gap / 2), 0, 1]), flat([1, 0, 0])));
  add(square(3), flat([0, 1, 0]));
  const size = { width: 67, height: 64 };
  for (const column of [0, 1, 31, 32, 65, 66]) {
    const place = (x) => halves.map((half) => scene.setPosition(half, [x, 0, 0]));
    place(3.5);
    await draw(view, size, on);
    await draw(view, size, on);
    place((column - 33.5 + (on === gpu ? 0.5 : 0.125)) / 16);
    expect(findPixels(await draw(view, size, on), (_, g) => g > 0)).toHaveLength(64);
  }
});

test('glass hides nothing, and a mask only where it is solid', async () => {
  const { scene, view, wall } = wallAndSquare(flat([1, 0, 0, 0.2], { alphaMode: 'blend' }));
  const { material } = scene.meshes.get(scene.getMesh(wall)).primitives[0];
  for (const [changes, occluded] of [
    [{}, 0],
    [{ alphaMode: 'mask' }, 0],
    [{ alphaCutoff: 0.1 }, 1],
  ]) {
    scene.materials.update(material, changes);
    await draw(view);
    expect(greens(await draw(view))).toHaveLength(occluded ? 0 : 64);
    expect(gpu.renderer.stats.occludedCount).toBe(occluded);
  }
});

test('`render` never waits for the counts, and has them a frame later', async () => {
  const { view } = wallAndSquare();
  const { device } = gpu.renderer;
  const target = device.createTexture({ size: [64, 64], format: 'rgba8unorm', usage: 0x10 });
  const render = () => ({ ...gpu.renderer.render(view, { target, culling: 'gpu' }) });
  expect(render()).toMatchObject({ instanceCount: 0, occludedCount: 0 });
  await expect.poll(render).toMatchObject({ instanceCount: 1, triangleCount: 2, occludedCount: 1 });
  target.destroy();
});

describe('renderer.explain', () => {
  test('reports a hidden node as occluded, which the view cannot know', async () => {
    const { scene, view, wall, node } = wallAndSquare();
    await draw(view);
    const explanation = await gpu.renderer.explain(view, node);
    expect(explanation).toMatchObject({ drawn: false, stage: 'draw', reason: 'occluded', stale: false });
    expect(explanation.message).toBe('"Behind" is not drawn: its bounds are wholly hidden behind nearer things');
    expect(explanation.steps.map(({ passed }) => passed)).toEqual([...Array(8).fill(true), false]);
    expect(view.explain(node)).toMatchObject({ drawn: true, reason: 'drawn' });
    expect(await gpu.renderer.explain(view, wall)).toEqual(view.explain(wall));

    scene.setPosition(node, [1, 0, 0]);
    expect(await gpu.renderer.explain(view, node)).toMatchObject({ reason: 'occluded', stale: true });
    await draw(view);
    expect(await gpu.renderer.explain(view, node)).toMatchObject({ drawn: true, reason: 'drawn', stale: false });
  });

  test.each([{ culling: 'cpu' }, { occlusion: false }])('calls it drawn with %j', async (options) => {
    const { view, node } = wallAndSquare();
    await draw(view);
    await draw(view, options);
    expect(await gpu.renderer.explain(view, node)).toMatchObject({ drawn: true, stale: false });
  });

  test('does not take a new node for the hidden one whose slot it has', async () => {
    const { scene, view, node } = wallAndSquare();
    await draw(view);
    const mesh = scene.getMesh(node);
    scene.destroyNode(node);
    const heir = scene.createNode({ mesh, position: [0, 0, 2] });
    expect(await gpu.renderer.explain(view, heir)).toMatchObject({ drawn: true, stale: true });
  });

  test('passes on the earlier stages, and never throws on a stale handle', async () => {
    const { scene, view, wall, node } = wallAndSquare();
    expect(await gpu.renderer.explain(view, node)).toMatchObject({ stage: 'draw', reason: 'not-rendered' });
    scene.setPosition(node, [50, 0, 0]);
    scene.destroyNode(wall);
    await draw(view);
    expect(await gpu.renderer.explain(view, node)).toMatchObject({ stage: 'visibility', reason: 'outside-frustum' });
    expect(await gpu.renderer.explain(view, wall)).toMatchObject({ stage: 'node', reason: 'stale-handle' });
  });

  test.each(['cpu', 'gpu'])(
    "tells of a material's shader that is being compiled, and then fails (%s)",
    async (culling) => {
      const { view, add } = stage();
      const node = add(square(), { shader: { code: 'fn shade(surface: ptr<function, Surface>) { nonsense(); }' } });
      const renderer = await createRenderer({ device: gpu.renderer.device, onError() {} });
      const target = renderer.device.createTexture({ size: [8, 8], format: 'rgba8unorm', usage: 0x10 });
      const explain = () => {
        renderer.render(view, { target, culling });
        return renderer.explain(view, node);
      };
      expect(await explain()).toMatchObject({ drawn: false, stage: 'draw', reason: 'pipeline-pending' });
      const message = expect.stringContaining('nonsense');
      await expect.poll(explain).toMatchObject({ drawn: false, stage: 'draw', reason: 'shader-failed', message });
      renderer.dispose();
      target.destroy();
    },
  );
});
