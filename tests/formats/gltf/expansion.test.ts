// Small files that claim much, or that multiply one large thing by many users of it.

import { Scene } from 'helio-scene';
import { loadGltf } from 'helio-scene/gltf';
import { describe, expect, test } from 'vitest';
import { GltfBuilder, glbBytes, ktx2Bytes, splitGlb } from '../../support/gltf-builder.ts';
import { dracoFile } from '../../support/gltf-compressed.ts';
import { refusal } from '../../support/gltf-refusal.ts';
import { times } from '../../support/times.ts';

const zeros = (file, count, type = 'VEC3') => file.add('accessors', { componentType: 5126, count, type });
const instanced = (attributes) => ({ EXT_mesh_gpu_instancing: { attributes } });
const pointTo = (pointer) => ({
  sampler: 0,
  target: { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } },
});

function built(build) {
  const file = new GltfBuilder();
  build(file, { POSITION: file.positions() });
  return file;
}

function textured(...images) {
  return built((file, attributes) => {
    for (const image of images) {
      const index = file.add('textures', { source: file.add('images', { bufferView: file.view(image) }) });
      file.show({ attributes, material: file.add('materials', { emissiveTexture: { index } }) });
    }
  }).glb();
}

function pngHeader(width, height) {
  const header = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR........', 'latin1');
  header.writeUInt32BE(width, 16);
  header.writeUInt32BE(height, 20);
  return header;
}

describe('LIMIT_EXCEEDED, for', () => {
  test.each(
    Object.entries({
      'instances that have no bytes': (file) =>
        file.node({ mesh: file.mesh(), extensions: instanced({ _ID: zeros(file, 4e6, 'SCALAR') }) }),
      'many nodes that share their instances': (file) => {
        const node = {
          mesh: file.mesh(),
          extensions: instanced({ TRANSLATION: file.positions(new Float32Array(6000)) }),
        };
        times(2000, () => file.node(node));
      },
      'many instances of many primitives': (file, attributes) => {
        const mesh = file.mesh(...times(1000, () => ({ attributes })));
        file.node({ mesh, extensions: instanced({ TRANSLATION: zeros(file, 30_000) }) });
      },
      'a level of detail with many nodes of many primitives': (file, attributes) => {
        const mesh = file.mesh(...times(2000, () => ({ attributes })));
        const level = file.node({ children: times(2000, () => file.node({ mesh })) });
        file.add('scenes', { nodes: [file.node({ mesh, extensions: { MSFT_lod: { ids: [level] } } })] });
      },
      'many skins for one large mesh': (file) => {
        const influences = zeros(file, 150_000, 'VEC4');
        const mesh = file.mesh({
          attributes: { POSITION: zeros(file, 150_000), JOINTS_0: influences, WEIGHTS_0: influences },
        });
        times(1000, () => file.node({ mesh, skin: file.add('skins', { joints: [0] }) }));
      },
      'morph targets times vertices': (file) => {
        const POSITION = zeros(file, 30_000);
        file.show({ attributes: { POSITION }, targets: times(4000, () => ({ POSITION })) });
      },
      'one long curve on many nodes': (file) => {
        const camera = file.add('cameras', { type: 'perspective', perspective: { yfov: 1, znear: 1 } });
        times(1000, () => file.node({ camera }));
        const input = zeros(file, 1e5, 'SCALAR');
        file.add('animations', {
          samplers: [{ input, output: input }],
          channels: [pointTo('/cameras/0/perspective/yfov')],
        });
      },
    }),
  )('%s', async (_, build) => {
    expect(await refusal(loadGltf(built(build).glb()))).toMatch(
      /^LIMIT_EXCEEDED: .* the limit for a file of \d+ bytes/,
    );
  });

  test('a Draco stream that claims 30 million triangles', async () => {
    const { json, binary } = splitGlb(await dracoFile());
    // After the header of an Edgebreaker mesh, as varints: vertices, faces, attributes, symbols and splits.
    const many = [0x80, 0x87, 0xa7, 0x0e];
    binary.set([...many, ...many, 0, ...many, 0, 0], 12);
    expect(await refusal(loadGltf(glbBytes(json, binary)))).toMatch(/^LIMIT_EXCEEDED: .*KHR_draco_mesh_compression/);
  });

  test('images that together claim too many pixels', async () => {
    expect((await loadGltf(textured(...times(2, () => pngHeader(16384, 16384))))).warnings).toEqual([]);
    const message = await refusal(loadGltf(textured(...times(3, () => pngHeader(16384, 16384)))));
    expect(message).toMatch(/^LIMIT_EXCEEDED: model: \/images\/2: decodes to more than \d+ pixels/);
  });
});

