import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decode } from '../../src/tiles/content/decode.ts';
import { regionVolume } from '../../src/tiles/tileset/earth.ts';
import { folderOf } from '../support/cli-folder.ts';
import { fakePng, GltfBuilder, jsonBytes } from '../support/gltf-builder.ts';
import { groundGlb, legacyBytes, tilesetBytes, words } from '../support/tile-files.ts';
import { drawnVertices, serve, world } from '../support/tiles.ts';

const EQUATOR = 6378137;
const sphere = { boundingVolume: { sphere: [0, 0, 0, 1e8] }, geometricError: 0 };
const moved = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
const near = (points, digits = 3) => points.map((point) => point.map((value) => expect.closeTo(value, digits)));

/** One point, at (1, 2, 3) in glTF's axes and so at (1, −3, 2) in a tile's. */
function pointFile() {
  const file = new GltfBuilder();
  return file.show({ attributes: { POSITION: file.positions([1, 2, 3]) }, mode: 0 });
}

async function load(files, options = {}) {
  const all = world({ retryDelayMs: 1e6 });
  const layer = await all.streamer.addTileset(join(folderOf(files), options.path ?? 'tileset.json'), options);
  await all.streamer.settle(all.view);
  /** In the tileset's axes. */
  const points = () => drawnVertices(all.scene, layer).map(([x, y, z]) => [x, -z, y]);
  return { ...all, layer, points, errors: all.failures.map(({ error }) => error.message) };
}

const loadOne = (bytes, others = {}) =>
  load({ 'tileset.json': tilesetBytes({ ...sphere, content: { uri: 'a' } }), a: bytes, ...others });

test('transforms multiply down through external tilesets, whose URIs are their own', async () => {
  const turned = [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 100, 0, 0, 1];
  const { points, errors } = await load({
    'tileset.json': tilesetBytes({ ...sphere, transform: turned, content: { uri: 'a%20b/inner' } }),
    'a b/inner': tilesetBytes({ ...sphere, transform: moved(0, 10, 0), content: { url: '../p.gltf' } }),
    'p.gltf': pointFile().gltf(),
  });
  expect([points(), errors]).toEqual([near([[100 - 14, 2, 4]]), []]);
});

test('b3dm and CESIUM_RTC centres are exact at the radius of the Earth, inside nested composites', async () => {
  const centred = pointFile();
  centred.json.extensions = { CESIUM_RTC: { center: [0, EQUATOR + 0.001, 0] } };
  centred.json.extensionsUsed = centred.json.extensionsRequired = ['CESIUM_RTC'];
  const composite = (...tiles) =>
    Buffer.concat([Buffer.from('cmpt'), words(1, 16 + Buffer.concat(tiles).length, tiles.length), ...tiles]);
  const { points, errors } = await loadOne(
    composite(
      legacyBytes('b3dm', { BATCH_LENGTH: 0, RTC_CENTER: [EQUATOR + 0.001, 0, 0] }, pointFile().glb()),
      composite(legacyBytes('b3dm', {}, centred.glb())),
    ),
  );
  const expected = [
    [EQUATOR + 1.001, -3, 2],
    [1, EQUATOR - 2.999, 2],
  ];
  expect([points(), errors]).toEqual([near(expected, 6), []]);
});

test.each([
  ['scales', { SCALE: Float32Array.of(2), SCALE_NON_UNIFORM: Float32Array.of(1, 2, 3) }, [12, -12, 12]],
  ['axes', { NORMAL_RIGHT: Float32Array.of(0, 1, 0), NORMAL_UP: Float32Array.of(0, 0, 1) }, [12, 1, -3]],
  [
    'packed axes',
    { NORMAL_RIGHT_OCT32P: Uint16Array.of(32768, 65535), NORMAL_UP_OCT32P: Uint16Array.of(65535, 65535) },
    [8, 1, 3],
  ],
  ['east, north and up', { EAST_NORTH_UP: true, RTC_CENTER: [EQUATOR, 0, 0] }, [EQUATOR + 12, 1, -3]],
])('i3dm places an instance by its %s', async (_, table, expected) => {
  const tile = legacyBytes('i3dm', { INSTANCES_LENGTH: 1, POSITION: Float32Array.of(10, 0, 0), ...table }, 'm.glb  ');
  expect((await loadOne(tile, { 'm.glb': pointFile().glb() })).points()).toEqual(near([expected]));
});

