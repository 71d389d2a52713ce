// Shadows, against rays cast on the CPU, and what it takes to have a map drawn again.
import { boxGeometry } from 'helio-scene';
import { raycastAny } from 'helio-scene/queries';
import { planeGeometry, sphereGeometry } from 'helio-scene/shapes';
import { describe, expect, test } from 'vitest';
import { useRenderer } from '../support/gpu.ts';
import { DOWN, minus, RAW, unit, yard } from '../support/gpu-light.ts';
import { BLACK, expectPixel, pixelAt } from '../support/gpu-pixels.ts';

const gpu = useRenderer({ ...RAW, shadowMapSize: 1024 });
const SIZE = 64;
const draw = (view, options = {}) =>
  gpu.renderer.renderToImage(view, { width: SIZE, height: SIZE, colorSpace: 'linear', ...options });
const SUN = { type: 'directional', intensity: 3, castShadow: true };
const LAMP = { type: 'point', intensity: 60, range: 30, castShadow: true };

/**
 * Away from a shadow's edge, each pixel is black if a ray to the light is stopped, and else as it is with no shadows.
 * Returns how many were black for that reason.
 */
async function expectRayShadows(scene, view, light, options = {}) {
  const shadowed = await draw(view, options);
  scene.lights.update(light, { castShadow: false });
  const plain = await draw(view, options);
  scene.lights.update(light, { castShadow: true });
  const world = Array.from(scene.getWorldMatrix(light));
  const isSun = scene.lights.get(light).type === 'directional';
  const stopped = Array.from({ length: SIZE * SIZE }, (_, i) => {
    const hit = view.pick((i % SIZE) + 0.5, Math.floor(i / SIZE) + 0.5);
    if (!hit) return null;
    const toLight = isSun ? world.slice(8, 11) : minus(world.slice(12, 15), hit.point);
    const far = isSun ? Infinity : Math.hypot(...toLight);
    const blocker = raycastAny(scene, { origin: hit.point, direction: unit(toLight), near: 1e-3, far });
    return `${hit.node} ${hit.normal} ${blocker !== null}`;
  });
  const wrong = [];
  let dark = 0;
  for (const [i, state] of stopped.entries()) {
    const around = [-SIZE, 0, SIZE].flatMap((row) => [-1, 0, 1].map((column) => stopped[i + row + column]));
    if (!state || around.some((other) => other !== state)) continue;
    const [actual, lit] = [shadowed.pixels[i * 4], plain.pixels[i * 4]];
    const expected = state.endsWith('true') ? 0 : lit;
    if (expected < lit) dark++;
    if (Math.abs(actual - expected) > 2 + lit / 20)
      wrong.push({ x: i % SIZE, y: Math.floor(i / SIZE), actual, expected });
  }
  expect(wrong.slice(0, 4)).toEqual([]);
  return dark;
}

test.each(['cpu', 'gpu'])('a slab far above the view shades the origin, culled by the %s', async (culling) => {
  const { scene, view, add } = yard(8, 200);
  const slab = add(boxGeometry({ width: 20, height: 1, depth: 20 }), {}, { position: [0, 200, 0] });
  scene.createNode({ quaternion: DOWN, light: SUN });
  view.setCamera({ position: [0, 2, 10], fovY: Math.PI / 3, far: 100 });
  const image = await draw(view, { culling });
  const at = (point) => pixelAt(image, ...['x', 'y'].map((axis) => Math.floor(view.pixelFromPoint(point)[axis])));
  expect(at([0, 0, 0])).toEqual(BLACK);
  expect(at([0, 0, -20])[0]).toBeGreaterThan(200);
  view.cull();
  expect(Array.from(view.visibleNodes())).not.toContain(slab);
});

describe('shadows fall where rays are stopped', () => {
  /** Boxes that grow with their distance, so that every cascade has one. Some are mirrored. */
  function avenue([x, z] = [0, 0]) {
    const built = yard(8, 600);
    const { scene, meshOf, ground } = built;
    scene.setPosition(ground, [x, 0, z]);
    const mesh = meshOf(boxGeometry());
    for (const [i, distance] of [5, 12, 30, 70, 160].entries()) {
      const size = distance / 5;
      const position = [x + (i % 2 ? size : -size), size, z - distance];
      scene.createNode({ mesh, position, scale: [i % 2 ? -size : size, size, size] });
    }
    const sun = scene.createNode({ position: [1, 3, -3], light: SUN });
    scene.lookAt(sun, [0, 0, 0]);
    return { ...built, sun };
  }

  test.each([
    ['cpu', [0, 0]],
    ['gpu', [0, 0]],
    ['cpu', [6_378_137.3, 1_000_000.7]],
  ])('in each cascade of a sun, culled by the %s, at %j', async (culling, [x, z]) => {
    const { scene, view, sun } = avenue([x, z]);
    for (const [height, ahead] of [
      [2, 5],
      [12, 30],
      [60, 140],
    ]) {
      view.setCamera({ position: [x, height, z], target: [x, 0, z - ahead], fovY: 0.7 });
      expect(await expectRayShadows(scene, view, sun, { culling })).toBeGreaterThan(40);
    }
    scene.dispose();
  });

  test('under an orthographic camera', async () => {
    const { scene, view, sun } = avenue();
    view.setCamera({ projection: 'orthographic', position: [30, 20, 20], target: [0, 0, -12], height: 24 });
    expect(await expectRayShadows(scene, view, sun)).toBeGreaterThan(40);
  });

  test.each([
    ['a point, on all six sides', LAMP],
    ['a narrow spot', { ...LAMP, type: 'spot', innerAngle: 0.8, outerAngle: 0.9 }],
    ['a wide spot', { ...LAMP, type: 'spot', innerAngle: 1.4, outerAngle: 1.5 }],
  ])('from %s', async (_, light) => {
    const { scene, view, add, meshOf } = yard(8, 12);
    const mesh = meshOf(boxGeometry());
    const sides = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => [0, 1, 2].map((i) => (i === axis ? sign : 0))));
    const lamp = scene.createNode({ position: [0, 5, 0], light });
    for (const side of sides) {
      const from = (distance, skew) => side.map((value, i) => value * distance + skew * (i + 1) + [0, 5, 0][i]);
      scene.createNode({ mesh, position: from(2, 0.1), scale: [0.6, 0.6, 0.6] });
      add(boxGeometry(), {}, { position: from(4.9, 0), scale: side.map((value) => (value ? 0.1 : 10)) });
    }
    for (const side of sides) {
      const target = side.map((value, i) => value * 5 + [0.1, 5.2, 0.3][i]);
      scene.lookAt(lamp, target);
      view.setCamera({ position: [1.5, 3.5, -1.5], target, fovY: 1.2 });
      expect(await expectRayShadows(scene, view, lamp)).toBeGreaterThan(20);
    }
    scene.dispose();
  });
});

