// Clearcoat and sheen, held to the formulas of their glTF extensions, and the stand-in for transmission.

import { instanceSetsOf } from 'helio-scene/game';
import { describe, test } from 'vitest';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { codes, gltfRadiance, linearPictures, panorama, RAW, sunlit, texel, unit } from '../support/gpu-light.ts';
import { expectPixel } from '../support/gpu-pixels.ts';
import { dot } from '../support/model-math.ts';

const gpu = useRenderer(RAW);
const draw = linearPictures(gpu);
const Z = [0, 0, 1];
const facing = (normal) => ({ ...square(), normals: Array(4).fill(normal).flat() });
const coat = (values, textures?) => ({ KHR_materials_clearcoat: { values, textures } });
const sheen = (values, textures?) => ({ KHR_materials_sheen: { values, textures } });
const glass = (transmissionFactor, textures?) => ({
  KHR_materials_transmission: { values: { transmissionFactor }, textures },
});

/** KHR_materials_sheen's lobe for an eye along +Z, times the light's cosine. */
function charlie(roughness, normal, toLight) {
  const alpha = roughness ** 2;
  const [nv, nl] = [Z, toLight].map((each) => dot(normal, each));
  if (nl <= 0) return 0;
  const mix = (rough, smooth) => rough + (smooth - rough) * (1 - alpha) ** 2;
  const l = (x) =>
    mix(21.5473, 25.3245) / (1 + mix(3.82987, 3.32435) * x ** mix(0.19823, 0.16801)) +
    mix(-1.9776, -1.27393) * x +
    mix(-4.32054, -4.85967);
  const lambda = (cosine) => Math.exp(cosine < 0.5 ? l(cosine) : 2 * l(0.5) - l(1 - cosine));
  const sine2 = 1 - dot(normal, unit([toLight[0], toLight[1], toLight[2] + 1])) ** 2;
  const distribution = ((2 + 1 / alpha) * Math.max(sine2, 0) ** (0.5 / alpha)) / (2 * Math.PI);
  return (distribution / ((1 + lambda(nv) + lambda(nl)) * 4 * nv * nl)) * nl;
}

/** The lobe's integral over the sphere, by equal areas. */
function charlieAlbedo(roughness, normal, steps = 120) {
  let sum = 0;
  for (let i = 0; i < steps * steps; i++) {
    const z = ((Math.floor(i / steps) + 0.5) / steps) * 2 - 1;
    const [angle, radius] = [(((i % steps) + 0.5) / steps) * 2 * Math.PI, Math.sqrt(1 - z * z)];
    sum += charlie(roughness, normal, [Math.cos(angle) * radius, Math.sin(angle) * radius, z]);
  }
  return (sum * 4 * Math.PI) / steps ** 2;
}

/** KHR_materials_clearcoat's `fresnel_coat`. A white metal is the bare specular lobe. */
function coated(under, weight, roughness, normal, toLight) {
  const share = weight * (0.04 + 0.96 * (1 - normal[2]) ** 5);
  const [lobe] = gltfRadiance({ metallic: 1, roughness }, normal, Z, toLight);
  return under.map((value) => value * (1 - share) + lobe * share);
}

const PAINT = { baseColor: [0.5, 0.1, 0.02], roughness: 0.8 };
const SLOPES = [
  [Z, unit([0.2, 0, 1])],
  [unit([1, 0, 0.4]), unit([1, 0.1, -0.9])],
  [unit([1, 0, 1]), unit([0.3, 1, 0.2])],
];

test('a coat is mixed over the paint, and its glow, by its reflectance towards the eye', async () => {
  for (const [normal, toLight] of SLOPES) {
    const { view, add } = sunlit(toLight);
    const extensions = coat({ clearcoatFactor: 0.9, clearcoatRoughnessFactor: 0.35 });
    add(facing(normal), { ...PAINT, emissive: [0, 0, 0.5], extensions });
    const [r, g, b] = gltfRadiance(PAINT, normal, Z, toLight);
    expectPixel(await draw(view), 8, 8, codes(coated([r, g, b + 0.5], 0.9, 0.35, normal, toLight)));
  }
});

test("a coat has its strength in red, its roughness in green, and a normal that is not the paint's", async () => {
  const bent = unit([(191 / 127.5 - 1) / 2, (128 / 127.5 - 1) / 2, 220 / 127.5 - 1]);
  const toLight = unit([0.7, 0, 0.8]);
  const { scene, view, add } = sunlit(toLight);
  const values = { clearcoatFactor: 1, clearcoatRoughnessFactor: 0.5, clearcoatNormalTexture: { scale: 0.5 } };
  const textures = {
    clearcoatTexture: texel(scene, 204, 0, 0),
    clearcoatRoughnessTexture: texel(scene, 0, 153, 0),
    clearcoatNormalTexture: texel(scene, 191, 128, 220),
  };
  add(square(), { ...PAINT, extensions: coat(values, textures) });
  expectPixel(await draw(view), 8, 8, codes(coated(gltfRadiance(PAINT, Z, Z, toLight), 0.8, 0.3, bent, toLight)));
});

