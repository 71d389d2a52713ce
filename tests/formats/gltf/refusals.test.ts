import { Scene } from 'helio-scene';
import { loadGltf } from 'helio-scene/gltf';
import { describe, expect, test } from 'vitest';
import { HelioError } from '../../../src/base/errors.ts';
import { GltfBuilder, glbBytes, jsonBytes, sampleFile, TRIANGLE } from '../../support/gltf-builder.ts';
import { refusal } from '../../support/gltf-refusal.ts';

function withValue(pointer, value) {
  const json = sampleFile().document();
  const keys = pointer.split('/').slice(1);
  keys.slice(0, -1).reduce((parent, key) => parent[key], json)[keys.at(-1)] = value;
  // JSON has no Infinity, but a number that is too large is read as one.
  return Buffer.from(JSON.stringify(json).replace('"overflow"', '1e999'));
}

test.each([
  ['/asset/version', 'two'],
  ['/scene', 1],
  ['/scenes/0/nodes/1', 4],
  ['/scenes/0/nodes/1', 0],
  ['/scenes/0/nodes/1', 2],
  ['/nodes', {}],
  ['/nodes/1', 7],
  ['/nodes/0/name', 7],
  ['/nodes/0/children', 1],
  ['/nodes/0/children/0', -1],
  ['/nodes/0/children/0', 1.5],
  ['/nodes/0/children/1', 1],
  ['/nodes/3/children', [1], '/nodes/3/children/0'],
  ['/nodes/3/children', [3]],
  ['/nodes/1/children', [0]],
  ['/nodes/0/translation', [1, 2]],
  ['/nodes/0/translation', [1, null, 3]],
  ['/nodes/0/scale', [1, 'overflow', 3]],
  ['/nodes/0/rotation', [0, 0, 0, '1']],
  ['/nodes/1/matrix', [1, 0, 0, 5, 0, 1, 0, 6, 0, 0, 1, 7, 0, 0, 0, 1]],
  ['/nodes/1/matrix', [1.7e308, 1.7e308, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]],
  ['/nodes/1/mesh', 1],
  ['/nodes/1/mesh', '0'],
  ['/nodes/1/skin', 0],
  ['/nodes/2/camera', 2],
  ['/cameras/0/type', 'constructor'],
  ['/cameras/0/perspective/yfov', 45],
  ['/cameras/0/perspective/znear', 0],
  ['/cameras/0/perspective/zfar', 0.05],
  ['/cameras/1/orthographic/ymag', 0],
  ['/meshes/0/primitives', undefined],
  ['/meshes/0/primitives/0/mode', 7],
  ['/meshes/0/primitives/0/material', 1],
  ['/meshes/0/primitives/0/attributes/POSITION', 3],
  ['/accessors/0/type', 'VEC2'],
  ['/accessors/0/componentType', '5126'],
  ['/accessors/0/count', -4],
  ['/accessors/0/count', 2 ** 40, '/accessors/0'],
  ['/accessors/0/byteOffset', 4, '/accessors/0'],
  ['/accessors/0/sparse/count', 5],
  ['/accessors/0/sparse/count', 2, '/accessors/0/sparse/indices'],
  ['/accessors/0/sparse/indices/bufferView', 0, '/accessors/0/sparse/indices'],
  ['/accessors/1/count', 3, '/meshes/0/primitives/0/attributes/TEXCOORD_0'],
  ['/accessors/2/componentType', 5122],
  ['/accessors/2/bufferView', 0, '/meshes/0/primitives/0/indices'],
  ['/bufferViews/3/byteStride', 8],
  ['/bufferViews/3/byteLength', 4000, '/bufferViews/3'],
  ['/bufferViews/3/buffer', 1],
  ['/buffers/0/byteLength', 2 ** 40],
  ['/buffers/0/uri', undefined],
  ['/buffers/0/uri', 'data:application/octet-stream;base64,@@@@'],
  ['/materials/0/alphaMode', 'GLASS'],
  ['/materials/0/pbrMetallicRoughness/metallicFactor', 'overflow'],
  ['/materials/0/normalTexture/index', 1],
  ['/textures/0/source', 1],
  ['/samplers/0/wrapS', 1],
])('%s = %j is refused at its pointer', async (pointer, value, blamed = pointer) => {
  const message = await refusal(loadGltf(withValue(pointer, value), { name: 'car.gltf' }));
  expect(message.split(': ').slice(0, 3)).toEqual(['INVALID_FILE', 'car.gltf', blamed]);
});

test('a cycle is refused even where no scene reaches it', async () => {
  const nodes = [{}, { children: [2] }, { children: [1] }];
  const bytes = jsonBytes({ asset: { version: '2.0' }, nodes, scenes: [{ nodes: [0] }] });
  expect(await refusal(loadGltf(bytes))).toMatch(/^INVALID_FILE: .*cycle/);
});

test.each([Number.NaN, Infinity])('%d in vertex data is refused with its element', async (value) => {
  const file = new GltfBuilder();
  file.show({ attributes: { POSITION: file.positions(TRIANGLE.with(7, value)) } });
  expect(await refusal(loadGltf(file.glb()))).toContain(`/accessors/0: element 2 holds ${value}`);
});

