// Small tiles that claim much, and numbers whose products overflow.

import { expect, test } from 'vitest';
import { GltfBuilder, jsonBytes } from '../support/gltf-builder.ts';
import { compositeBytes, groundGlb, legacyBytes, tilesetBytes } from '../support/tile-files.ts';
import { world } from '../support/tiles.ts';
import { times } from '../support/times.ts';

const box = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];
const scaling = (by) => [by, 0, 0, 0, 0, by, 0, 0, 0, 0, by, 0, 0, 0, 0, 1];
const tile = (more) => ({ boundingVolume: { box }, geometricError: 9, content: { uri: 'a' }, ...more });
const tiling = (more) => ({
  implicitTiling: {
    subdivisionScheme: 'OCTREE',
    subtreeLevels: 1,
    availableLevels: 1,
    subtrees: { uri: 's' },
    ...more,
  },
});

/** The first error, of the tileset or of a tile. */
async function faultOf(root, files = {}) {
  const errors = [];
  const { streamer, view } = world({ onError: (error) => errors.push(error) });
  const resolve = (path) => (path === 'tileset.json' ? tilesetBytes(root) : files[path]);
  await streamer.addTileset('tileset.json', { resolve }).then(
    () => streamer.settle(view),
    (error) => errors.push(error),
  );
  return errors[0]?.message ?? 'none';
}

function modelOf(build) {
  const file = new GltfBuilder();
  build(file);
  return file;
}

const instances = (count, model) =>
  legacyBytes('i3dm', { INSTANCES_LENGTH: count, POSITION: new Float32Array(count * 3) }, model);
const zeros = modelOf((file) => {
  file.show({
    mode: 0,
    attributes: { POSITION: file.add('accessors', { componentType: 5126, count: 5e5, type: 'VEC3' }) },
  });
}).glb();
const crowd = modelOf((file) => times(1000, (i) => file.node({ mesh: i > 0 ? 0 : file.mesh() }))).glb();

test.each([
  ['instances times the nodes of their model', instances(4000, crowd)],
  [
    'a composite of models that are each within the limit',
    compositeBytes(...times(50, () => legacyBytes('b3dm', {}, zeros))),
  ],
  ['a composite that names one large model many times', compositeBytes(...times(500, () => instances(0, 'large')))],
])('LIMIT_EXCEEDED for %s', async (_, a) => {
  const large = jsonBytes({ asset: { version: '2.0', copyright: 'c'.repeat(1e6) } });
  expect(await faultOf(tile(), { a, large })).toMatch(/^LIMIT_EXCEEDED: .* the limit for a file of/);
});

test('composites nest to any depth', async () => {
  const depth = 20_000;
  const inner = legacyBytes('b3dm', {}, groundGlb(0, 0, 1));
  const headers = times(depth, () => compositeBytes(inner).subarray(0, 16));
  headers.forEach((header, i) => void header.writeUInt32LE((depth - i) * 16 + inner.length, 8));
  expect(await faultOf(tile(), { a: Buffer.concat([...headers, inner]) })).toBe('none');
});

test.each([
  [tiling({ subtreeLevels: 11 }), /^LIMIT_EXCEEDED: .*subtreeLevels: may be up to 10/],
  [tiling({ availableLevels: 54 }), /^LIMIT_EXCEEDED: .*availableLevels: may be up to 53/],
  [{ content: undefined, contents: times(65, () => ({ uri: 'a' })) }, /^LIMIT_EXCEEDED: .*contents: may hold up to 64/],
  [{ boundingVolume: { sphere: [0, 0, 0, 1.7e308] } }, /^INVALID_FILE: .*boundingVolume\/sphere/],
  [
    { transform: scaling(1e30), children: [tile({ transform: scaling(1e30) })] },
    /^INVALID_FILE: .*children\/0\/transform/,
  ],
])('a tileset is refused at its pointer: %#', async (fields, message) => {
  expect(await faultOf(tile(fields), { a: groundGlb(0, 0, 1) })).toMatch(message);
});

test('numbers of a tile that overflow are blamed on the file', async () => {
  const volume = { QUANTIZED_VOLUME_OFFSET: [3e38, 0, 0], QUANTIZED_VOLUME_SCALE: [3e38, 0, 0] };
  const points = legacyBytes('pnts', { POINTS_LENGTH: 1, POSITION_QUANTIZED: Uint16Array.of(65535, 0, 0), ...volume });
  const vast = instances(1, modelOf((file) => file.node({ mesh: file.mesh(), scale: [1e300, 1, 1] })).glb());
  for (const a of [points, vast]) expect(await faultOf(tile(), { a })).toMatch(/^INVALID_FILE: a: .*32-bit float/);
});

test('an older glTF that nests too deeply to be rewritten is refused as such', async () => {
  const nested = '['.repeat(50_000) + ']'.repeat(50_000);
  const a = Buffer.from(`{"asset":{"version":"2.0"},"extensions":{"CESIUM_RTC":{}},"extras":${nested}}`);
  expect(await faultOf(tile(), { a })).toBe('LIMIT_EXCEEDED: a: the JSON nests too deeply');
});

test('an endless implicit tileset is cut off at the most cells that may be wanted', async () => {
  const { streamer, view } = world();
  const everything = jsonBytes({ tileAvailability: { constant: 1 }, childSubtreeAvailability: { constant: 1 } });
  const root = tile({
    content: undefined,
    geometricError: 1e30,
    ...tiling({ subtreeLevels: 10, availableLevels: 53 }),
  });
  await streamer.addTileset('tileset.json', { resolve: (path) => (path === 's' ? everything : tilesetBytes(root)) });
  expect((await streamer.settle(view)).overBudgetCount).toBeGreaterThan(0);
});

/** Files that each use the next one `width` times. */
async function settleRepeats(depth, width) {
  const codes = new Set();
  const { streamer, view } = world({ maxRequests: 256, retryDelayMs: 1e6, onError: ({ code }) => codes.add(code) });
  let reads = 0;
  const resolve = (path) => {
    reads++;
    const children = times(path < depth ? width : 0, () => tile({ content: { uri: `${+path + 1}` } }));
    return tilesetBytes(tile({ content: undefined, geometricError: 1e4, children }));
  };
  await streamer.addTileset('0', { resolve });
  await streamer.settle(view);
  return { reads, codes: [...codes] };
}

test('external tilesets that double at each level are refused', async () => {
  const { reads, codes } = await settleRepeats(30, 2);
  expect(codes).toEqual(['LIMIT_EXCEEDED']);
  expect(reads).toBeLessThan(4000);
});

test('blocks that repeat a house may be repeated', async () => {
  expect(await settleRepeats(2, 35)).toEqual({ reads: 1 + 35 + 35 * 35, codes: [] });
});