test('a mask cuts holes in a shadow, glass and `castShadow: false` cast none, and a bulb lets its own light out', async () => {
  const { scene, view, add } = yard();
  const image = { width: 2, height: 1, pixels: Uint8Array.of(0, 0, 0, 255, 0, 0, 0, 0) };
  const texture = scene.textures.create({ image, magFilter: 'nearest' });
  const roof = (x, material) => add(planeGeometry({ width: 2, depth: 2 }), material, { position: [x, 5, 0] });
  const masked = roof(-2, { alphaMode: 'mask', baseColorTexture: { texture } });
  roof(0, { alphaMode: 'blend' });
  scene.meshRenderers.update(roof(2, {}), { castShadow: false });
  add(sphereGeometry({ radius: 0.2 }), {}, { position: [0, 10, 0], light: { ...LAMP, intensity: 300 } });
  const litAt = async (...xs) => {
    const drawn = await draw(view);
    return xs.map((x) => pixelAt(drawn, 32 + x * 4, 32)[0] > 50);
  };
  expect(await litAt(-5, -3, 0, 4)).toEqual([false, true, true, true]);
  scene.textures.update(texture, { image: { ...image, pixels: Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 255) } });
  expect(await litAt(-5, -3)).toEqual([true, false]);
  scene.setColor(masked, [1, 1, 1, 0]);
  expect(await litAt(-5, -3)).toEqual([true, true]);
});

test("a lamp's maps are drawn again only when it or one of its casters changes", async () => {
  const { scene, view, add } = yard(16);
  const [left, right] = [-8, 8].map((x) => ({
    lamp: scene.createNode({ position: [x, 4, 0], light: { ...LAMP, range: 6 } }),
    box: add(boxGeometry(), {}, { position: [x, 2, 0] }),
  }));
  const mapsDrawn = async (change) => {
    change();
    await draw(view);
    return gpu.renderer.stats.shadowMapsDrawn;
  };
  expect(await mapsDrawn(() => {})).toBe(12);
  expect(await mapsDrawn(() => {})).toBe(0);
  const higher = { projection: 'orthographic', position: [0, 1.2, 0], quaternion: DOWN, height: 32, near: 0 };
  expect(await mapsDrawn(() => view.setCamera(higher))).toBe(0);
  expectPixel(await draw(view), 16, 32, BLACK);
  expect(await mapsDrawn(() => scene.setPosition(left.box, [-8, 2, 2]))).toBe(6);
  expect(pixelAt(await draw(view), 16, 32)[0]).toBeGreaterThan(100);
  expect(await mapsDrawn(() => scene.setPosition(right.lamp, [8, 4.5, 0]))).toBe(6);
  expect(await mapsDrawn(() => scene.setVisible(right.box, false))).toBe(6);
  expect(pixelAt(await draw(view), 48, 32)[0]).toBeGreaterThan(100);
});

test('past `maxShadowLights`, the farthest lamps shine without a shadow', async () => {
  const { scene, view, add } = yard(16);
  for (const x of [-10, 4]) {
    scene.createNode({ position: [x, 4, 0], light: { ...LAMP, range: 6 } });
    add(boxGeometry(), {}, { position: [x, 2, 0] });
  }
  const darkness = (image) => [12, 40].map((x) => pixelAt(image, x, 32)[0] === 0);
  expect(darkness(await draw(view, { maxShadowLights: 1 }))).toEqual([false, true]);
  expect(darkness(await draw(view))).toEqual([true, true]);
  expect(darkness(await draw(view, { maxShadowLights: 0 }))).toEqual([false, false]);
});

test('100 rounds of 1,000 copies that cast shadows leak nothing', async () => {
  const { scene, view, meshOf } = yard();
  scene.createNode({ quaternion: DOWN, light: SUN });
  const mesh = meshOf(planeGeometry({ width: 0.1, depth: 0.1 }));
  const bytes = [];
  for (let round = 0; round < 100; round++) {
    const parent = scene.createNode({ position: [0, 5, 0], light: { ...LAMP, type: 'spot' }, quaternion: DOWN });
    for (let i = 0; i < 1000; i++) scene.createNode({ parent, mesh, position: [i / 200, 0, -2] });
    await draw(view, { width: 8, height: 8, shadowMapSize: 128 });
    scene.destroyNode(parent);
    bytes.push(gpu.renderer.stats.gpuBytes);
  }
  expect(bytes[99]).toBe(bytes[1]);
  expect(pixelAt(await draw(view), 32, 32)[0]).toBeGreaterThan(200);
});
