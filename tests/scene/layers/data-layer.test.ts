import { Scene } from 'helio-scene';
import { historyOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { dataLayersOf, queryRows } from 'helio-scene/layers';
import { expect, test } from 'vitest';
import { from, squareView } from '../../support/cube-scene.ts';
import { Random } from '../../support/model-math.ts';
import { rowOf, scatter } from '../../support/rows.ts';

function layerScene(options, node = {}) {
  const scene = new Scene();
  const layer = scene.createNode(node);
  dataLayersOf(scene).set(layer, options);
  return { scene, layer, layers: dataLayersOf(scene) };
}

test.each([3, 300, 20_000])('a filtered query equals brute force, with up to %i distinct times', (steps) => {
  const count = 20_000;
  const random = new Random(steps);
  const { positions } = scatter(count, 50);
  // Milliseconds since 1970, which floats could not tell apart.
  const times = Array.from({ length: count }, () => 1.7e12 + random.below(steps));
  const classes = Array.from({ length: count }, () => random.pick([0, 1, 31, 33, 255]));
  const { scene, layer, layers } = layerScene(
    { type: 'points', positions, times, classes },
    { position: [8, 0, 0], scale: [2, 2, 2] },
  );
  let found = 0;
  for (let i = 0; i < 20; i++) {
    const time = [0, 0].map(() => 1.7e12 + random.below(steps * 2) / 2).sort();
    const filter = { time, classes: [random.pick(classes), random.pick(classes)] };
    const center = random.vector(80);
    const offsets = (row) => rowOf(positions, row, 3).map((value, axis) => value * 2 + [8, 0, 0][axis] - center[axis]);
    const passing = [...times.keys()].filter(
      (row) => times[row] >= time[0] && times[row] <= time[1] && filter.classes.includes(classes[row]),
    );
    const inBall = passing.filter((row) => Math.hypot(...offsets(row)) <= 40);
    expect([...queryRows(scene, layer, { sphere: { center, radius: 40 }, filter })]).toEqual(inBall);
    layers.update(layer, { filter });
    const box = { min: center.map((value) => value - 30), max: center.map((value) => value + 30) };
    const inBox = passing.filter((row) => offsets(row).every((offset) => Math.abs(offset) <= 30));
    expect([...queryRows(scene, layer, { box })]).toEqual(inBox);
    expect([...queryRows(scene, layer)]).toEqual(passing);
    found += inBox.length;
  }
  expect(found).toBeGreaterThan(200);
  expect(queryRows(scene, layer, { filter: null }).length).toBe(count);
});

test('a line is found by its segment, and a voxel by its cube', () => {
  const lines = layerScene({ type: 'lines', positions: [0, 0, 0, 4, 4, 0, 0, 4, 0, 4, 4, 0] });
  const near = (x, y) => ({ sphere: { center: [x, y, 0], radius: 0.5 } });
  const rowsAt = ({ scene, layer }, x, y) => [...queryRows(scene, layer, near(x, y))];
  expect([rowsAt(lines, 2, 2), rowsAt(lines, 3, 1), rowsAt(lines, 4, 4)]).toEqual([[0], [], [0, 1]]);
  expect(lines.scene.raycast(from(1, 4.05), { tolerance: 0.1 })).toMatchObject({ instance: 1, point: [1, 4, 0] });

  const voxels = layerScene({ type: 'voxels', positions: [0, 0, 0, 4, 0, 0], size: 2 });
  expect([rowsAt(voxels, 2.6, 0), rowsAt(voxels, 2.4, 0)]).toEqual([[1], []]);
  voxels.layers.update(voxels.layer, { size: 3 });
  expect(voxels.scene.raycast(from(5.4, 0))).toMatchObject({ instance: 1, distance: 8.5 });
});

test('view.pick gives the nearest row that the filter passes', () => {
  const { scene, layer, layers } = layerScene({ type: 'points', positions: [0, 0, -9, 0, 0, -5], classes: [0, 1] });
  const view = squareView(scene);
  expect(view.pick(502, 500)).toMatchObject({ node: layer, instance: 1 });
  expect(view.pick(504, 500)).toBe(null);
  layers.update(layer, { filter: { classes: [0] } });
  expect(view.pick(502, 500)?.instance).toBe(0);
});

test('copies what it is given, and keeps its own columns through a change of style', () => {
  const positions = Float32Array.of(1, 2, 3, -1, -2, -3);
  const { layer, layers } = layerScene({ type: 'points', positions, times: [9, 4] });
  positions.fill(0);
  const before = layers.get(layer);
  layers.update(layer, { size: 9, filter: { time: [0, 5] } });
  expect([...before.positions, ...before.times, ...before.timeSteps]).toEqual([1, 2, 3, -1, -2, -3, 1, 0, 4, 9]);
  for (const name of ['positions', 'times', 'timeSteps']) expect(layers.get(layer)[name]).toBe(before[name]);
  layers.update(layer, { times: [70, 80] });
  expect([...layers.get(layer).timeSteps]).toEqual([70, 80]);
});

test('its mesh comes and goes with it, through undo and a file', async () => {
  const scene = new Scene();
  const layers = dataLayersOf(scene);
  const node = scene.createNode({ name: 'Layer' });
  const options = { type: 'voxels', positions: [2, 0, 0], values: [3], colors: [1, 2, 3, 4] };
  historyOf(scene).transaction(() => layers.set(node, options));
  historyOf(scene).undo();
  expect([layers.has(node), scene.getMesh(node)]).toEqual([false, null]);
  layers.set(node, options);
  const loaded = await loadScene(await saveScene(scene));
  expect(loaded.raycast(from(2, 0))?.distance).toBe(9.5);
  expect(dataLayersOf(loaded).get(loaded.find('Layer'))).toEqual(layers.get(node));
  layers.update(node, { type: 'points' });
  expect(scene.getWorldBounds(node)).toEqual({ min: [2, 0, 0], max: [2, 0, 0] });
  layers.destroy(node);
  expect([scene.getMesh(node), scene.getWorldBounds(node)]).toEqual([null, null]);
});

test('refuses bad input', () => {
  const { scene, layer, layers } = layerScene({ type: 'points' });
  const bounds = { min: [0, 0, 0], max: [1, 1, 1] };
  const onGpu = (fields) => layers.update(layer, { gpuRows: { count: 1, bounds, stride: 4, fields } });
  expect(() => layers.set(layer, {})).toThrow(/type must be one of 'points'/);
  expect(() => layers.set(layer, { type: 'lines', positions: [1, 2, 3] })).toThrow(/6 numbers for each row/);
  expect(() => onGpu({ position: 2 })).toThrow(/fields.position must be a whole number from 0 to 1/);
  expect(() => onGpu({ position: 0, colour: 3 })).toThrow(/a name in gpuRows.fields/);
  expect(() => queryRows(scene, scene.createNode())).toThrow(/is no data layer/);
  expect(() => queryRows(scene, layer, { box: bounds, frustum: { planes: [] } })).toThrow(/takes one of/);
  onGpu({ position: 0 });
  expect(() => queryRows(scene, layer)).toThrow(/^UNSUPPORTED: .*on the GPU alone/);
});
