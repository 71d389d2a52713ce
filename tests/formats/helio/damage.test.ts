import { crc32 as zlibCrc32 } from 'node:zlib';
import { HelioError, Scene } from 'helio-scene';
import { defineComponent, tagsOf } from 'helio-scene/components';
import { prefabsOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { describe, expect, test } from 'vitest';
import { crc32, viewOf } from '../../../src/formats/crc32.ts';
import { sampleAsset } from '../../support/document-edits.ts';
import { Random } from '../../support/model-math.ts';
import { validateEdited, validateUpdated } from '../../support/model-validators.ts';
import {
  ENCODINGS,
  editedScene,
  joinBinary,
  joinLines,
  linesOf,
  refusalOf,
  splitBinary,
} from '../../support/saved-files.ts';

const asset = await sampleAsset();

function smallScene() {
  const scene = new Scene();
  const geometry = scene.geometries.create({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] });
  const car = scene.createNode({ name: '車', position: [0.1, 2, 3] });
  tagsOf(scene).add(car, 'car');
  const wheel = scene.createNode({ parent: car, mesh: scene.meshes.create({ primitives: [{ geometry }] }) });
  defineComponent(scene, 'steers', { wheel: 'node' }).set(car, { wheel });
  scene.instantiate(prefabsOf(scene).create({ from: wheel }));
  return scene;
}

async function codesOf(files) {
  const codes = new Set();
  for (const file of files) codes.add((await refusalOf(file)).code);
  return [...codes];
}

function* withByteChanged(bytes, places, changes) {
  const damaged = bytes.slice();
  for (const at of places) {
    for (const byte of changes(bytes[at])) {
      damaged[at] = byte;
      if (byte !== bytes[at]) yield damaged;
    }
    damaged[at] = bytes[at];
  }
}

describe.each(ENCODINGS)('INVALID_FILE, in the %s encoding, for', async (encoding) => {
  const bytes = await saveScene(smallScene(), { encoding });

  test('every prefix', async () => {
    expect(await codesOf(Array.from(bytes, (_, size) => bytes.subarray(0, size)))).toEqual(['INVALID_FILE']);
  });

  test('every byte with a bit flipped, or turned into a space or a line break', async () => {
    const changes = (byte) => [byte ^ 1, byte ^ 128, 0x0a, 0x20];
    expect(await codesOf(withByteChanged(bytes, bytes.keys(), changes))).toEqual(['INVALID_FILE']);
  });

  test('every other value of each byte of the signature and of the last checksum', async () => {
    const file = await saveScene(new Scene(), { encoding });
    const places = [...file.keys()].filter((at) => at < 12 || at >= file.length - 20);
    expect(await codesOf(withByteChanged(file, places, () => new Uint8Array(256).keys()))).toEqual(['INVALID_FILE']);
  });

  test('damage throughout a larger file, a zeroed block, and bytes after the end', async () => {
    const file = await saveScene(editedScene(5, asset, 150).scene, { encoding });
    const places = [...file.keys()].filter((at) => at % 97 === 0);
    expect(await codesOf(withByteChanged(file, places, (byte) => [byte ^ 4]))).toEqual(['INVALID_FILE']);
    const others = [file.slice().fill(0, 4096, 8192), Buffer.concat([file, file]), Buffer.concat([file, Buffer.of(0)])];
    expect(await codesOf(others)).toEqual(['INVALID_FILE']);
  });
});

test("the checksum is zlib's, at any length and offset", () => {
  const random = new Random(1);
  const bytes = Uint8Array.from({ length: 6000 }, () => random.below(256)).subarray(3);
  for (const end of [5, 6, 12, 13, 14, 100, 4000, 5997]) {
    expect(crc32(viewOf(bytes), 5, end)).toBe(zlibCrc32(bytes.subarray(5, end)));
  }
});