test('a sheen adds its lobe, dims the cloth by what it returns, and lies under a coat', async () => {
  const color = [0.2, 0.5, 0.9];
  for (const [normal, toLight] of SLOPES) {
    for (const roughness of [0.4, 1]) {
      const { view, add } = sunlit(toLight, 2);
      const extensions = {
        ...sheen({ sheenColorFactor: color, sheenRoughnessFactor: roughness }),
        ...coat({ clearcoatFactor: 0.5, clearcoatRoughnessFactor: 0.7 }),
      };
      add(facing(normal), { ...PAINT, extensions });
      const left = 1 - 0.9 * charlieAlbedo(roughness, normal);
      const cloth = gltfRadiance(PAINT, normal, Z, toLight).map(
        (value, i) => value * left + color[i] * charlie(roughness, normal, toLight),
      );
      expectPixel(await draw(view), 8, 8, codes(coated(cloth, 0.5, 0.7, normal, toLight).map((value) => value * 2)), 2);
    }
  }
});

describe('under an even light', () => {
  const even = { environment: panorama(() => [0.8, 0.8, 0.8], 16), environmentIntensity: 1 };

  test('a white surface with a white sheen and a coat vanishes', async () => {
    const extensions = {
      ...sheen({ sheenColorFactor: [1, 1, 1], sheenRoughnessFactor: 0.6 }),
      ...coat({ clearcoatFactor: 1 }),
    };
    for (const [normal] of SLOPES) {
      const { view, add } = stage();
      add(facing(normal), { extensions });
      expectPixel(await draw(view, even), 8, 8, codes([0.8, 0.8, 0.8]), 2);
    }
  });

  test('black velvet shows the integral of its lobe, with an sRGB colour and the roughness in alpha', async () => {
    for (const [normal] of SLOPES) {
      const { scene, view, add } = stage();
      // The code 188 is half the light.
      const slot = texel(scene, 255, 188, 0, 153);
      const textures = { sheenColorTexture: slot, sheenRoughnessTexture: slot };
      const extensions = sheen({ sheenColorFactor: [1, 1, 1], sheenRoughnessFactor: 1 }, textures);
      add(facing(normal), { baseColor: [0, 0, 0], metallic: 1, extensions });
      const share = charlieAlbedo(0.6, normal);
      expectPixel(await draw(view, even), 8, 8, codes([0.8 * share, 0.4 * share, 0]), 6);
    }
  });
});

describe.each(['cpu', 'gpu'])('glass, culled by the %s,', (culling) => {
  const pane = async (materialOf) => {
    const { scene, view, add } = stage();
    add(square(2, [0, 0, -1]), flat([0, 1, 0]));
    add(square(), { roughness: 0, ...materialOf(scene) });
    return draw(view, { culling });
  };
  const green = (share) => codes([0, share, 0]);

  test('shows what is behind it, less what it reflects and absorbs, whatever its alpha', async () => {
    expectPixel(await pane(() => ({ baseColor: [1, 1, 1, 0.3], extensions: glass(1) })), 8, 8, green(0.96));
    expectPixel(await pane(() => ({ baseColor: [0.5, 0.5, 0.5], extensions: glass(0.5) })), 8, 8, green(0.24));
  });

  test('keeps its mask, and covers by its alpha if it is blended', async () => {
    const dark = { baseColor: [0, 0, 0, 0.25], extensions: glass(1) };
    expectPixel(await pane(() => ({ ...dark, alphaMode: 'mask' })), 8, 8, green(1));
    expectPixel(await pane(() => ({ ...dark, alphaMode: 'blend' })), 8, 8, green(0.75));
  });

  test('is solid if it is metal, or has a texture to say where it is clear', async () => {
    expectPixel(await pane(() => ({ metallic: 1, extensions: glass(1) })), 8, 8, green(0));
    const textured = (scene) => ({ extensions: glass(1, { transmissionTexture: texel(scene, 255, 0, 0) }) });
    expectPixel(await pane(textured), 8, 8, green(0));
  });
});

test('values of the wrong type or range count as the defaults or the nearest, beside code that has names like ours', async () => {
  const { view, add } = sunlit(Z);
  const extensions = {
    ...coat({ clearcoatFactor: 7, clearcoatRoughnessFactor: 0.5, clearcoatNormalTexture: null }),
    ...sheen({ sheenColorFactor: 'red', sheenRoughnessFactor: -1 }),
    ...glass('1'),
  };
  const shader = { code: 'struct Layers { a: f32 }\nconst coatMap = 1;\nfn shade(surface: ptr<function, Surface>) {}' };
  add(square(), { ...PAINT, extensions, shader });
  expectPixel(await draw(view), 8, 8, codes(coated(gltfRadiance(PAINT, Z, Z, Z), 1, 0.5, Z, Z)));
});

test('rows are drawn with layers too, within the textures that a stage may have', async () => {
  const toLight = unit([0.2, 0, 1]);
  const { scene, view, add } = sunlit(toLight);
  const node = add(square(), { ...PAINT, extensions: coat({ clearcoatFactor: 1, clearcoatRoughnessFactor: 0.4 }) });
  instanceSetsOf(scene).set(node, { positions: new Float32Array(3) });
  expectPixel(await draw(view), 8, 8, codes(coated(gltfRadiance(PAINT, Z, Z, toLight), 1, 0.4, Z, toLight)));
});
