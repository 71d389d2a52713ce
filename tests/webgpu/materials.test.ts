// What colour things come out. In sRGB, linear 0.5 is code 188 and 0.25 is 137; code 128 is linear 0.216.
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { planeGeometry } from 'helio-scene/shapes';
import { describe, expect, test } from 'vitest';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { BLACK, BLUE, boxAround, expectPixel, findPixels, GREEN, pixelAt, RED } from '../support/gpu-pixels.ts';

const gpu = useRenderer();
const draw = (view, options = {}) => gpu.renderer.renderToImage(view, { width: 64, height: 64, ...options });

describe('colour', () => {
  test('is encoded as sRGB, unless linear is asked for', async () => {
    const { view, add } = stage();
    add(square(), flat([0.5, 0.25, 1]));
    expectPixel(await draw(view), 32, 32, [188, 137, 255, 255]);
    expectPixel(await draw(view, { colorSpace: 'linear' }), 32, 32, [128, 64, 255, 255]);
    expectPixel(await draw(view, { clearColor: [0.25, 0.5, 0] }), 0, 0, [137, 188, 0, 255]);
  });

  test("is the product of the material's, the vertex's and the node's", async () => {
    const { view, add } = stage();
    const colors = Array(4).fill([1, 0.5, 0.5]).flat();
    add({ ...square(), colors }, flat([0.5, 1, 0.5]), { color: [1, 0.5, 4] });
    expectPixel(await draw(view), 32, 32, [188, 137, 255, 255]);
  });

  test('given to one node later leaves the others white, in the same draw', async () => {
    const { scene, view, meshOf } = stage();
    const mesh = meshOf(square(0.5), flat([1, 1, 0]));
    const [left] = [-1, 1].map((x) => scene.createNode({ mesh, position: [x, 0, 0] }));
    await draw(view);
    scene.setColor(left, [0, 1, 1, 1]);
    const image = await draw(view);
    expectPixel(image, 16, 32, GREEN);
    expectPixel(image, 48, 32, [255, 255, 0, 255]);
    expect(gpu.renderer.stats.drawCount).toBe(1);
  });

  test("follows an edit of the material, and a node's own material", async () => {
    const { scene, view, add } = stage();
    const material = scene.materials.create(flat([0, 1, 0]));
    add(square(), flat([1, 0, 0]), { material });
    expectPixel(await draw(view), 32, 32, GREEN);
    scene.materials.update(material, { baseColor: [0, 0, 1] });
    expectPixel(await draw(view), 32, 32, BLUE);
  });
});

describe('alpha', () => {
  test('blended squares are sorted by where their vertices are, not by their pivots', async () => {
    const { view, add } = stage();
    add(square(1, [0, 0, 2]), flat([1, 0, 0, 0.5], { alphaMode: 'blend' }));
    add(square(1, [0, 0, -3]), flat([0, 0, 1, 0.5], { alphaMode: 'blend' }));
    view.setCamera({ position: [0, 0, 10] });
    expectPixel(await draw(view, { colorSpace: 'linear' }), 32, 32, [128, 0, 64, 255]);
    expectPixel(await draw(view), 32, 32, [188, 0, 137, 255]);
  });

  test('what is opaque hides what is blended, and ignores its own alpha', async () => {
    const { view, add } = stage();
    add(square(1, [0, 0, -1]), flat([0, 0, 1, 0.5], { alphaMode: 'blend' }));
    add(square(), flat([1, 0, 0, 0.1]));
    expectPixel(await draw(view, { clearColor: [0, 0, 0, 0] }), 32, 32, RED);
  });

  test('a mask cuts where alpha falls under the cutoff, and what it cuts hides nothing', async () => {
    const { view, add } = stage();
    const colors = [0, 1, 1, 0].flatMap((alpha) => [1, 0, 0, alpha]);
    add({ ...square(2), colors }, flat([1, 1, 1], { alphaMode: 'mask', alphaCutoff: 0.25 }));
    add(square(2, [0, 0, -1]), flat([0, 0, 1], { alphaMode: 'blend' }));
    const image = await draw(view);
    expect(boxAround(findPixels(image, (r) => r > 0))).toEqual([16, 0, 64, 64]);
    expectPixel(image, 16, 32, RED);
    expectPixel(image, 15, 32, BLUE);
  });

  test('an image on a clear background has straight alpha', async () => {
    const { view, add } = stage();
    add(square(), flat([1, 0.5, 0, 0.5], { alphaMode: 'blend' }));
    const image = await draw(view, { clearColor: [0, 1, 0, 0] });
    expectPixel(image, 32, 32, [255, 188, 0, 128]);
    expectPixel(image, 0, 0, [0, 0, 0, 0]);
  });
});