describe('a file with right checksums and wrong content', () => {
  const ODD = [
    null,
    true,
    -1,
    0,
    1,
    0.5,
    2 ** 31,
    4e9,
    '',
    'x',
    [],
    [1],
    {},
    { length: 4e9 },
    { $node: 0 },
    { $u8: [0, 8] },
  ];

  function spoil(json, random) {
    const places = [];
    for (const holders = [json]; holders.length > 0; ) {
      const holder = holders.pop();
      for (const key of Object.keys(holder)) {
        places.push([holder, key]);
        if (typeof holder[key] === 'object' && holder[key] !== null) holders.push(holder[key]);
      }
    }
    const [[holder, key], [otherHolder, otherKey]] = [0, 1].map(() => places[random.below(places.length)]);
    const choice = random.below(ODD.length + 6);
    if (choice < ODD.length + 3)
      holder[key] = choice < ODD.length ? ODD[choice] : structuredClone(otherHolder[otherKey]);
    else delete holder[key];
    return json;
  }

  const SPOILERS = {
    text: (bytes, random) => joinLines(spoil(linesOf(bytes), random)),
    binary(bytes, random) {
      const parts = splitBinary(bytes);
      if (random.chance(0.7)) spoil(parts.json, random);
      else parts.arrays[random.below(Math.min(parts.arrays.length, 400)) ^ (random.below(2) * 7)] = random.below(256);
      return joinBinary(parts);
    },
  };

  test.each(ENCODINGS)('is refused, or gives a sound scene that saves and loads again: %s', async (encoding) => {
    const random = new Random(7);
    const outcomes = new Set();
    for (let seed = 1; seed <= Number(process.env.HELIO_SEEDS ?? 4); seed++) {
      const bytes = await saveScene(editedScene(seed, asset, 60).scene, { encoding });
      for (let round = 0; round < 60; round++) {
        const scene = await loadScene(SPOILERS[encoding](bytes, random)).catch((error) => error);
        outcomes.add(scene instanceof Scene ? 'loaded' : scene.code);
        if (scene instanceof HelioError) continue;
        validateEdited(scene);
        scene.raycast({ origin: [0, 0, 9], direction: [0, 0, -1] });
        validateUpdated(scene);
        for (const prefab of prefabsOf(scene).handles()) {
          for (const root of prefabsOf(scene).getState(prefab) === 'ready' ? prefabsOf(scene).instances(prefab) : []) {
            prefabsOf(scene).getOverrides(root);
          }
        }
        expect((await loadScene(await saveScene(scene, { encoding }))).nodeCount).toBe(scene.nodeCount);
      }
    }
    outcomes.delete('UNSUPPORTED');
    expect([...outcomes].sort()).toEqual(['INVALID_FILE', 'loaded']);
  });

  const table = (changes) => ({
    parent: [-1, 0],
    stems: ['a', 'b'],
    stem: [0, 1],
    serial: [0, 0],
    positions: [0, 0, 0, 1, 2, 3],
    quaternions: [0, 0, 0, 1, 0, 0, 0, 1],
    scales: [1, 1, 1, 1, 1, 1],
    renderer: [-1, -1],
    renderers: [],
    components: [],
    ...changes,
  });
  const fileWith = (changes, arrays?) =>
    joinBinary({ json: { declarations: [], resources: [], nodes: table(changes) }, arrays });
  const STEM = 'abcdefghijklmn';

  test('another writer may put a child before its parent', async () => {
    const scene = await loadScene(fileWith({ parent: [1, -1], names: ['child', 'top'], switches: [0, 1] }));
    expect([scene.getId(scene.find('top/child')), scene.isVisible(scene.findById('a'))]).toEqual(['a', false]);
    expect(scene.getWorldPosition(scene.findById('a'))).toEqual([1, 2, 3]);
  });

  test.each([
    [{ parent: [1, 0] }, 'is its own ancestor'],
    [{ parent: [-1, 1] }, 'node "b" is its own ancestor'],
    [{ parent: [-1, 2] }, 'parent[1]'],
    [{ parent: [-1, 0.5] }, 'parent[1]'],
    [{ parent: { length: 4e9 } }, 'parent must be a list'],
    [{ stem: [0, 0] }, 'the id "a" is on two nodes'],
    [{ stems: [STEM], stem: [0, 0], serial: [7, 7] }, `"${STEM}-7" is on two nodes`],
    [{ stems: [STEM, `${STEM}-7`], serial: [7, 0] }, 'wrong stem and serial'],
    [{ stems: ['a', 'a'] }, 'listed twice'],
    [{ positions: [0, 0, 0] }, 'positions must be a list of 6'],
    [{ scales: [1, 1, 1, 1, 1, { $number: 'NaN' }] }, 'scales[5]'],
    [{ quaternions: [0, 0, 0, 1, 0, 0, 0, 0] }, 'node "b": quaternion'],
    [{ sheared: [0], shears: [1, 0, 0, 1, 1e200] }, 'shears[4] must be from −1 to 1'],
    [{ renderers: [{ mesh: { toString: 0 } }] }, 'mesh'],
    [{ renderer: [0, -1] }, 'renderer[0]'],
    [{ positions: { $f64: [0, 4e9] } }, "an array's size"],
    [{ positions: { $f64: [0, 48] }, scales: { $f64: [0, 48] } }, 'arrays overlap'],
    [{ components: [{ kind: 'helio.tags', nodes: [0, 0], values: [{}, {}] }] }, 'ascending'],
    [{ components: [{ kind: 'helio.x', nodes: [0], values: [{ to: { $node: 2 } }] }] }, 'there are only 2'],
  ])('%j is refused', async (changes, message) => {
    const error = await refusalOf(fileWith(changes, Buffer.alloc(48)));
    expect(error).toMatchObject({ code: 'INVALID_FILE', message: expect.stringContaining(message) });
  });
});
