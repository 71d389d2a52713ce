import { loadGltf } from 'helio-scene/gltf';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { dataUri, fakePng, GltfBuilder, sampleFile } from '../../support/gltf-builder.ts';

afterEach(() => vi.unstubAllGlobals());

/** A triangle with this material, in a file where texture `i` shows `images[i]`. */
function painted(material, images = []) {
  const file = new GltfBuilder();
  for (const image of images) file.add('textures', { source: file.add('images', image) });
  return file.show({ material: file.add('materials', material) });
}
const embedded = (tag) => ({ uri: dataUri(fakePng(tag), 'image/png') });

test("an empty material, and none at all, have glTF's defaults", async () => {
  const { materials, meshes } = (await loadGltf(painted({}).show().glb())).content;
  expect(meshes).toHaveLength(2);
  for (const { primitives } of meshes) {
    expect(materials[primitives[0].material]).toMatchObject({
      baseColor: [1, 1, 1, 1],
      metallic: 1,
      roughness: 1,
      emissive: [0, 0, 0],
      alphaMode: 'opaque',
      alphaCutoff: 0.5,
      doubleSided: false,
      unlit: false,
      baseColorTexture: null,
    });
  }
});

test('factors, slots and samplers are read', async () => {
  const { content, warnings } = await loadGltf(sampleFile().glb());
  expect(content.materials).toMatchObject([
    {
      name: 'Paint',
      baseColor: [1, 0.5, 0, 1],
      metallic: 0.25,
      emissive: [0, 0, 0.5],
      alphaMode: 'mask',
      alphaCutoff: 0.25,
      doubleSided: true,
      baseColorTexture: { texture: 0, uvSet: 0 },
      normalTexture: { texture: 0, uvSet: 0 },
      normalScale: 2,
    },
  ]);
  expect(content.textures).toMatchObject([
    {
      image: { bytes: fakePng(), mimeType: 'image/png' },
      wrapU: 'clamp-to-edge',
      wrapV: 'mirror-repeat',
      magFilter: 'nearest',
      minFilter: 'linear',
      mipmapFilter: 'nearest',
    },
  ]);
  expect(warnings).toEqual([]);
});

test('each slot gets its own image', async () => {
  const material = {
    pbrMetallicRoughness: { baseColorTexture: { index: 4 }, metallicRoughnessTexture: { index: 3 } },
    normalTexture: { index: 2 },
    occlusionTexture: { index: 1, strength: 0.5 },
    emissiveTexture: { index: 0 },
  };
  const { materials, textures } = (await loadGltf(painted(material, [0, 1, 2, 3, 4].map(embedded)).glb())).content;
  const tags = ['emissive', 'occlusion', 'normal', 'metallicRoughness', 'baseColor'].map((slot) =>
    textures[materials[0][`${slot}Texture`].texture].image.bytes.at(-1),
  );
  expect(tags).toEqual([0, 1, 2, 3, 4]);
  expect(materials[0].occlusionStrength).toBe(0.5);
});

test('factors out of range are clamped, with one warning', async () => {
  const pbrMetallicRoughness = { metallicFactor: 1.5, roughnessFactor: -1, baseColorFactor: [2, -1, 0.5, 1] };
  const { content, warnings } = await loadGltf(painted({ pbrMetallicRoughness }).glb());
  expect(content.materials[0]).toMatchObject({ metallic: 1, roughness: 0, baseColor: [1, 0, 0.5, 1] });
  expect(warnings).toEqual([expect.stringMatching(/baseColorFactor: 2 is out of range.*3 more/)]);
});

