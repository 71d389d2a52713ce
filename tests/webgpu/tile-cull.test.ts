// Nodes with many rows, whose tiles the GPU chooses, against the same rows in nodes so small that the CPU does.
import { boxGeometry, Scene } from 'helio-scene';
import { instanceSetsOf } from 'helio-scene/game';
import { dataLayersOf } from 'helio-scene/layers';
import { expect, test } from 'vitest';
import { turn } from '../support/cube-scene.ts';
import { square, useRenderer } from '../support/gpu.ts';
import { findPixels } from '../support/gpu-pixels.ts';
import { countDifferences } from '../support/gpu-town.ts';
import { Random } from '../support/model-math.ts';

const gpu = useRenderer();
const SIZE = { width: 48, height: 48, shadowMapSize: 256 };
const FAR = [6e6, 0, -3e6];

/** Rows over a plain, in strips so that a run of them lies together. The count leaves the last tile short. */
function plain(side: number) {
  const random = new Random(side);
  const count = side * side - 7;
  const place = (i) => [(i % side) - side / 2 + random.between(0, 0.5), random.between(0, 1), i / side - side / 2];
  return Array.from({ length: count }, (_, i) => ({ position: place(i), time: random.below(4), kind: i % 3 }));
}

function world() {
  const scene = new Scene();
  const parent = scene.createNode({ position: FAR, quaternion: turn([0, 1, 0], 25), scale: [-1.5, 1, 1] });
  const view = scene.createView({ shadowDistance: 12 });
  const look = (random) => {
    const [x, z] = [random.between(-60, 60), random.between(-60, 60)];
    const lens = random.chance(0.3) ? { projection: 'orthographic', height: 9 } : {};
    const target = [FAR[0] + x + random.between(-6, 6), 0, FAR[2] + z + 3];
    view.setCamera({ position: [FAR[0] + x, 5, FAR[2] + z], target, far: 14, ...lens });
  };
  return { scene, parent, view, look };
}

const columnsOf = (rows) => ({
  positions: rows.flatMap(({ position }) => position),
  times: rows.map(({ time }) => time),
  classes: rows.map(({ kind }) => kind),
  colorBy: 'class',
});

/** Draws each world from the same random cameras, with the same filters, and compares the pictures. */
async function compare(worlds, storeOf, mostDrawn) {
  for (let seed = 1; seed <= 6; seed++) {
    const filter = [null, { time: [1, 2] }, { classes: [0, 2], time: [3, 9] }][seed % 3];
    const images = [];
    for (const { scene, view, look, parent } of worlds) {
      for (const node of scene.getChildren(parent)) storeOf(scene).update(node, { filter });
      look(new Random(seed));
      images.push(await gpu.renderer.renderToImage(view, { ...SIZE, culling: seed > 3 ? 'gpu' : 'cpu' }));
      expect(gpu.renderer.stats.instanceCount).toSatisfy((count) => count > 0 && count < mostDrawn);
    }
    expect(findPixels(images[0]).length).toBeGreaterThan(20);
    for (const image of images.slice(1)) expect(countDifferences(image, images[0])).toBeLessThan(6);
  }
}

function tables(rows, parts, storeOf, options, node = () => ({})) {
  const made = world();
  const more = node(made.scene);
  for (let i = 0; i < parts; i++) {
    const own = columnsOf(rows.filter((_, row) => row % parts === i));
    storeOf(made.scene).set(made.scene.createNode({ parent: made.parent, ...more }), { ...own, ...options });
  }
  return made;
}

function buffered(rows, storeOf, options, node = () => ({}), spareBytes = 0) {
  const made = world();
  const { device } = gpu.renderer;
  const floats = Float32Array.from(rows.flatMap(({ position, time }) => [...position, time, 0]));
  for (const [i, { kind }] of rows.entries()) new Uint32Array(floats.buffer)[i * 5 + 4] = kind;
  const buffer = device.createBuffer({ size: floats.byteLength + spareBytes, usage: 0x80 | 0x8 });
  device.queue.writeBuffer(buffer, 0, floats);
  const bounds = { min: [-300, -1, -300], max: [300, 2, 300] };
  const gpuRows = { count: rows.length, bounds, stride: 5, fields: { position: 0, time: 3, class: 4 } };
  const own = made.scene.createNode({ parent: made.parent, ...node(made.scene) });
  storeOf(made.scene).set(own, { gpuRows, colorBy: 'class', ...options });
  gpu.renderer.setRows(made.view, own, buffer);
  return made;
}

test("points from a table, and from a user's buffer, give the same picture from a few of their tiles", async () => {
  const rows = plain(370);
  const options = { type: 'points', size: 5 };
  const worlds = [tables(rows, 2, dataLayersOf, options), tables(rows, 1, dataLayersOf, options)];
  // The buffer is longer than one binding, and ends in half a word.
  const own = buffered(rows, dataLayersOf, options, undefined, 2 ** 27 + 2);
  await compare([...worlds, own], dataLayersOf, rows.length / 3);
});

test('so do instances, with their shadows', async () => {
  const rows = plain(185);
  const crates = (scene) => {
    const geometry = scene.geometries.create(boxGeometry({ width: 0.8, height: 0.8, depth: 0.8 }));
    scene.createNode({ light: { type: 'directional', castShadow: true }, quaternion: turn([1, 0, 0.3], -60) });
    return { mesh: scene.meshes.create({ primitives: [{ geometry }] }) };
  };
  const worlds = [2, 1].map((parts) => tables(rows, parts, instanceSetsOf, {}, crates));
  await compare([...worlds, buffered(rows, instanceSetsOf, {}, crates)], instanceSetsOf, rows.length / 2);
});

test('the GPU gives each tile the level of detail that explain names', async () => {
  const rows = plain(185).slice(0, 64 * 530);
  const { view, scene, parent } = tables(rows, 1, instanceSetsOf, {}, (scene) => {
    const part = (more) => [{ geometry: scene.geometries.create({ ...square(0.2), ...more }) }];
    const lods = [
      { primitives: part({ indices: [0, 1, 2] }), error: 0.3 },
      { primitives: [], error: 1 },
    ];
    return { mesh: scene.meshes.create({ primitives: part(), lods }) };
  });
  for (const x of [0, 31, 77]) {
    view.setCamera({ position: [FAR[0] + x, 3, FAR[2]] });
    await gpu.renderer.renderToImage(view, SIZE);
    const { message } = view.explain(scene.getChildren(parent)[0]).steps[6];
    const [fine, coarse, gone] = message.match(/\d+/g).map(Number);
    expect(Math.min(fine, coarse, gone)).toBeGreaterThan(0);
    expect(gpu.renderer.stats).toMatchObject({
      instanceCount: (fine + coarse) * 64,
      triangleCount: (fine * 2 + coarse) * 64,
    });
  }
});
