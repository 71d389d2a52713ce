// Where things land in the picture. Each expected pixel is worked out by hand from the camera.
import { boxGeometry } from 'helio-scene';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { describe, expect, test } from 'vitest';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { BLACK, BLUE, boxAround, expectPixel, findPixels, GREEN, RED, WHITE } from '../support/gpu-pixels.ts';

const gpu = useRenderer();
const draw = (view, width = 64, height = width) => gpu.renderer.renderToImage(view, { width, height });
const covered = async (view, width = 64, height = width) => boxAround(findPixels(await draw(view, width, height)));

describe('cameras', () => {
  test('orthographic: +X is right, +Y is up, and the aspect follows the picture', async () => {
    const { view, add } = stage();
    add(square(0.5), flat([1, 1, 1]), { position: [1, 1, 0] });
    expect(await covered(view)).toEqual([40, 8, 56, 24]);
    expect(await covered(view, 100, 64)).toEqual([58, 8, 74, 24]);
  });

  test('perspective: at 90°, a square as far off as it is wide fills half the picture', async () => {
    const { view, add } = stage();
    add(square(1), flat([1, 1, 1]));
    view.setCamera({ position: [0, 0, 2], fovY: Math.PI / 2 });
    expect(await covered(view)).toEqual([16, 16, 48, 48]);
  });

  test.each([{ fovY: Math.PI / 2 }, { projection: 'orthographic', height: 4 }])('off-centre: %j', async (lens) => {
    const { view, add } = stage();
    add(square(0.5), flat([1, 1, 1]));
    view.setCamera({ position: [0, 0, 2], ...lens, shift: [0.25, 0.125] });
    expect(await covered(view)).toEqual([24 - 16, 24 + 8, 40 - 16, 40 + 8]);
  });

  test.each([{ fovY: 0.1 }, { projection: 'orthographic', height: 1 }])('near and far clip: %j', async (lens) => {
    const { view, add } = stage();
    // One geometry, so that culling cannot do the clipping.
    const layers = (depths) => ({
      positions: depths.flatMap((depth) => square(5, [0, 0, -depth]).positions),
      indices: depths.flatMap((_, i) => square().indices.map((index) => index + 4 * i)),
    });
    view.setCamera({ position: [0, 0, 0], ...lens, near: 2, far: 8 });
    add(layers([1.99, 8.01]), flat([1, 0, 0]));
    expectPixel(await draw(view), 32, 32, BLACK);
    add(layers([7.99]), flat([0, 1, 0]));
    expectPixel(await draw(view), 32, 32, GREEN);
    add(layers([2.01]), flat([0, 0, 1]));
    expectPixel(await draw(view), 32, 32, BLUE);
  });

  test.each([-1, 1])('with a 1 cm near plane and no far one, depth tells 10 m at 1,000 km (%d)', async (side) => {
    const { view, add } = stage();
    view.setCamera({ position: [0, 0, 0], near: 0.01 });
    add(square(1e5), flat([1, 0, 0]), { position: [0, 0, -1e6] });
    add(square(1e5), flat([0, 1, 0]), { position: [0, 0, -1e6 + 10 * side] });
    expectPixel(await draw(view), 32, 32, side > 0 ? GREEN : RED);
  });
});

