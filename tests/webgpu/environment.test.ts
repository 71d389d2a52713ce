// Image-based light, against integrals that can be done by hand.
import { sphereGeometry } from 'helio-scene/shapes';
import { expect, test } from 'vitest';
import { square, stage, useRenderer } from '../support/gpu.ts';
import { codes, panorama, unit } from '../support/gpu-light.ts';
import { expectPixel } from '../support/gpu-pixels.ts';

const gpu = useRenderer({ antialias: false, toneMapping: 'none' });
const draw = (view, options) =>
  gpu.renderer.renderToImage(view, { width: 15, height: 15, colorSpace: 'linear', ...options });
const AXES = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => [0, 1, 2].map((i) => (i === axis ? sign : 0))));

/** Each direction has a colour of its own. It is linear in the direction, so a blur changes it in a known way. */
const compassAt = (towards) => towards.map((value) => 0.5 + 0.4 * value);
const COMPASS = panorama(compassAt);

/** A square that faces `normal`, seen from along it. */
function facing(normal, material) {
  const { scene, view, add } = stage();
  scene.lookAt(
    add(square(), material),
    normal.map((value) => -value),
  );
  view.setCamera({ projection: 'orthographic', position: normal, target: [0, 0, 0], height: 1 });
  return view;
}

test.each([0, 1])('a white ball of metalness %d vanishes under an even light, at any roughness', async (metallic) => {
  const environment = panorama(() => [0.5, 0.5, 0.5], 8);
  for (const roughness of [0, 0.3, 0.7, 1]) {
    const { view, add } = stage(1);
    add(sphereGeometry({ radius: 1.2 }), { metallic, roughness });
    const image = await draw(view, { environment });
    for (const x of [0, 3, 7]) expectPixel(image, x, 7, codes([0.5, 0.5, 0.5]), 2);
  }
});

test('a mirror shows what lies in the mirrored direction, and the sky what lies ahead', async () => {
  for (const axis of [...AXES, unit([1, 2, -3])]) {
    const view = facing(axis, { metallic: 1, roughness: 0 });
    expectPixel(await draw(view, { environment: COMPASS }), 7, 7, codes(compassAt(axis)), 3);
    view.setCamera({ position: axis, target: axis.map((value) => 2 * value) });
    expectPixel(await draw(view, { environment: COMPASS, sky: true }), 7, 7, codes(compassAt(axis)), 2);
  }
});

test('the corners of the sky lie along their own rays', async () => {
  const { view } = stage();
  view.setCamera({ position: [0, 0, 0], target: [1, 0.5, -1], fovY: 1.6 });
  const image = await draw(view, { environment: COMPASS, sky: true });
  for (const [x, y] of [
    [0, 0],
    [14, 0],
    [3, 14],
  ]) {
    expectPixel(image, x, y, codes(compassAt(view.rayFromPixel(x + 0.5, y + 0.5).direction)), 2);
  }
});

test('a matt surface takes the cosine-weighted mean, which leaves two thirds of a linear slope', async () => {
  for (const axis of AXES) {
    const image = await draw(facing(axis, { roughness: 1 }), { environment: COMPASS });
    expectPixel(image, 7, 7, codes(axis.map((value) => 0.5 + (0.4 * value * 2) / 3)), 4);
  }
});

test('a sun of four texels, brighter than a half float holds, keeps its energy', async () => {
  const width = 1024;
  const sun = panorama(() => [0, 0, 0], width);
  // The four texels about +X cover (4π / width)² steradians, and white shows irradiance over π.
  const radiance = 1e6;
  for (const texel of [-width - 1, -width, -1, 0]) {
    sun.pixels.fill(
      radiance,
      ((width * width) / 4 + width / 2 + texel) * 3,
      ((width * width) / 4 + width / 2 + texel) * 3 + 3,
    );
  }
  const exposure = 0.5 / ((radiance * ((4 * Math.PI) / width) ** 2) / Math.PI);
  for (const [normal, cosine] of [
    [[1, 0, 0], 1],
    [unit([1, 1, 0]), Math.SQRT1_2],
    [[-1, 0, 0], 0],
  ]) {
    const image = await draw(facing(normal, { roughness: 1 }), { environment: sun, exposure });
    expectPixel(image, 7, 7, codes(Array(3).fill(0.5 * cosine)), 8);
  }
});

test('the environment turns anticlockwise about +Y, and scales by its intensity', async () => {
  // A quarter turn takes what lay along +X to −Z.
  const options = { environment: COMPASS, environmentRotation: Math.PI / 2, environmentIntensity: 0.5 };
  const image = await draw(facing([0, 0, -1], { metallic: 1, roughness: 0 }), options);
  expectPixel(image, 7, 7, codes([0.45, 0.25, 0.25]), 2);
});

test('an environment that no view uses any more is freed', async () => {
  const view = facing([0, 0, 1], {});
  await draw(view, {});
  const { gpuBytes } = gpu.renderer.stats;
  for (const level of [0.2, 0.6]) {
    expectPixel(await draw(view, { environment: panorama(() => [level, 0, 0], 8) }), 7, 7, codes([level, 0, 0]), 2);
  }
  await draw(view, {});
  expect(gpu.renderer.stats.gpuBytes).toBe(gpuBytes);
});
