// What hiding, isolating, ghosting and highlighting draw, and what they cost the renderer.
import { boxGeometry } from 'helio-scene';
import { ghost, hide, highlight, isolate, show, showAll } from 'helio-scene/cad';
import { historyOf } from 'helio-scene/edit';
import { instanceSetsOf } from 'helio-scene/game';
import { planeGeometry } from 'helio-scene/shapes';
import { describe, expect, test, vi } from 'vitest';
import { createTarget, flat, readTarget, square, stage, useRenderer } from '../support/gpu.ts';
import { DOWN, RAW, yard } from '../support/gpu-light.ts';
import { BLACK, BLUE, expectPixel, findPixels, GREEN, pixelAt, RED } from '../support/gpu-pixels.ts';

const gpu = useRenderer({ ...RAW, shadowMapSize: 256 });

describe.each(['cpu', 'gpu'])('culled by the %s', (culling) => {
  const draw = (view, options = {}) =>
    gpu.renderer.renderToImage(view, { width: 64, height: 64, colorSpace: 'linear', culling, ...options });

  /** A red square on each pixel. Each row of the picture is a subassembly, and each half has 32 of those. */
  function grid() {
    const { scene, view, meshOf } = stage(32);
    const mesh = meshOf(square(0.5), flat([1, 0, 0]));
    const halves = [scene.createNode(), scene.createNode()];
    const rows = Array.from({ length: 64 }, (_, y) => {
      const parent = scene.createNode({ parent: halves[y >> 5], position: [0, 31.5 - y, 0] });
      for (let x = 0; x < 64; x++) scene.createNode({ mesh, parent, position: [x - 31.5, 0, 0] });
      return parent;
    });
    return { scene, view, halves, rows };
  }
  const rowsOf = (image, test = undefined) => [...new Set(findPixels(image, test).map(([, y]) => y))];
  const range = (first, end) => Array.from({ length: end - first }, (_, i) => first + i);

  test('each shows at once, sends no instance again, and adds no draw', async () => {
    const { scene, view, halves, rows } = grid();
    await draw(view);
    const { stats, device } = gpu.renderer;
    const { drawCount: draws } = stats;
    const steps = [
      [() => hide(scene, rows[3]), range(0, 64).filter((y) => y !== 3)],
      [() => isolate(scene, rows[40]), [40]],
      [() => isolate(scene, scene.getChildren(rows[9]).slice(0, 16)), [9], 16],
      [() => isolate(scene, halves[0]), range(0, 32)],
      [() => show(scene, rows[63]), [...range(0, 32), 63]],
      [() => showAll(scene), range(0, 64)],
    ];
    const bundles = vi.spyOn(device, 'createRenderBundleEncoder');
    for (const [act, expected, instances = expected.length * 64] of steps) {
      historyOf(scene).transaction(act);
      expect(rowsOf(await draw(view))).toEqual(expected);
      expect(stats).toMatchObject({ instancesUploaded: 0, instanceCount: instances });
      expect(stats.drawCount).toBeLessThanOrEqual(draws);
      // The CPU sends the list of what it sees, and the GPU's cull needs a bit for each node.
      expect(stats.bytesUploaded).toBeLessThan((culling === 'cpu' ? expected.length * 64 * 4 : 4162 / 8) + 300);
    }
    historyOf(scene).undo();
    expect(rowsOf(await draw(view))).toEqual(steps.at(-2)[1]);
    expect(bundles).not.toHaveBeenCalled();
    bundles.mockRestore();
  });

  test('showing all after many isolated frames finds all as it was left', async () => {
    const { scene, view, rows } = grid();
    const options = { target: createTarget(gpu.renderer.device, 64), culling };
    gpu.renderer.render(view, options);
    isolate(scene, scene.getChildren(rows[0]).slice(0, 16));
    expect(gpu.renderer.needsRender(view, options)).toBe(true);
    for (let frame = 0; frame < 12; frame++) expect(gpu.renderer.render(view, options).instanceCount).toBe(16);
    showAll(scene);
    expect(gpu.renderer.render(view, options).bytesUploaded).toBeLessThan(culling === 'cpu' ? 4097 * 4 : 100);
  });

  test("a highlight sends its own parts alone, and leaves the node's own underneath", async () => {
    const { scene, view, halves, rows } = grid();
    scene.setHighlight(scene.getChildren(rows[5])[0], [1, 1, 0, 1]);
    await draw(view);
    const { drawCount: draws } = gpu.renderer.stats;
    highlight(scene, halves[0], { name: 'selection', color: [0, 1, 0] });
    expect(rowsOf(await draw(view), (_, g) => g > 0)).toEqual(range(0, 32));
    highlight(scene, rows[5], { name: 'hover', color: [0, 0, 1] });
    expectPixel(await draw(view), 0, 5, BLUE);
    expect(gpu.renderer.stats).toMatchObject({ drawCount: draws, instancesUploaded: 64 });
    highlight(scene, [], { name: 'hover' });
    expectPixel(await draw(view), 0, 5, GREEN);
    highlight(scene, [], { name: 'selection' });
    const image = await draw(view);
    expectPixel(image, 0, 5, [255, 255, 0, 255]);
    expectPixel(image, 1, 5, RED);
  });

  test.each([0, 4000])('ghosts are one layer, however many, and picks pass through (%i more nodes)', async (more) => {
    const { scene, view, add, meshOf } = stage();
    for (let i = 0; i < more; i++) scene.createNode();
    const solid = add(square(0.5), flat([1, 0, 0]));
    const context = scene.createNode();
    const [opaque, glass] = [{}, { alphaMode: 'blend' }].map((look) => meshOf(square(1), flat([0.5, 0.5, 0.5], look)));
    for (let i = 1; i <= 20; i++)
      scene.createNode({ mesh: i % 2 ? opaque : glass, parent: context, position: [0, 0, i / 4] });
    const rows = add(square(0.25), flat([0.5, 0.5, 0.5]), { parent: context, position: [0, 0, -1] });
    instanceSetsOf(scene).set(rows, { positions: [1.5, 1.5, 0, 0, 0, 0] });
    ghost(scene, context);
    const image = await draw(view, { ghostOpacity: 0.4 });
    expectPixel(image, 32, 32, [204, 51, 51, 255]);
    expectPixel(image, 18, 32, [51, 51, 51, 255]);
    expectPixel(image, 56, 8, [51, 51, 51, 255]);
    expectPixel(image, 2, 32, BLACK);
    expect((await gpu.renderer.pick(view, 32, 32)).node).toBe(solid);
    expect(await gpu.renderer.pick(view, 18, 32)).toBeNull();
    expect(await gpu.renderer.explain(view, rows)).toMatchObject({ drawn: true, reason: 'ghosted' });
  });

  test('neither what is hidden nor a ghost hides others from occlusion culling, or casts a shadow', async () => {
    for (const type of ['directional', 'point']) {
      const { scene, view, add } = yard();
      const light = { type, intensity: type === 'point' ? 1200 : 3, castShadow: true };
      scene.createNode({ position: [0, 20, 0], quaternion: DOWN, light });
      const roof = add(planeGeometry({ width: 4, depth: 4 }), {}, { position: [0, 5, 0] });
      const isLit = async () => pixelAt(await draw(view), 32, 32)[0] > 200;
      expect(await isLit()).toBe(false);
      for (const act of [hide, ghost]) {
        act(scene, roof);
        expect(await isLit()).toBe(true);
        showAll(scene);
        expect(await isLit()).toBe(false);
      }
    }
    const { scene, view, add } = stage();
    const wall = add(square(2), flat([0, 0, 1]), { position: [0, 0, 5] });
    add(boxGeometry(), flat([1, 0, 0]));
    for (let frame = 0; frame < 2; frame++) expectPixel(await draw(view), 32, 32, BLUE);
    ghost(scene, wall);
    expectPixel(await draw(view, { ghostOpacity: 0 }), 32, 32, RED);
  });
});

test("ghosts leave nothing in the caller's depth", async () => {
  const { scene, view, add } = stage();
  add(square(2), flat([1, 0, 0]), { position: [0, 0, -40] });
  ghost(scene, add(square(2), flat([0.5, 0.5, 0.5])));
  const { device } = gpu.renderer;
  const [target, depthTarget] = ['rgba8unorm', 'depth32float'].map((format) => createTarget(device, 4, 4, format));
  gpu.renderer.render(view, { target, depthTarget, ghostOpacity: 0.4 });
  expectPixel(await readTarget(device, target), 1, 1, [204, 51, 51, 255]);
  expect(new Float32Array((await readTarget(device, depthTarget)).pixels.buffer)[0]).toBeCloseTo(0.5, 6);
});