test('any two sets of texture coordinates can be used, and a third is reported', async () => {
  const file = painted(
    {
      pbrMetallicRoughness: { baseColorTexture: { index: 0, texCoord: 3 } },
      normalTexture: { index: 0, texCoord: 0 },
      occlusionTexture: { index: 0, texCoord: 1 },
    },
    [embedded(0)],
  );
  const { attributes } = file.json.meshes[0].primitives[0];
  for (const set of [0, 1, 2, 3]) attributes[`TEXCOORD_${set}`] = file.accessor(new Float32Array(6).fill(set), 'VEC2');
  const { content, warnings } = await loadGltf(file.glb());
  const [{ uvs, uvs1 }] = content.geometries;
  const setOf = (slot) => [uvs, uvs1][content.materials[0][slot].uvSet][0];
  expect([setOf('baseColorTexture'), setOf('normalTexture')]).toEqual([3, 0]);
  expect(content.materials[0].occlusionTexture).toBeNull();
  expect(warnings).toEqual([expect.stringContaining('/materials/0/occlusionTexture/texCoord')]);
});

describe('images', () => {
  const twoSlots = { pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, emissiveTexture: { index: 1 } };

  test('are read once and shared, however they are spelt', async () => {
    const resolve = vi.fn(() => fakePng());
    const file = painted(twoSlots, [{ uri: 'old wood.png' }, { uri: './old%20wood.png' }]);
    const { textures } = (await loadGltf(file.glb(), { resolve })).content;
    expect(textures[0].image).toBe(textures[1].image);
    expect(resolve.mock.calls).toEqual([['old wood.png']]);
  });

  test('get their type from their content', async () => {
    const jpeg = { uri: dataUri([0xff, 0xd8, 0xff, 0xe0], 'image/png'), mimeType: 'image/png' };
    const { textures } = (await loadGltf(painted(twoSlots, [jpeg, embedded(0)]).glb())).content;
    expect(textures.map(({ image }) => image.mimeType)).toEqual(['image/jpeg', 'image/png']);
  });

  test('that are missing or are no image become neutral placeholders, each with a warning', async () => {
    const images = [{ uri: 'gone.png' }, { uri: dataUri(Buffer.from('<html>')) }, { uri: 'data:;base64,*' }];
    const file = painted({ ...twoSlots, normalTexture: { index: 2 } }, images);
    const { content, warnings } = await loadGltf(file.glb(), { name: 'car.glb', resolve: () => null });
    const pixel = (slot) => [...content.textures[content.materials[0][slot].texture].image.pixels];
    expect(pixel('baseColorTexture')).toEqual([255, 255, 255, 255]);
    expect(pixel('emissiveTexture')).toEqual([0, 0, 0, 255]);
    expect(pixel('normalTexture')).toEqual([128, 128, 255, 255]);
    expect(warnings).toHaveLength(3);
    expect(warnings[0]).toBe(
      'car.glb: /images/0/uri: "gone.png" was not found beside the file; a placeholder stands in',
    );
  });

  test('come with a bitmap where the platform makes one', async () => {
    const bitmap = { width: 2, height: 2 };
    vi.stubGlobal('createImageBitmap', async (blob, options) => {
      expect(options).toEqual({ premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
      if (new Uint8Array(await blob.arrayBuffer()).at(-1) === 1) throw new DOMException('bad', 'InvalidStateError');
      return bitmap;
    });
    const { content, warnings } = await loadGltf(painted(twoSlots, [embedded(0), embedded(1)]).glb());
    expect(content.textures[0].image.bitmap).toBe(bitmap);
    expect(warnings).toEqual([expect.stringMatching(/\/images\/1\/uri: the embedded data could not be decoded/)]);
  });
});

test("a texture's transform, with its own choice of coordinates, and the emissive strength are read", async () => {
  const KHR_texture_transform = { offset: [0.5, 0.25], rotation: 1, scale: [2, 3], texCoord: 1 };
  const material = {
    emissiveTexture: { index: 0, texCoord: 0, extensions: { KHR_texture_transform } },
    normalTexture: { index: 0 },
    extensions: { KHR_materials_emissive_strength: { emissiveStrength: 8 } },
  };
  const { content, warnings } = await loadGltf(painted(material, [embedded(1)]).glb());
  expect(content.materials[0]).toMatchObject({
    emissiveStrength: 8,
    emissiveTexture: { uvSet: 1, offset: [0.5, 0.25], rotation: 1, scale: [2, 3] },
    normalTexture: { uvSet: 0, offset: [0, 0], rotation: 0, scale: [1, 1] },
  });
  expect(warnings).toEqual([]);
});
