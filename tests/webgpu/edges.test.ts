import { boxGeometry } from 'helio-scene';
import { morphsOf } from 'helio-scene/animation';
import { ghost, hide, sectionsOf, showAll } from 'helio-scene/cad';
import { sphereGeometry } from 'helio-scene/shapes';
import { describe, expect, test, vi } from 'vitest';
import { createTarget, flat, readTarget, square, stage, useRenderer } from '../support/gpu.ts';
import { boxAround, findPixels } from '../support/gpu-pixels.ts';
import { cornersOf, minus, must, norm, plus, Random, times, transform, unit } from '../support/model-math.ts';

const gpu = useRenderer({ antialias: false, edgeColor: [0, 1, 0], edgeWidth: 2 });
const RED = flat([1, 0, 0]);
const greens = (image) => findPixels(image, (r, g) => g > 200 && r < 100);
/** The pixels that edges cover. A stage has 16 to a unit. */
const edgesIn = async (view, options = {}) =>
  greens(await gpu.renderer.renderToImage(view, { width: 64, height: 64, edges: true, ...options }));
/** A line 2 pixels wide around a square of 32. */
const RING = 34 ** 2 - 30 ** 2;

test('a scene without edges has no code, pipeline or memory for them, and gives that back', async () => {
  const { view, add } = stage();
  add(square(), RED);
  const made = vi.spyOn(gpu.renderer.device, 'createShaderModule');
  const isMade = () => made.mock.calls.some(([{ label }]) => label === 'edges');
  expect([await edgesIn(view, { edges: false }), isMade()]).toEqual([[], false]);
  const { gpuBytes } = gpu.renderer.stats;
  expect([(await edgesIn(view)).length, isMade()]).toEqual([RING, true]);
  await edgesIn(view, { edges: false });
  expect(gpu.renderer.stats.gpuBytes).toBe(gpuBytes);
  made.mockRestore();
});

describe.each(['cpu', 'gpu'])('culled by the %s', (culling) => {
  test('edges follow a part that moves, hides, turns ghost, is cut, or changes', async () => {
    const { scene, view, add } = stage();
    const cube = add(boxGeometry(), RED, { scale: [2, -2, 2] });
    const outline = async () => {
      const pixels = await edgesIn(view, { culling });
      return pixels.length > 0 ? [pixels.length, ...boxAround(pixels)] : [];
    };
    const whole = await outline();
    expect(whole[0]).toBe(RING);
    expect(await gpu.renderer.pick(view, 15.5, 32)).toBeNull();
    scene.setPosition(cube, [0.5, 0, 0]);
    expect(await outline()).toEqual([RING, whole[1] + 8, whole[2], whole[3] + 8, whole[4]]);
    for (const remove of [hide, ghost]) {
      remove(scene, cube);
      expect(await outline()).toEqual([]);
      showAll(scene);
    }
    const section = scene.createNode({ position: [0.5, 0, 0], quaternion: [0, Math.SQRT1_2, 0, Math.SQRT1_2] });
    sectionsOf(scene).set(section, { outline: false, cap: false });
    // A quad reaches a pixel past each end of its edge, so the cut is within a pixel of the plane.
    expect(Math.abs((await outline())[0] - RING / 2)).toBeLessThanOrEqual(4);
    scene.destroyNode(section);
    scene.geometries.set(scene.geometries.handles()[0], sphereGeometry());
    expect(await outline()).toEqual([]);
  });

  test('a part that comes into sight has its edges in that very frame, and none before', async () => {
    const { scene, view, add } = stage();
    const wall = add(square(3), RED, { position: [0, 0, 0.25] });
    add(square(), RED);
    for (let frame = 0; frame < 2; frame++) expect(await edgesIn(view, { culling })).toEqual([]);
    scene.setPosition(wall, [0, 0, -1]);
    expect(await edgesIn(view, { culling })).toHaveLength(RING);
  });

  test.each([
    ['one geometry, instanced', 400, true],
    ['a geometry each, merged', 12, false],
  ])('far from the origin, just the edges that a ray sees are drawn: %s', async (_, count, isShared) => {
    const [random, far, size] = [new Random(count), [2600000, 500, -1200000], 160];
    const { scene, view, meshOf } = stage();
    const shared = meshOf(boxGeometry(), RED);
    const { material } = scene.meshes.get(shared).primitives[0];
    const nodes = Array.from({ length: count }, (_, i) =>
      scene.createNode({
        mesh: isShared ? shared : meshOf(boxGeometry()),
        material,
        // The rest only make the draw too large to be merged.
        position: plus(far, i < 12 ? [(i % 4) - 1.5, Math.floor(i / 4) - 1, (i % 2) * 2 - (i % 3) * 2] : [0, 0, -40]),
        quaternion: random.quaternion(),
        scale: i < 12 ? [1.1, 1, 0.9] : [1e-3, 1e-3, 1e-3],
      }),
    );
    const eye = plus(far, [0, 0, 7]);
    view.setCamera({ position: eye, fovY: 0.8, aspect: 1 });
    const options = { culling, width: size, height: size, edgeWidth: 1.5 };
    const drawn = new Set((await edgesIn(view, options)).map(String));
    expect(gpu.renderer.stats.drawCount).toBe(culling === 'gpu' ? 4 : 2);

    const seen = [];
    for (const node of nodes.slice(0, 12)) {
      const corners = cornersOf({ min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] });
      for (const [a, b] of corners.flatMap((a) => corners.map((b) => [a, b]))) {
        if (norm(minus(a, b)) !== 1 || String(a) > String(b)) continue;
        for (let step = 0; step <= 40; step++) {
          const way = minus(transform(scene.getWorldMatrix(node), plus(a, times(minus(b, a), step / 40))), eye);
          const behind = norm(way) - (scene.raycast({ origin: eye, direction: unit(way) })?.distance ?? Infinity);
          const [x, y] = [way[0], -way[1]].map((value) => (size / 2) * (1 + value / -way[2] / Math.tan(0.4)));
          // The lift of an edge is 2.25 pixels, or up to 0.14 here.
          if (behind < 0.2) seen.push({ x, y, isPlain: behind < 1e-6 });
        }
      }
    }
    const plain = seen.filter(({ x, y, isPlain }) => isPlain && Math.max(x, y) < size && Math.min(x, y) >= 0);
    expect(plain.length).toBeGreaterThan(2000);
    // A nearer part that begins within the pixel has it, and so has a face that is seen nearly edge on.
    expect(plain.filter(({ x, y }) => !drawn.has(`${Math.floor(x)},${Math.floor(y)}`)).length).toBeLessThan(
      plain.length / 40,
    );
    for (const pixel of drawn) {
      const [px, py] = pixel.split(',').map(Number);
      must(
        seen.some(({ x, y }) => Math.hypot(x - px - 0.5, y - py - 0.5) < 2),
        'a hidden edge shows',
        pixel,
      );
    }
  });
});

