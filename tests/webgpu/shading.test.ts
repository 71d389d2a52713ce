// Lit pixels, held to the glTF specification's formulas.

import { quaternionFromAxisAngle } from 'helio-scene/math';
import { describe, expect, test } from 'vitest';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { codes, gltfRadiance, linearPictures, panorama, RAW, sunlit, texel, unit } from '../support/gpu-light.ts';
import { BLUE, expectPixel, GREEN, pixelAt, RED, WHITE } from '../support/gpu-pixels.ts';

const gpu = useRenderer(RAW);
const draw = linearPictures(gpu);
const Z = [0, 0, 1];

test.each([
  ['plastic', [0.8, 0.4, 0.1], [0.08, 0.08, 0.08], { baseColor: [0.8, 0.4, 0.1], metallic: 0 }],
  ['gold', [0, 0, 0], [2, 1.54, 0.68], { baseColor: [1, 0.77, 0.34], metallic: 1 }],
])('specular-glossiness %s is lit as its metallic-roughness twin', async (_, baseColor, specular, twin) => {
  const toLight = unit([1, 0.5, 1]);
  const { scene, view, add } = sunlit(toLight, 2);
  // The code 188 is half the light, and the alpha is no code.
  const image = { width: 1, height: 1, pixels: Uint8Array.of(188, 188, 188, 153) };
  const texture = { texture: scene.textures.create({ image }) };
  add(square(), { baseColor, metallic: 0.5, specularGlossiness: { specular, glossiness: 0.5, texture } });
  const radiance = gltfRadiance({ ...twin, roughness: 0.7 }, Z, Z, toLight);
  expectPixel(await draw(view), 8, 8, codes(radiance.map((value) => value * 2)), 2);
});

test("every mix of metal and roughness, at every angle, follows glTF's BRDF", async () => {
  for (const [toLight, normal] of [
    [Z, Z],
    [unit([1, 0.5, 1]), unit([0.3, 0.2, 1])],
    [unit([1, 0, -0.6]), unit([1, 0, 0.3])],
  ]) {
    for (const metallic of [0, 0.5, 1]) {
      for (const roughness of [0.3, 0.6, 1]) {
        const material = { baseColor: [0.8, 0.4, 0.1], metallic, roughness };
        const radiance = gltfRadiance(material, normal, Z, toLight);
        const intensity = 0.9 / Math.max(...radiance);
        const { scene, view, add } = sunlit(toLight, intensity);
        add({ ...square(), normals: Array(4).fill(normal).flat() }, material);
        expectPixel(await draw(view), 8, 8, codes(radiance.map((value) => value * intensity)));
        scene.dispose();
      }
    }
  }
});