test('thousands of instances enter whole', async () => {
  const POSITION = new Float32Array(6000).map((_, i) => (i % 3 ? 0 : i));
  const { points } = await loadOne(legacyBytes('i3dm', { INSTANCES_LENGTH: 2000, POSITION }, pointFile().glb()));
  expect(points()).toEqual(near(Array.from({ length: 2000 }, (_, i) => [i * 3 + 1, -3, 2])));
});

test.each([
  [{ RGB: Uint8Array.of(255, 188, 0) }, [1, 0.503, 0, 1]],
  [{ RGBA: Uint8Array.of(0, 255, 0, 51) }, [0, 1, 0, 0.2]],
  [{ RGB565: Uint16Array.of(0xf81f) }, [1, 0, 1, 1]],
  [{ CONSTANT_RGBA: [0, 0, 188, 255] }, [0, 0, 0.503, 1]],
])('pnts has quantised places, packed normals and linear colours: %o', async (colors, expected) => {
  const { scene, points } = await loadOne(
    legacyBytes('pnts', {
      POINTS_LENGTH: Uint32Array.of(1),
      NORMAL_OCT16P: Uint8Array.of(0, 0),
      ...colors,
      POSITION_QUANTIZED: Uint16Array.of(65535, 0, 13107),
      QUANTIZED_VOLUME_OFFSET: [1, 2, 3],
      QUANTIZED_VOLUME_SCALE: [10, 10, 10],
    }),
  );
  const geometry = scene.geometries.get(scene.geometries.handles().at(-1));
  const material = scene.materials.get(scene.materials.handles()[0]);
  const color = [...(geometry.colors ?? material.baseColor)];
  expect([points()[0], [...geometry.normals], color]).toEqual(near([[11, 2, 5], [0, 0, -1], expected]));
  expect(material.alphaMode).toBe(expected[3] < 1 ? 'blend' : 'opaque');
});

test('every prefix of a tile or a subtree is refused', async () => {
  const job = { name: 'a', base: null, access: {}, up: null };
  const table = { POINTS_LENGTH: 1, INSTANCES_LENGTH: 1, POSITION: Float32Array.of(1, 2, 3) };
  const text = jsonBytes({ tileAvailability: { constant: 1 }, childSubtreeAvailability: { constant: 0 } });
  for (const [file, subtree] of [
    [legacyBytes('pnts', table)],
    [legacyBytes('i3dm', table, pointFile().glb())],
    [Buffer.concat([Buffer.from('subt'), words(1, text.length, 0, 0, 0), text]), { branching: 4, levels: 1 }],
  ]) {
    const read = (length) => decode({ ...job, subtree, file: file.subarray(0, length) }, new AbortController().signal);
    expect((await read(file.length)).kind).toBe(subtree ? 'subtree' : 'content');
    for (let length = 0; length < file.length; length++) await expect(read(length)).rejects.toThrow(/^INVALID_FILE/);
  }
});