describe.each(['cpu', 'gpu'])('far from the origin, culled by the %s', (culling) => {
  // A pixel is a millimetre, centred on a whole number of them. A float's step here is half a metre.
  const lens = { projection: 'orthographic', height: 0.001, near: 0, far: 2 };
  const columns = async (view) =>
    findPixels(await gpu.renderer.renderToImage(view, { width: 2401, height: 1, culling })).map(([x]) => x - 1200);
  const point = { topology: 'points', positions: [0, 0, 0] };

  test('nodes 10 mm apart at x = 8178659.123 are drawn 1.123 and 1.133 m from the camera', async () => {
    const { scene, view, meshOf } = stage();
    const mesh = meshOf(point, flat([1, 1, 1]));
    for (const x of [8178659.123, 8178659.133]) scene.createNode({ mesh, position: [x, 0, 0] });
    view.setCamera({ ...lens, position: [8178658, 0, 1] });
    expect(await columns(view)).toEqual([1123, 1133]);
    view.setCamera({ ...lens, position: [8178660.001, 0, 1] });
    expect(await columns(view)).toEqual([-878, -868]);
  });

  test('so are Float64Array vertices', async () => {
    const { view, add } = stage();
    add({ ...point, positions: Float64Array.of(8178659.123, 0, 0, 8178659.133, 0, 0) }, flat([1, 1, 1]));
    view.setCamera({ ...lens, position: [8178658, 0, 1] });
    expect(await columns(view)).toEqual([1123, 1133]);
  });

  test('so are two geometries of one mesh, each with its own origin, on a turned node', async () => {
    const { scene, view } = stage();
    const geometries = [8178659.123, 8178659.133].map((y) => scene.geometries.create({ ...point, origin: [0, y, 0] }));
    const mesh = scene.meshes.create({ primitives: geometries.map((geometry) => ({ geometry })) });
    scene.createNode({ mesh, quaternion: quaternionFromAxisAngle([0, 0, 1], Math.PI / 2) });
    view.setCamera({ ...lens, position: [-8178658, 0, 1] });
    expect(await columns(view)).toEqual([-1133, -1123]);
  });

  test("a walk in steps of a third of a millimetre looks the same at the Earth's radius as at the origin", async () => {
    const walks = [];
    for (const origin of [
      [0, 0, 0],
      [3_912_345.678, 4_321_098.765, -2_587_654.321],
    ]) {
      const { scene, view, meshOf } = stage();
      const at = (...offset) => offset.map((value, axis) => value + origin[axis]);
      const quaternion = quaternionFromAxisAngle([1, 2, 3], 1);
      scene.createNode({
        mesh: meshOf(boxGeometry(), flat([1, 1, 1])),
        position: origin,
        quaternion,
        scale: [0.02, 0.02, 0.02],
      });
      const frames = [];
      for (let step = 0; step < 12; step++) {
        view.setCamera({ position: at(step / 3000, 0, 0.05), near: 0.01 });
        frames.push(findPixels(await gpu.renderer.renderToImage(view, { width: 96, height: 96, culling })).map(String));
      }
      walks.push(frames);
    }
    for (const [step, near] of walks[0].entries()) {
      const changed = (other) => near.length + other.length - 2 * near.filter((pixel) => other.includes(pixel)).length;
      expect(changed(walks[1][step])).toBeLessThanOrEqual(2);
      if (step > 0) expect(changed(walks[1][step - 1])).toBeGreaterThan(30);
    }
  });

  test('so are nodes 8 million km out', async () => {
    const { view, add } = stage();
    for (const x of [8178659001.123, 8178659001.133]) add(point, flat([1, 1, 1]), { position: [x, 0, 0] });
    view.setCamera({ ...lens, position: [8178659000, 0, 1] });
    expect(await columns(view)).toEqual([1123, 1133]);
  });
});

describe('winding', () => {
  test('four mirrorings of a cube are two draws, none inside out, before and after their parent mirrors', async () => {
    const { scene, view, meshOf } = stage(4);
    // The cube's +Z corners are green and its −Z corners red.
    const cube = boxGeometry();
    const colors = Array.from(cube.positions, (_, i) => {
      const green = cube.positions[i - (i % 3) + 2] > 0;
      return Number(i % 3 === (green ? 1 : 0));
    });
    const mesh = meshOf({ ...cube, colors }, flat([1, 1, 1]));
    const parent = scene.createNode();
    for (let i = 0; i < 4; i++) {
      const scale = [0, 1, 2].map((axis) => (axis < i ? -1 : 1));
      scene.createNode({ parent, mesh, scale, position: [0, 3 - 2 * i, 0] });
    }
    for (const x of [1, -1]) {
      scene.setScale(parent, [x, 1, 1]);
      const image = await draw(view);
      expect(gpu.renderer.stats.drawCount).toBe(2);
      for (const [i, near] of [GREEN, GREEN, GREEN, RED].entries()) expectPixel(image, 32, 8 + 16 * i, near);
    }
  });

  test('the back of a face shows only if its material is double-sided', async () => {
    const { view, add } = stage();
    const quaternion = [0, 1, 0, 0];
    add(square(0.5), flat([1, 1, 1]), { quaternion, position: [-1, 0, 0] });
    add(square(0.5), flat([1, 1, 1], { doubleSided: true }), { quaternion, position: [1, 0, 0] });
    expect(await covered(view)).toEqual([40, 24, 56, 40]);
  });
});