describe('textures', () => {
  test('roughness is green and metalness is blue, and neither is sRGB', async () => {
    const toLight = unit([0.3, 0, 1]);
    const { scene, view, add } = sunlit(toLight);
    const baseColor = [0.8, 0.4, 0.1];
    add(square(), { baseColor, metallic: 0.8, roughness: 0.9, metallicRoughnessTexture: texel(scene, 0, 153, 102) });
    const expected = gltfRadiance({ baseColor, metallic: 0.8 * 0.4, roughness: 0.9 * 0.6 }, Z, Z, toLight);
    expectPixel(await draw(view), 8, 8, codes(expected));
  });

  test('one image can serve as colour and as data', async () => {
    const { scene, view, add } = sunlit(Z, 0.5);
    const slot = texel(scene, 153, 153, 153);
    add(square(), { metallic: 1, baseColorTexture: slot, metallicRoughnessTexture: slot });
    // sRGB code 153 is 0.3185.
    const expected = gltfRadiance({ baseColor: Array(3).fill(0.3185), metallic: 0.6, roughness: 0.6 }, Z, Z, Z);
    expectPixel(await draw(view), 8, 8, codes(expected.map((value) => value * 0.5)));
  });

  const [x, y, z] = [191, 204, 220].map((code) => (code / 255) * 2 - 1);
  const mirroredUvs = { uvs: [1, 1, 0, 1, 0, 0, 1, 0] };
  test.each([
    ['as it is', {}, {}, {}, [x, y, z]],
    ['at half scale', {}, { normalScale: 0.5 }, {}, [x / 2, y / 2, z]],
    ['with u mirrored', mirroredUvs, {}, {}, [-x, y, z]],
    ['on a turned node', {}, {}, { quaternion: quaternionFromAxisAngle(Z, Math.PI / 2) }, [-y, x, z]],
    ['on a mirrored, stretched node', {}, {}, { scale: [1, -3, 1] }, [x, -y, z]],
    ['from behind', {}, { doubleSided: true }, { quaternion: [0, 1, 0, 0] }, [x, -y, z]],
  ])('a normal map bends the normal, %s', async (_, geometry, material, node, bent) => {
    for (const toLight of [unit([1, 0, 1.5]), unit([0, 1, 1.5])]) {
      const { scene, view, add } = sunlit(toLight, 3);
      add({ ...square(), ...geometry }, { normalTexture: texel(scene, 191, 204, 220), ...material }, node);
      expectPixel(await draw(view), 8, 8, codes(gltfRadiance({}, unit(bent), Z, toLight).map((value) => value * 3)));
    }
  });

  test('occlusion is red, and dims the environment but not a light', async () => {
    const { scene, view, add } = sunlit(Z, 0.5);
    add(square(), { occlusionTexture: texel(scene, 51, 255, 255), occlusionStrength: 0.5 });
    const image = await draw(view, { environment: panorama(() => [1, 1, 1], 8), environmentIntensity: 1 });
    expectPixel(image, 8, 8, codes(gltfRadiance({}, Z, Z, Z).map((value) => value * 0.5 + 0.6)));
  });

  test.each([
    [{ offset: [0.5, 0] }, [GREEN, RED, WHITE, BLUE]],
    [{ scale: [0.5, 1] }, [RED, RED, BLUE, BLUE]],
    // (u, v) goes to (v, −u), which repeats as (v, 1 − u).
    [{ rotation: Math.PI / 2 }, [BLUE, RED, WHITE, GREEN]],
    // Scaled first: (u, v) goes to (v / 2 + 0.5, −u).
    [{ rotation: Math.PI / 2, scale: [1, 0.5], offset: [0.5, 0] }, [WHITE, GREEN, WHITE, GREEN]],
  ])('the transform %j', async (transform, expected) => {
    const { scene, view, add } = stage(1);
    const image = { width: 2, height: 2, pixels: Uint8Array.from([RED, GREEN, BLUE, WHITE].flat()) };
    const texture = scene.textures.create({ image, magFilter: 'nearest' });
    add(square(), flat([1, 1, 1], { baseColorTexture: { texture, ...transform } }));
    const drawn = await draw(view);
    expect([4, 12].flatMap((row) => [4, 12].map((column) => pixelAt(drawn, column, row)))).toEqual(expected);
  });
});

describe('tone mapping', () => {
  const glowing = (emissive, more = {}) => {
    const built = stage();
    built.add(square(), { baseColor: [0, 0, 0], emissive, ...more });
    return built.view;
  };

  test('emissive strength and exposure multiply', async () => {
    const view = glowing([1, 0.5, 0], { emissiveStrength: 8 });
    expectPixel(await draw(view, { exposure: 0.1 }), 8, 8, codes([0.8, 0.4, 0]));
  });

  test('neutral takes 0.04 from ordinary colours, and rolls bright ones off', async () => {
    expectPixel(await draw(glowing([0.7, 0.4, 0.1]), { toneMapping: 'neutral' }), 8, 8, codes([0.66, 0.36, 0.06]));
    // The peak of 4 becomes 1 − 0.24² / 3.48 = 0.9834, and 1 − 1 / (0.15 · 3.0166 + 1) = 0.3115 of it is white.
    expectPixel(await draw(glowing([4, 2, 0]), { toneMapping: 'neutral' }), 8, 8, codes([0.9834, 0.6449, 0.3063]));
  });

  test('leaves unlit materials and the clear colour alone', async () => {
    const view = glowing([0, 0, 0], flat([1, 0.5, 0.25]));
    const image = await draw(view, { toneMapping: 'aces', exposure: 3, clearColor: [0.25, 0.5, 1] });
    expectPixel(image, 8, 8, codes([1, 0.5, 0.25]));
    expectPixel(image, 0, 0, codes([0.25, 0.5, 1]));
  });
});

test.each(['cpu', 'gpu'])(
  'a highlight covers one instance by its alpha, in the same draw, culled by the %s',
  async (culling) => {
    const { scene, view, meshOf } = stage();
    const mesh = meshOf(square(0.5), flat([0, 0, 1]));
    const [left] = [-1, 1].map((at) => scene.createNode({ mesh, position: [at, 0, 0] }));
    const options = { culling, occlusion: false };
    await draw(view, options);
    scene.setHighlight(left, [1, 0.5, 0, 0.4]);
    const image = await draw(view, options);
    expectPixel(image, 4, 8, codes([0.4, 0.2, 0.6]));
    expectPixel(image, 12, 8, BLUE);
    expect(gpu.renderer.stats).toMatchObject({ drawCount: 1, instancesUploaded: 1 });
    scene.setHighlight(left, null);
    expectPixel(await draw(view, options), 4, 8, BLUE);
  },
);