test('an implicit region divides by longitude and latitude, with JSON subtrees and outer buffers', async () => {
  const implicitTiling = { subdivisionScheme: 'QUADTREE', subtreeLevels: 2, availableLevels: 2 };
  const root = {
    boundingVolume: { region: [0, 0, 0.02, 0.02, 0, 9] },
    geometricError: 1e9,
    refine: 'REPLACE',
    content: { uri: '{level}/{x}/{y}.glb' },
    implicitTiling: { ...implicitTiling, subtrees: { uri: '{level}.{x}.{y}.json' } },
  };
  const { streamer, layer, shown } = await load({
    'tileset.json': tilesetBytes(root),
    '0.0.0.json': jsonBytes({
      buffers: [{ uri: 'bits', byteLength: 1 }],
      bufferViews: [{ buffer: 0, byteLength: 1 }],
      tileAvailability: { constant: 1 },
      contentAvailability: [{ bitstream: 0 }],
      childSubtreeAvailability: { constant: 0 },
    }),
    bits: Uint8Array.of(0b01100),
    '1/1/0.glb': pointFile().glb(),
    '1/0/1.glb': pointFile().glb(),
  });
  expect(shown(layer)).toEqual(['1/0/1.glb', '1/1/0.glb']);
  const [x, y, z] = onEarth(0.015, 0.005, 5);
  expect(streamer.explain([x, z, -y]).map(({ cell }) => cell)).toEqual(['1/1/0.glb']);
});

/** By the reduced latitude, which the code under test does not use. */
function onEarth(longitude, latitude, height) {
  const polar = 6356752.314245;
  const reduced = Math.atan2(polar * Math.sin(latitude), EQUATOR * Math.cos(latitude));
  const across = EQUATOR * Math.cos(reduced) + height * Math.cos(latitude);
  const z = polar * Math.sin(reduced) + height * Math.sin(latitude);
  return [across * Math.cos(longitude), across * Math.sin(longitude), z];
}

test.each([
  [[-1.3197, 0.6988, -1.3196, 0.6989, 0, 88], 500],
  [[3, -0.3, -2.9, 0.1, -400, 9000], 2e6],
  [[-Math.PI, 1.2, Math.PI, Math.PI / 2, 0, 0], 4e6],
  [[-Math.PI, -Math.PI / 2, Math.PI, Math.PI / 2, 0, 9000], 1.2e7],
])('the box of the region %j holds all of it, and little more', (region, mostRadius) => {
  const [west, south, east, north, low, high] = region;
  const volume = regionVolume(region);
  const width = east > west ? east - west : east - west + 2 * Math.PI;
  for (let i = 0; i < 2000; i++) {
    const [u, v] = [(i % 37) / 36, (i % 41) / 40];
    const point = onEarth(west + u * width, south + v * (north - south), i % 2 ? low : high);
    expect(volume.distanceTo(point)).toBeLessThan(1e-4);
  }
  const { min, max } = volume.boundsUnder([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]);
  for (const axis of [0, 1, 2]) expect((max[axis] - min[axis]) / 2).toBeLessThan(mostRadius);
});

test('upright stands a tileset at the origin, with east along +X and north along −Z', async () => {
  const [a, b, c] = [onEarth(1, 0.7, 30), onEarth(1 + 1e-6, 0.7, 30), onEarth(1, 0.7 + 1e-6, 30)];
  const POSITION = Float32Array.from([a, b, c].flatMap((point) => point.map((value, axis) => value - a[axis])));
  const root = { boundingVolume: { sphere: [...a, 50] }, geometricError: 0, content: { uri: 'a' } };
  const files = {
    'tileset.json': tilesetBytes(root),
    a: legacyBytes('pnts', { POINTS_LENGTH: 3, RTC_CENTER: a, POSITION }),
  };
  const { scene, layer } = await load(files, { upright: true });
  expect(drawnVertices(scene, layer)).toEqual(
    near(
      [
        [0, 30, 0],
        [4.885, 30, 0],
        [0, 30, -6.362],
      ],
      2,
    ),
  );
});

test('a tile with a request volume is drawn only while a camera is inside', async () => {
  const child = { ...sphere, viewerRequestVolume: { sphere: [0, 0, 50, 5] }, content: { uri: 'a' } };
  const root = { ...sphere, geometricError: 9, refine: 'ADD', children: [child] };
  const { streamer, view } = await load({ 'tileset.json': tilesetBytes(root), a: groundGlb(0, 0, 1) });
  expect(streamer.stats.cellsShown).toBe(0);
  view.setCamera({ position: [0, 52, 0] });
  expect((await streamer.settle(view)).cellsShown).toBe(1);
});