test('edges follow a morph, and glass has them too', async () => {
  const { scene, view, add } = stage();
  const morphTargets = [{ positions: square(0.25).positions }];
  const node = add({ ...square(1.25), morphTargets }, flat([1, 0, 0, 0.5], { alphaMode: 'blend' }));
  morphsOf(scene).set(node, { weights: [-1] });
  expect(await edgesIn(view)).toHaveLength(RING);
});

test('the crease angle chooses the edges, and a tiny part has none', async () => {
  const { scene, view, add } = stage();
  const ball = add(sphereGeometry({ segments: 16 }), RED, { scale: [3, 3, 3] });
  expect(await edgesIn(view)).toEqual([]);
  expect((await edgesIn(view, { creaseAngle: 0.1 })).length).toBeGreaterThan(500);
  scene.setScale(ball, [0.25, 0.25, 0.25]);
  expect(await edgesIn(view, { creaseAngle: 0.1 })).toEqual([]);
  await expect(edgesIn(view, { edgeWidth: 0 })).rejects.toThrow(/edgeWidth/);
});

test('an edge that passes behind the camera is drawn up to the near plane', async () => {
  const { view, add } = stage();
  add(boxGeometry(), RED, { position: [50, -51, 0], scale: [100, 100, 100] });
  view.setCamera({ position: [0, 0, 0], fovY: Math.PI / 2, aspect: 1 });
  const column = (await edgesIn(view)).filter(([, y]) => y > 34);
  expect(column).toEqual(Array.from({ length: 58 }, (_, i) => [31 + (i % 2), 35 + (i >> 1)]));
});

test('a frame that does not wait gets its edges later, and a still one uploads nothing', async () => {
  const { view, add } = stage();
  add(square(), RED);
  const { renderer } = gpu;
  const options = { target: createTarget(renderer.device, 64), edges: true, compileInBackground: true };
  await vi.waitFor(
    () => {
      renderer.render(view, options);
      expect(renderer.needsRender(view, options)).toBe(false);
    },
    { timeout: 60_000 },
  );
  expect(renderer.render(view, options).bytesUploaded).toBe(0);
  expect(greens(await readTarget(renderer.device, options.target))).toHaveLength(RING);
  expect(renderer.needsRender(view, { ...options, edgeColor: [0, 0, 1] })).toBe(true);
});
