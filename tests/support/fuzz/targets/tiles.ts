import assert from 'node:assert/strict';
import { Scene } from 'helio-scene';
import { createStreamer } from 'helio-scene/tiles';
import { GltfBuilder, glbBytes, jsonBytes, sampleFile } from '../../gltf-builder.ts';
import { compositeBytes, groundGlb, legacyBytes, tilesetBytes, words } from '../../tile-files.ts';
import { jsonText, mutateBytes, mutateFile, mutateJson, mutateJsonText } from '../mutate.ts';
import { checkRefusal, refusedOrUsable, useScene } from '../oracle.ts';
import { mutateGlb } from './gltf.ts';

const BOX = { box: [0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 4] };
const REGION = { region: [-1.3197, 0.6988, -1.3196, 0.6989, 0, 88] };
const tile = (uri, more = {}) => ({ boundingVolume: BOX, geometricError: 9, content: { uri }, ...more });

const subtree = (text, binary) =>
  Buffer.concat([Buffer.from('subt'), words(1, text.length, 0, binary.length, 0), text, binary]);

function explicitTree() {
  const transform = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 0, 0, 1];
  const children = [
    tile('in/more.json', { transform, boundingVolume: { sphere: [0, 0, 0, 9] } }),
    tile('', { content: undefined, contents: [{ uri: 'a.glb' }, { uri: 'a.glb?2' }], viewerRequestVolume: BOX }),
    tile('a.glb', { boundingVolume: REGION, refine: 'ADD' }),
  ];
  return {
    'tileset.json': tilesetBytes(tile('a.glb', { refine: 'ADD', transform, children })),
    'in/more.json': tilesetBytes(tile('../a.glb', { refine: 'REPLACE', children: [tile('../a.glb')] })),
    'a.glb': groundGlb(0, 0, 1),
  };
}

function implicitTree(boundingVolume, subdivisionScheme) {
  const implicitTiling = {
    subdivisionScheme,
    subtreeLevels: 2,
    availableLevels: 3,
    subtrees: { uri: '{level}.subtree' },
  };
  const bits = {
    buffers: [{ byteLength: 16 }],
    bufferViews: [0, 8].map((byteOffset) => ({ buffer: 0, byteOffset, byteLength: 8 })),
    tileAvailability: { bitstream: 0 },
    contentAvailability: [{ bitstream: 0 }],
    childSubtreeAvailability: { bitstream: 1 },
  };
  const constants = { tileAvailability: { constant: 1 }, childSubtreeAvailability: { constant: 0 } };
  return {
    'tileset.json': tilesetBytes(tile('a.glb?{x}-{y}-{z}', { boundingVolume, implicitTiling })),
    '0.subtree': subtree(jsonBytes(bits), words(3, 0, 1, 0)),
    '2.subtree': jsonBytes({ ...constants, contentAvailability: [{ constant: 1 }] }),
    'a.glb': groundGlb(0, 0, 1),
  };
}

function legacyTiles() {
  const older = new GltfBuilder().show({ material: 0 });
  older.add('materials', { extensions: { KHR_techniques_webgl: { values: { u_diffuse: [1, 0, 0, 1] } } } });
  older.json.extensions = { CESIUM_RTC: { center: [1, 2, 3] } };
  const POSITION = Float32Array.of(0, 0, 0, 1, 2, 3);
  const quantized = {
    POSITION_QUANTIZED: Uint16Array.of(0, 0, 0, 9, 9, 9),
    QUANTIZED_VOLUME_OFFSET: [0, 0, 0],
    QUANTIZED_VOLUME_SCALE: [9, 9, 9],
  };
  const turned = {
    NORMAL_UP: Float32Array.of(0, 1, 0, 0, 0, 1),
    NORMAL_RIGHT_OCT32P: Uint16Array.of(65535, 32768, 0, 32768),
  };
  const b3dm = legacyBytes(
    'b3dm',
    { RTC_CENTER: Float32Array.of(1, 0, 0) },
    glbBytes(older.document(null), older.binary()),
  );
  const points = legacyBytes('pnts', {
    POINTS_LENGTH: 2,
    POSITION,
    CONSTANT_RGBA: [1, 2, 3, 4],
    RTC_CENTER: [0, 0, 1],
  });
  return [
    b3dm,
    legacyBytes('i3dm', { INSTANCES_LENGTH: 2, POSITION, ...turned, SCALE: Float32Array.of(1, 2) }, sampleFile().glb()),
    legacyBytes(
      'i3dm',
      { INSTANCES_LENGTH: 2, ...quantized, EAST_NORTH_UP: true, SCALE_NON_UNIFORM: POSITION },
      'a.glb',
    ),
    legacyBytes('pnts', {
      POINTS_LENGTH: Uint32Array.of(2),
      ...quantized,
      RGB565: Uint16Array.of(1, 2),
      NORMAL: POSITION,
    }),
    compositeBytes(points, compositeBytes(b3dm)),
  ].map((bytes) => ({ 'tileset.json': tilesetBytes(tile('t')), t: bytes, 'a.glb': groundGlb(0, 0, 1) }));
}