test('instances are not believed before their buffer has come', async () => {
  const file = built((file) => file.node({ mesh: file.mesh(), extensions: instanced({ TRANSLATION: 0 }) }));
  const json = file.document('a.bin');
  json.accessors[0].count = 4e6;
  json.buffers[0].byteLength = json.bufferViews[0].byteLength = 48e6;
  const message = await refusal(loadGltf(glbBytes(json), { resolve: () => file.binary() }));
  expect(message).toContain('"a.bin" has only 72 bytes');
});

test.each([
  [pngHeader(16385, 16384), 'has 268451840 pixels, over the limit of 268435456'],
  [Buffer.concat([ktx2Bytes(4, 4, 1, () => [0, 0, 0, 0])]).fill(0x7f, 96, 100), 'larger than its image'],
  [ktx2Bytes(4, 4, 1, () => [0, 0, 0, 0]).fill(0x20, 21, 22), 'truncated'],
  [ktx2Bytes(8, 8, 1, () => [0, 0, 0, 0]).subarray(0, -1), 'truncated'],
])('an image that claims too much is not decoded: %#', async (image, cause) => {
  const { warnings, content } = await loadGltf(textured(image));
  expect([warnings, content.textures[0].image.width]).toEqual([[expect.stringContaining(cause)], 1]);
});

describe('the size of a sibling file counts towards the limit', () => {
  const load = (file) => loadGltf(file.gltf('a.bin'), { resolve: () => file.binary() });

  test('for 800,000 instances', async () => {
    const file = built((file) => {
      file.node({
        mesh: file.mesh(),
        extensions: instanced({ TRANSLATION: file.accessor(new Int8Array(24e5), 'VEC3') }),
      });
    });
    expect((await load(file)).content.nodes.count).toBe(800_001);
  });

  test('for 2 million keys', async () => {
    const file = built((file) => {
      const samplers = [{ input: file.accessor(new Float32Array(2e6), 'SCALAR'), output: zeros(file, 2e6, 'VEC4') }];
      file.add('animations', { samplers, channels: [{ sampler: 0, target: { node: file.node(), path: 'rotation' } }] });
    });
    expect((await load(file)).content.clips[0].tracks[0].times).toHaveLength(2e6);
  });
});

// Work for each pair of a user and an item would outlast the test's time, or fill the memory.
describe('what many share is read once:', () => {
  const MANY = 10_000;

  test("an image's extras", async () => {
    const file = built((file, attributes) => {
      file.add('images', { bufferView: file.view(pngHeader(1, 1)), extras: { list: times(MANY, (i) => ({ i })) } });
      const materialOf = () =>
        file.add('materials', { emissiveTexture: { index: file.add('textures', { source: 0 }) } });
      file.show(...times(500, () => ({ attributes, material: materialOf() })));
    });
    const scene = new Scene();
    scene.instantiate(await loadGltf(file.glb()));
    const kept = new Set(scene.textures.handles().map((each) => scene.textures.get(each).metadata));
    expect([...kept].map(({ list }) => list.length)).toEqual([MANY]);
  });

  test("a material's levels, and a mesh's names for its morph targets", async () => {
    const file = built((file, attributes) => {
      const material = file.add('materials', { extensions: { MSFT_lod: { ids: times(1e6, () => 0) } } });
      file.show(...times(MANY, () => ({ attributes, material, targets: [{}] })));
      file.json.meshes[0].extras = { targetNames: ['n'.repeat(4e6)] };
    });
    const { meshes, geometries } = (await loadGltf(file.glb())).content;
    expect([meshes[0].lods.length, geometries.length]).toEqual([15, 1]);
  });

  test('the nodes that a channel would move', async () => {
    const file = built((file) => {
      const mesh = file.mesh();
      times(4 * MANY, () => file.node({ mesh }));
      file.add('animations', { samplers: [{}], channels: times(MANY, () => pointTo('/meshes/0/weights')) });
    });
    expect((await loadGltf(file.glb())).warnings).toEqual([expect.stringContaining('9999 more like it')]);
  });
});