test("files stay in the tileset's folder unless they are allowed out", async () => {
  const textured = pointFile();
  const index = textured.add('textures', { source: textured.add('images', { uri: '../wood.png' }) });
  textured.json.meshes[0].primitives[0].material = textured.add('materials', { emissiveTexture: { index } });
  const elsewhere = await serve({ 'p.glb': pointFile().glb() });
  const children = ['tiles/p.glb', '../p.glb', `${elsewhere.url}p.glb`].map((uri) => ({ ...sphere, content: { uri } }));
  const files = {
    'in/tileset.json': tilesetBytes({ ...sphere, geometricError: 9, refine: 'ADD', children }),
    'in/tiles/p.glb': textured.glb(),
    'in/wood.png': fakePng(),
    'p.glb': pointFile().glb(),
  };
  const confined = await load(files, { path: 'in/tileset.json' });
  expect(confined.errors.sort()).toEqual(
    [/allowOutsideFolder/, /allowNetwork/].map((pattern) => expect.stringMatching(pattern)),
  );
  expect([confined.scene.textures.count, elsewhere.requests]).toEqual([1, []]);
  const open = await load(files, { path: 'in/tileset.json', allowOutsideFolder: true, allowNetwork: true });
  expect([open.streamer.stats.cellsShown, open.errors]).toEqual([3, []]);
});

test("the tileset's query goes with each request to its server", async () => {
  const site = await serve({ t: tilesetBytes({ ...sphere, content: { uri: 'a' } }), a: pointFile().glb() });
  const { streamer, view } = world();
  await streamer.addTileset(`${site.url}t?key=1`);
  await streamer.settle(view);
  expect(site.requests).toEqual(['t?key=1', 'a?key=1']);
});

test('a bad tileset is refused with the place of the fault', async () => {
  const refusal = (bytes) => expect(load({ 'tileset.json': bytes })).rejects;
  await refusal(jsonBytes({ asset: { version: '2.0' } })).toThrow(/not a tileset/);
  await refusal(tilesetBytes(sphere, { extensionsRequired: ['X_y'] })).toThrow(/UNSUPPORTED.*X_y/);
  await refusal(tilesetBytes({ ...sphere, boundingVolume: { box: [1] } })).toThrow('/root/boundingVolume/box');
  const looped = await loadOne(tilesetBytes({ ...sphere, content: { uri: 'tileset.json' } }));
  expect(looped.errors).toEqual([expect.stringMatching(/refers to itself/)]);
  const root = { ...sphere, geometricError: 9, content: { uri: 'a' }, children: [{ ...sphere, refine: 'MIX' }] };
  const spoilt = await load({ 'tileset.json': tilesetBytes(root), a: pointFile().glb() });
  expect([spoilt.streamer.stats.cellsShown, spoilt.errors]).toEqual([
    1,
    [expect.stringContaining('/root/children/0/refine')],
  ]);
});

test('resolve supplies a tileset that has no URL, by decoded paths, and no worker starts', async () => {
  const boundingVolume = { sphere: [0, 0, 0, 9] };
  const files = {
    '100% #1/tileset.json': tilesetBytes({ boundingVolume, geometricError: 0, content: { uri: 'deep/more.json?v=2' } }),
    '100% #1/deep/more.json': tilesetBytes({ boundingVolume, geometricError: 0, content: { uri: '../a%20b.glb' } }),
    '100% #1/a b.glb': groundGlb(0, 0, 1),
  };
  const { streamer, view, shown } = world({ workers: 2 });
  const resolve = (path) => files[path];
  const layer = await streamer.addTileset('100% #1/tileset.json', { resolve });
  expect(await streamer.settle(view)).toMatchObject({ cellsFailed: 0, workerCount: 0 });
  expect(shown(layer)).toContain('../a%20b.glb');
  await expect(streamer.addTileset('other.json', { resolve })).rejects.toThrow('"other.json" was not found');
});