test('text from the file reaches a message with no control character', async () => {
  const hostile = '\u001b[2J\u009b\u202e\n';
  const files = [withValue('/extensionsRequired', [hostile]), withValue('/nodes/1/mesh', hostile)];
  for (const bytes of [...files, Buffer.from(`{"a": ${hostile}`), Buffer.from(hostile)]) {
    expect(await refusal(loadGltf(bytes, { name: hostile }))).toMatch(/^[ -~]+$/);
  }
});

describe('a small file cannot ask for much memory', () => {
  test.each([2 ** 26, 2 ** 31, 2 ** 52])('through %i vertices with no buffer view', async (count) => {
    const file = new GltfBuilder();
    file.show({
      mode: 0,
      attributes: { POSITION: file.add('accessors', { componentType: 5126, count, type: 'VEC3' }) },
    });
    expect(await refusal(loadGltf(file.glb()))).toMatch(/^LIMIT_EXCEEDED: model: \/accessors\/0/);
  });

  test('through indices with no buffer view', async () => {
    const file = new GltfBuilder();
    file.show({ indices: file.add('accessors', { componentType: 5125, count: 3e9, type: 'SCALAR' }) });
    expect(await refusal(loadGltf(file.glb()))).toMatch(/^LIMIT_EXCEEDED/);
  });

  test('through many accessors of the same bytes', async () => {
    const file = new GltfBuilder();
    const pool = file.positions(new Float32Array(90_000));
    for (let i = 0; i < 5000; i++) {
      file.show({ attributes: { POSITION: file.add('accessors', file.json.accessors[pool]) } });
    }
    expect(await refusal(loadGltf(file.glb()))).toMatch(/^LIMIT_EXCEEDED/);
  });
});

test.each(['glb', 'gltf'])('every prefix of a .%s is refused', async (format) => {
  const bytes = sampleFile()[format]();
  for (let length = 0; length < bytes.length; length++) {
    expect(await refusal(loadGltf(bytes.subarray(0, length)))).toMatch(/^INVALID_FILE: model: /);
  }
});

test('so is every prefix of a buffer', async () => {
  const file = sampleFile();
  for (let length = 0; length < file.binary().length; length++) {
    const resolve = () => file.binary().subarray(0, length);
    expect(await refusal(loadGltf(file.gltf('a.bin'), { resolve }))).toContain(`"a.bin" has only ${length} bytes`);
  }
});

describe('a damaged file is refused, or gives a sound asset', () => {
  function checkSound(asset) {
    const { nodes, meshes, geometries, materials, textures, cameras } = asset.content;
    const within = (index, list) => Number.isInteger(index) && index >= 0 && index < list.length;
    const checks = [
      nodes.parent.every((parent, i) => parent >= -1 && parent < i),
      nodes.names.every((name) => typeof name === 'string'),
      [...nodes.poses, ...[...nodes.matrices.values()].flat()].every(Number.isFinite),
      nodes.mesh.every((mesh) => mesh === -1 || within(mesh, meshes)),
      nodes.camera.every((camera) => camera === -1 || within(camera, cameras)),
      meshes.every((mesh) =>
        mesh.primitives.every((p) => within(p.geometry, geometries) && within(p.material, materials)),
      ),
      materials.every(({ normalTexture }) => !normalTexture || within(normalTexture.texture, textures)),
    ];
    expect(checks).not.toContain(false);

    const scene = new Scene();
    scene.instantiate(asset);
    const view = scene.createView();
    view.setCamera({ position: [0, 0, 10] });
    view.cull();
    expect(scene.nodeCount).toBe(nodes.count + 1);
    scene.dispose();
  }

  async function tally(files) {
    const outcomes = { loaded: 0, refused: 0 };
    for (const bytes of files) {
      const outcome = await loadGltf(bytes).catch((error) => error);
      if (outcome instanceof HelioError)
        expect(outcome.message).toMatch(/^(INVALID_FILE|UNSUPPORTED|LIMIT_EXCEEDED): model: /);
      else if (outcome instanceof Error) throw outcome;
      else checkSound(outcome);
      outcomes[outcome instanceof Error ? 'refused' : 'loaded']++;
    }
    expect(Math.min(outcomes.loaded, outcomes.refused)).toBeGreaterThan(100);
  }

  const pointersIn = (value, pointer = '') =>
    Object.entries(typeof value === 'object' ? value : {}).flatMap(([key, member]) => [
      `${pointer}/${key}`,
      ...pointersIn(member, `${pointer}/${key}`),
    ]);
  const odd = [undefined, null, true, -1, 0, 1, 0.5, 2 ** 32, 1e308, 1e-320, 'overflow', '', 'length', [], [[]], {}];

  test('with any one value replaced', () =>
    tally(pointersIn(sampleFile().document()).flatMap((pointer) => odd.map((value) => withValue(pointer, value)))));

  test('with seeded random bytes changed', () => {
    let state = 20260101;
    const below = (limit) => {
      state = (state * 48271) % 2147483647;
      return state % limit;
    };
    const file = sampleFile();
    const damaged = (bytes) => {
      for (let left = 1 + below(3); left > 0; left--)
        bytes[below(bytes.length)] = below(2) ? below(256) : 48 + below(10);
      return bytes;
    };
    const wholeFiles = Array.from({ length: 4000 }, () => damaged(file.glb()));
    const buffers = Array.from({ length: 1000 }, () => glbBytes(file.document(null), damaged(file.binary())));
    return tally([...wholeFiles, ...buffers]);
  });
});
