// A 3D Tiles world that is made up as it is asked for: an implicit quadtree of glTF tiles, each a set of instances.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { boxGeometry } from 'helio-scene';
import { random as seededRandom } from '../worlds/random.ts';

export const LEAF_LEVEL = 7;
const LEAF_SIZE = 256;
const WORLD_SIZE = LEAF_SIZE * 2 ** LEAF_LEVEL;
/** The 16,384 leaves hold 100,007,936. */
export const LEAF_OBJECTS = 6104;
/** A parent shows fewer and larger things in place of its children's. */
export const PARENT_OBJECTS = 1000;
const HEIGHT = 64;
/** At 1080 pixels and 60°, the finest tiles in view reach to about 1.4 km. */
const ERROR_PER_SIZE = 0.047;

const text = (json: object): Buffer => Buffer.from(JSON.stringify(json));

const TILESET = text({
  asset: { version: '1.1' },
  geometricError: WORLD_SIZE,
  root: {
    boundingVolume: { box: [0, 0, HEIGHT / 2, WORLD_SIZE / 2, 0, 0, 0, WORLD_SIZE / 2, 0, 0, 0, HEIGHT / 2] },
    geometricError: WORLD_SIZE * ERROR_PER_SIZE,
    refine: 'REPLACE',
    content: { uri: '{level}-{x}-{y}.glb' },
    implicitTiling: {
      subdivisionScheme: 'QUADTREE',
      subtreeLevels: 4,
      availableLevels: LEAF_LEVEL + 1,
      subtrees: { uri: '{level}-{x}-{y}.json' },
    },
  },
});

const all = { constant: 1 };
const SUBTREE = text({ tileAvailability: all, contentAvailability: [all], childSubtreeAvailability: all });

function tileBytes(level: number, x: number, y: number): Buffer {
  const size = WORLD_SIZE / 2 ** level;
  const count = level === LEAF_LEVEL ? LEAF_OBJECTS : PARENT_OBJECTS;
  const random = seededRandom((level << 16) | (x << 8) | y);
  const [places, turns, scales] = [3, 4, 3].map((width) => new Float32Array(count * width));
  for (let i = 0; i < count; i++) {
    const [angle, height] = [random() * Math.PI, Math.min(HEIGHT, (size / 64) * (0.5 + random()))];
    places.set([random() * size, height / 2, -random() * size], i * 3);
    turns.set([0, Math.sin(angle), 0, Math.cos(angle)], i * 4);
    scales.set([size / 200, height, size / 200], i * 3);
  }
  const box = boxGeometry();
  const arrays = [Float32Array.from(box.positions), Uint32Array.from(box.indices ?? []), places, turns, scales];
  const widths = [3, 1, 3, 4, 3];
  const binary = Buffer.concat(arrays.map(({ buffer }) => new Uint8Array(buffer)));
  const json = JSON.stringify({
    asset: { version: '2.0' },
    extensionsUsed: ['EXT_mesh_gpu_instancing'],
    buffers: [{ byteLength: binary.length }],
    bufferViews: arrays.map(({ byteLength }, i) => ({
      buffer: 0,
      byteOffset: arrays.slice(0, i).reduce((sum, array) => sum + array.byteLength, 0),
      byteLength,
    })),
    accessors: arrays.map(({ length }, i) => ({
      bufferView: i,
      componentType: widths[i] === 1 ? 5125 : 5126,
      count: length / widths[i],
      type: widths[i] === 1 ? 'SCALAR' : `VEC${widths[i]}`,
    })),
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    nodes: [
      {
        mesh: 0,
        translation: [x * size - WORLD_SIZE / 2, 0, WORLD_SIZE / 2 - y * size],
        extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 2, ROTATION: 3, SCALE: 4 } } },
      },
    ],
    scenes: [{ nodes: [0] }],
  });
  const padded = Buffer.from(json.padEnd(Math.ceil(json.length / 4) * 4));
  const words = (...numbers: number[]) => Buffer.from(Uint32Array.from(numbers).buffer);
  const header = words(0x46546c67, 2, 28 + padded.length + binary.length, padded.length, 0x4e4f534a);
  return Buffer.concat([header, padded, words(binary.length, 0x004e4942), binary]);
}

/** Serves the world on loopback, and returns the tileset's URL. */
export async function serveWorld(): Promise<string> {
  const server = createServer(({ url = '' }, response) => {
    const [level, x, y] = Array.from(url.matchAll(/\d+/g), Number);
    response.end(url.endsWith('.glb') ? tileBytes(level, x, y) : level === undefined ? TILESET : SUBTREE);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/tileset.json`;
}