/** One part of the file, with all lengths right. */
function mutateTile(file, random) {
  const magic = file.toString('latin1', 0, 4);
  if (magic === 'glTF') return mutateGlb(file, random);
  if (magic === 'cmpt') {
    const end = 16 + file.readUInt32LE(24);
    const tiles = [file.subarray(16, end), file.subarray(end)].filter(({ length }) => length > 0);
    const at = random.below(tiles.length);
    return compositeBytes(...tiles.with(at, mutateTile(tiles[at], random)));
  }
  const jsonAt = { subt: 24, b3dm: 28, pnts: 28, i3dm: 32 }[magic];
  if (!jsonAt) return mutateJsonText(file, random);
  const binaryAt = jsonAt + file.readUInt32LE(magic === 'subt' ? 8 : 12);
  const bodyAt = binaryAt + file.readUInt32LE(16);
  let [text, binary, body] = [file.subarray(jsonAt, binaryAt), file.subarray(binaryAt, bodyAt), file.subarray(bodyAt)];
  if (random.chance(0.5)) text = jsonText(mutateJson(JSON.parse(text), random));
  else if (body.length < 20 || random.chance(0.4)) binary = mutateBytes(binary, random);
  else body = mutateGlb(body, random);
  if (magic === 'subt') return subtree(text, binary);
  const mutated = Buffer.concat([file.subarray(0, jsonAt), text, binary, body]);
  mutated.set(words(mutated.length, text.length, binary.length), 8);
  return mutated;
}

/** A tileset may rightly go on without end, so it is flown over for some frames and not settled. */
const MOST_FRAMES = 60;

async function run(url, bytes) {
  const scene = new Scene();
  const errors = [];
  const streamer = createStreamer(scene, { workers: 0, frameBudgetMs: 1e3, onError: (error) => errors.push(error) });
  const view = scene.createView();
  // Through `resolve`, a first file that is malformed is not asked for again after a wait.
  const resolve = async (path) => {
    const response = await fetch(new URL(path, url));
    return response.ok ? response.arrayBuffer() : null;
  };
  const loaded = await refusedOrUsable(
    () => streamer.addTileset('tileset.json', { resolve, offscreenDetail: 1, upright: bytes.length % 2 === 0 }),
    async ({ bounds: { min, max } }) => {
      assert(![...min, ...max].some(Number.isNaN), "the layer's bounds are NaN");
      for (let frame = 0; frame < MOST_FRAMES && streamer.update(view).cellsPending > 0; frame++) {
        await new Promise(setImmediate);
      }
      streamer.explain([0, 0, 0]);
      for (const error of errors) {
        checkRefusal(error);
        assert(!/" failed: "/.test(error.message), error.cause);
      }
      await useScene(scene);
    },
  );
  if (!loaded) assert.equal(scene.nodeCount, 0, 'a refusal changed the scene');
  scene.dispose();
  return loaded && errors.length === 0;
}

export default {
  seeds: () => [explicitTree(), implicitTree(BOX, 'OCTREE'), implicitTree(REGION, 'QUADTREE'), ...legacyTiles()],
  mutate: (bytes, random) => mutateFile(Buffer.from(bytes), random, mutateTile),
  run,
};