// The light's levels are a matter of taste, so these compare surfaces that must look alike, or must not.
describe('the built-in light', () => {
  const grey = { baseColor: [0.5, 0.5, 0.5], roughness: 0.6 };
  async function shadeOf(geometry, matrix = null, material = {}) {
    const { scene, view, add } = stage();
    const node = add(geometry, { ...grey, ...material });
    if (matrix) scene.setLocalMatrix(node, matrix);
    return pixelAt(await draw(view), 32, 32);
  }
  const expectAlike = (pixels, expected) => expectPixel({ width: 1, pixels }, 0, 0, expected);
  /** In the plane z = −`slope` · x, whose normal is (`slope`, 0, 1). */
  const ramp = (slope, normals = true) => ({
    ...square(),
    positions: square().positions.map((value, i, all) => (i % 3 === 2 ? -slope * all[i - 2] : value)),
    normals: normals ? Array(4).fill([slope, 0, 1]).flat() : null,
  });
  const affine = (x, y, z) => [...x, 0, ...y, 0, ...z, 0, 0, 0, 0, 1];

  test('tells slopes apart', async () => {
    const [left, front, right] = await Promise.all([-2, 0, 4].map((slope) => shadeOf(ramp(slope))));
    expect(front[0] - left[0]).toBeGreaterThan(5);
    expect(front[0] - right[0]).toBeGreaterThan(5);
  });

  test('is brighter from above than from below', async () => {
    const tilted = async (angle) => {
      const { view, add } = stage();
      add(planeGeometry(), grey, { quaternion: quaternionFromAxisAngle([1, 0, 0], angle) });
      return pixelAt(await draw(view), 32, 32)[0];
    };
    expect(await tilted(Math.PI / 4)).toBeGreaterThan((await tilted((3 * Math.PI) / 4)) + 40);
  });

  test('shades a face without normals as if it had its own', async () => {
    for (const slope of [-2, 1]) expectAlike(await shadeOf(ramp(slope, false)), await shadeOf(ramp(slope)));
  });

  test.each([
    ['a non-uniform scale', 1, affine([1, 0, 0], [0, 1, 0], [0, 0, 4]), 4],
    ['a shear', 0, affine([1, 0, 2], [0, 1, 0], [0, 0, 1]), -2],
    ['a mirror', 2, affine([-1, 0, 0], [0, 1, 0], [0, 0, 1]), -2],
    ['a scale of zero', 2, affine([1, 0, 0], [0, 1, 0], [0, 0, 0]), 0],
  ])('under %s, matches the same face modelled directly', async (_, slope, matrix, slopeInWorld) => {
    const expected = await shadeOf(ramp(slopeInWorld));
    for (const normals of [true, false]) expectAlike(await shadeOf(ramp(slope, normals), matrix), expected);
  });

  test('lights the back of a double-sided face as a front, mirrored or not', async () => {
    const twoSided = { doubleSided: true };
    const turned = affine([-1, 0, 0], [0, 1, 0], [0, 0, -1]);
    const mirrored = affine([1, 0, 0], [0, 1, 0], [0, 0, -1]);
    expectAlike(await shadeOf(ramp(2), turned, twoSided), await shadeOf(ramp(2)));
    expectAlike(await shadeOf(ramp(2), mirrored, twoSided), await shadeOf(ramp(-2)));
  });

  test('adds emission, which an unlit material ignores', async () => {
    const glowing = { baseColor: [0, 0, 0], roughness: 1, emissive: [0.5, 0, 0.25] };
    const { view, add } = stage();
    add(square(), glowing);
    const dark = { width: 8, height: 8, environmentIntensity: 0, toneMapping: 'none' };
    expectPixel(await gpu.renderer.renderToImage(view, dark), 4, 4, [188, 0, 137, 255]);
    expectAlike(await shadeOf(square(), null, { ...glowing, unlit: true }), BLACK);
  });
});
