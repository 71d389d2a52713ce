import { HelioError } from 'helio-scene';
import { loadGltf } from 'helio-scene/gltf';
import { describe, expect, test } from 'vitest';
import { GltfBuilder, glbBytes, splitGlb, TRIANGLE } from '../../support/gltf-builder.ts';
import { dracoFile, HILL, meshoptFile } from '../../support/gltf-compressed.ts';
import { refusal } from '../../support/gltf-refusal.ts';

const files = { draco: await dracoFile(), meshopt: await meshoptFile() };

function edited(name, edit) {
  const { json, binary } = splitGlb(files[name]);
  edit(json, binary);
  return glbBytes(json, binary);
}

/** Each triangle from its least corner on, since a codec may reorder vertices and triangles but not their winding. */
function trianglesOf({ positions, indices }) {
  const corners = Array.from(indices, (i) => [0, 1, 2].map((axis) => Math.round(positions[i * 3 + axis])).join());
  return Array.from({ length: corners.length / 3 }, (_, i) => {
    const own = corners.slice(i * 3, i * 3 + 3);
    const first = own.indexOf(own.toSorted()[0]);
    return [...own.slice(first), ...own.slice(0, first)].join(' ');
  }).sort();
}

async function expectHill(bytes) {
  const { content, warnings } = await loadGltf(bytes);
  const [geometry] = content.geometries;
  expect([trianglesOf(geometry), warnings]).toEqual([trianglesOf(HILL), []]);
  for (let i = 0; i < geometry.vertexCount; i++) {
    const [x, y] = geometry.positions.subarray(i * 3);
    expect(geometry.uvs[i * 2 + 1]).toBeCloseTo(y / 8, 2);
    expect(geometry.colors[i * 4]).toBeCloseTo((x * 30) / 255, 2);
  }
}

describe.each(['draco', 'meshopt'])('%s', (name) => {
  test('gives the mesh that was compressed', () => expectHill(files[name]));

  test('is read though the file forgets to declare it', () =>
    expectHill(edited(name, (json) => Object.assign(json, { extensionsRequired: null, extensionsUsed: null }))));

  test('damaged or cut short is refused, or gives some mesh', async () => {
    let refused = 0;
    const { length } = splitGlb(files[name]).binary;
    for (let at = 0; at < length; at += 7) {
      for (const damage of [(bytes) => bytes.fill(0, at), (bytes) => bytes.fill(bytes[at] ^ 0x15, at, at + 1)]) {
        const outcome = await loadGltf(edited(name, (_, binary) => damage(binary))).catch((error) => error);
        if (!(outcome instanceof Error)) continue;
        expect(outcome).toBeInstanceOf(HelioError);
        refused++;
      }
    }
    expect(refused).toBeGreaterThan(length / 14);
  });
});

describe('Draco', () => {
  const primitiveOf = (json) => json.meshes[0].primitives[0];

  test.each([
    ['accessors with the counts from before compression', (json) => json.accessors.map((each) => (each.count += 3))],
    ['no indices', (json) => delete primitiveOf(json).indices],
    ['the mode of a strip', (json) => (primitiveOf(json).mode = 5)],
  ])('with %s goes by its stream', (_, edit) => expectHill(edited('draco', edit)));

  test('an attribute that the stream lacks is named', async () => {
    const file = edited('draco', (json) => {
      primitiveOf(json).extensions.KHR_draco_mesh_compression.attributes.TEXCOORD_0 = 9;
    });
    expect(await refusal(loadGltf(file))).toMatch(/^INVALID_FILE: .*KHR_draco_mesh_compression: .* no attribute 9$/);
  });

  test('is passed over for a plain copy', async () => {
    const file = new GltfBuilder().show({ extensions: { KHR_draco_mesh_compression: { bufferView: 99 } } });
    expect([...(await loadGltf(file.glb())).content.geometries[0].positions]).toEqual(TRIANGLE);
  });
});

describe('meshopt', () => {
  const streamOf = (json) => json.bufferViews[0].extensions.EXT_meshopt_compression;

  test('is read by its Khronos name too', () =>
    expectHill(Buffer.from(files.meshopt.toString('latin1').replaceAll('EXT_meshopt', 'KHR_meshopt'), 'latin1')));

  test.each([
    [{ byteStride: 3 }, /^INVALID_FILE: .*byteStride/],
    [{ mode: 'FANS' }, /^INVALID_FILE: .*mode: must be one of/],
    [{ count: 3 }, /^INVALID_FILE: .*decodes to \d+ bytes, but the view has/],
    [{ count: 3 * 2 ** 28 }, /^LIMIT_EXCEEDED: /],
  ])('with %j is refused', async (changes, message) => {
    expect(await refusal(loadGltf(edited('meshopt', (json) => Object.assign(streamOf(json), changes))))).toMatch(
      message,
    );
  });
});
