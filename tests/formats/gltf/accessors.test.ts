import { loadGltf } from 'helio-scene/gltf';
import { describe, expect, test } from 'vitest';
import { GltfBuilder, TRIANGLE } from '../../support/gltf-builder.ts';

const geometryOf = async (file) => (await loadGltf(file.glb())).content.geometries[0];

describe('every component type, at every offset and stride', () => {
  // Stored values, and what the specification's formulas make of them when normalised.
  const types = [
    [5120, 'Int8', 1, [-128, -127, 0, 127, 64, 1], [-1, -1, 0, 1, 64 / 127, 1 / 127]],
    [5121, 'Uint8', 1, [0, 255, 51, 1, 2, 3], [0, 1, 0.2, 1 / 255, 2 / 255, 3 / 255]],
    [5122, 'Int16', 2, [-32768, -32767, 0, 32767, 9, -9], [-1, -1, 0, 1, 9 / 32767, -9 / 32767]],
    [5123, 'Uint16', 2, [0, 65535, 13107, 1, 2, 3], [0, 1, 0.2, 1 / 65535, 2 / 65535, 3 / 65535]],
    [5126, 'Float32', 4, [-1.5, 0, 2.25, 8, 0.125, -4], null],
  ];
  test.each(types)('%i (%s)', async (componentType, name, size, stored, scaled) => {
    for (const normalized of scaled ? [false, true] : [false]) {
      for (const skew of [0, 1, 2, 3]) {
        for (const byteOffset of [0, 1, 4]) {
          for (const byteStride of [undefined, 3 * size, 3 * size + 1, 16]) {
            const stride = byteStride ?? 3 * size;
            // The view ends with the last element, not with its stride.
            const bytes = new Uint8Array(byteOffset + stride + 3 * size).fill(0xff);
            const writer = new DataView(bytes.buffer);
            for (const [i, value] of stored.entries()) {
              writer[`set${name}`](byteOffset + Math.floor(i / 3) * stride + (i % 3) * size, value, true);
            }
            const file = new GltfBuilder();
            const bufferView = file.view(bytes, { skew, byteStride });
            const accessor = { bufferView, byteOffset, componentType, normalized, count: 2, type: 'VEC3' };
            file.show({ mode: 1, attributes: { POSITION: file.add('accessors', accessor) } });
            expect((await geometryOf(file)).positions).toEqual(new Float32Array(normalized ? scaled : stored));
          }
        }
      }
    }
  });
});

test('interleaved attributes come apart', async () => {
  const file = new GltfBuilder();
  const vertices = Float32Array.of(0, 0, 0, 0.5, 0.25, 1, 2, 3, 0.75, 1);
  const shared = { bufferView: file.view(vertices, { byteStride: 20 }), componentType: 5126, count: 2 };
  const POSITION = file.add('accessors', { ...shared, type: 'VEC3' });
  const TEXCOORD_0 = file.add('accessors', { ...shared, type: 'VEC2', byteOffset: 12 });
  const geometry = await geometryOf(file.show({ mode: 1, attributes: { POSITION, TEXCOORD_0 } }));
  expect([...geometry.positions]).toEqual([0, 0, 0, 1, 2, 3]);
  expect([...geometry.uvs]).toEqual([0.5, 0.25, 0.75, 1]);
});

test.each([Uint8Array, Uint16Array, Uint32Array])('indices of type %o', async (Type) => {
  const file = new GltfBuilder();
  const geometry = await geometryOf(file.show({ indices: file.accessor(Type.of(2, 0, 1), 'SCALAR') }));
  expect([...geometry.indices]).toEqual([2, 0, 1]);
});

describe('sparse accessors', () => {
  const changes = (file, indices, values) => ({
    count: indices.length,
    indices: { bufferView: file.view(Uint16Array.of(77, ...indices)), byteOffset: 2, componentType: 5123 },
    values: { bufferView: file.view(values, { skew: 1 }) },
  });

  test('replace elements, and leave the bytes under them alone', async () => {
    const file = new GltfBuilder();
    const plain = file.positions();
    const sparse = changes(file, [0, 2], Float32Array.of(-1, -2, -3, 4, 5, 6));
    const changed = file.add('accessors', { ...file.json.accessors[plain], sparse });
    file.show({ attributes: { POSITION: changed } }, { attributes: { POSITION: plain } });
    const { geometries } = (await loadGltf(file.glb())).content;
    expect([...geometries[0].positions]).toEqual([-1, -2, -3, 1, 0, 0, 4, 5, 6]);
    expect([...geometries[1].positions]).toEqual(TRIANGLE);
  });

  test('start from zeros without a buffer view, and are normalised like the rest', async () => {
    const file = new GltfBuilder();
    const sparse = changes(file, [1], Int16Array.of(32767, 0, -32767));
    const POSITION = file.add('accessors', { componentType: 5122, normalized: true, count: 3, type: 'VEC3', sparse });
    const geometry = await geometryOf(file.show({ attributes: { POSITION } }));
    expect([...geometry.positions]).toEqual([0, 0, 0, 1, 0, -1, 0, 0, 0]);
  });

  test('can hold indices', async () => {
    const file = new GltfBuilder();
    const sparse = changes(file, [1, 2], Uint8Array.of(2, 1));
    const indices = file.add('accessors', { componentType: 5121, count: 3, type: 'SCALAR', sparse });
    expect([...(await geometryOf(file.show({ indices }))).indices]).toEqual([0, 2, 1]);
  });
});

test('integer colours are normalised even if the file forgets to say so, and gain an alpha', async () => {
  const file = new GltfBuilder();
  const attributes = {
    POSITION: file.positions([1, 2, 3]),
    COLOR_0: file.accessor(Uint8Array.of(255, 0, 255), 'VEC3'),
  };
  expect([...(await geometryOf(file.show({ mode: 0, attributes }))).colors]).toEqual([1, 0, 1, 1]);
});

test("the asset and the caller's bytes share nothing, wherever those lie in their buffer", async () => {
  const glb = new GltfBuilder().show().glb();
  for (const offset of [0, 1, 2, 4]) {
    const memory = new Uint8Array(glb.length + 8);
    memory.set(glb, offset);
    const asset = await loadGltf(memory.subarray(offset, offset + glb.length));
    expect(glb.equals(memory.subarray(offset, offset + glb.length))).toBe(true);
    memory.fill(0);
    expect([...asset.content.geometries[0].positions]).toEqual(TRIANGLE);
  }
});