describe('primitives', () => {
  test('a line covers one row of pixels, and a point one pixel, in their own colour', async () => {
    const { view, add } = stage(32);
    add({ topology: 'lines', positions: [-10, 4.5, 0, 10, 4.5, 0] }, { baseColor: [1, 0, 0] });
    add({ topology: 'points', positions: [9, 9, 0, 0.5, -7.5, 0], indices: [1] }, { baseColor: [0, 1, 0] });
    const image = await draw(view);
    expect(boxAround(findPixels(image, (r) => r === 255))).toEqual([22, 27, 42, 28]);
    expect(findPixels(image, (_, g) => g === 255)).toEqual([[32, 39]]);
    expect(gpu.renderer.stats).toMatchObject({ drawCount: 2, instanceCount: 2, triangleCount: 0 });
  });

  test('32-bit indices reach past vertex 65535', async () => {
    const { view, add } = stage();
    const positions = new Float32Array(70_004 * 3);
    positions.set(square().positions, 70_000 * 3);
    add({ positions, indices: square().indices.map((index) => index + 70_000) }, flat([1, 1, 1]));
    expect(await covered(view)).toEqual([16, 16, 48, 48]);
  });

  test('an empty scene and an empty geometry draw nothing', async () => {
    const { view, add } = stage();
    expect(findPixels(await draw(view))).toEqual([]);
    add({ positions: [] });
    expect(findPixels(await draw(view))).toEqual([]);
    expect(gpu.renderer.stats.drawCount).toBe(0);
  });
});

describe('billboards', () => {
  /** A card 1 m right of its node, in a mesh whose full level is 2 m right of it and is never chosen. */
  function sign(offset = 0) {
    const { scene, view } = stage();
    const material = scene.materials.create(flat([1, 1, 1]));
    const level = (x) => [{ geometry: scene.geometries.create({ ...square(0.5), origin: [x, offset, 0] }), material }];
    const lods = [{ primitives: level(1), error: 1e-6, billboard: true }];
    const node = scene.createNode({
      mesh: scene.meshes.create({ primitives: level(2), lods }),
      position: [0, -offset, 0],
    });
    return { scene, view, node };
  }

  test.each([0, 1, 2.5, -2])('turn about their local origin to a camera at %d rad', async (angle) => {
    const { scene, view, node } = sign(1e7);
    const position = [2 * Math.sin(angle), 0, 2 * Math.cos(angle)];
    scene.setQuaternion(node, [0, 1, 0, 0]);
    for (const lens of [{ fovY: Math.PI / 2 }, { projection: 'orthographic', height: 4 }]) {
      view.setCamera({ position, target: [0, 0, 0], ...lens });
      expect(await covered(view)).toEqual([40, 24, 56, 40]);
    }
  });

  test('still face the camera when mirrored', async () => {
    const { scene, view, node } = sign();
    scene.setScale(node, [-1, 1, 1]);
    view.setCamera({ position: [2, 0, 0], target: [0, 0, 0], fovY: Math.PI / 2 });
    const image = await draw(view);
    expect(boxAround(findPixels(image))).toEqual([8, 24, 24, 40]);
    expectPixel(image, 16, 32, WHITE);
  });
});
