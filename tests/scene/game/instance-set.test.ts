import { boxGeometry } from 'helio-scene';
import { morphsOf } from 'helio-scene/animation';
import { cloneNode, historyOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { instanceSetsOf } from 'helio-scene/game';
import { dataLayersOf } from 'helio-scene/layers';
import { queryNearest, querySphere } from 'helio-scene/queries';
import { describe, expect, test } from 'vitest';
import { cubeScene, expectNear, from, KERNELS, seen, squareView, turn } from '../../support/cube-scene.ts';
import { Random } from '../../support/model-math.ts';
import { nodesForRows, scatter } from '../../support/rows.ts';

describe.each(KERNELS)('%s', (kernels) => {
  test('its bounds follow its rows: from none, to one, to that one moved', () => {
    const { scene, cube } = cubeScene(kernels);
    const sets = instanceSetsOf(scene);
    const node = cube();
    sets.set(node, {});
    expect([scene.raycast(from(0, 0)), scene.getWorldBounds(node)]).toEqual([null, null]);
    sets.update(node, { positions: [0, 0, 0] });
    expect(scene.raycast(from(0, 0))?.distance).toBe(9.5);
    sets.update(node, { positions: [100, 0, 0] });
    expect(scene.raycast(from(100, 0))).toMatchObject({ node, distance: 9.5, instance: 0 });
    expect(scene.raycast(from(0, 0))).toBe(null);
    expect(scene.getWorldBounds(node)).toEqual({ min: [99.5, -0.5, -0.5], max: [100.5, 0.5, 0.5] });
    expect(seen(squareView(scene, { position: [100, 0, 10] }))).toEqual([node]);
  });

  test('rays and searches find what they find among as many nodes, as the rows drift and jump', () => {
    const pose = { position: [3, 2, 1], quaternion: turn([1, 2, 3], 40), scale: [-1, 2, 0.5] };
    const { scene, cube } = cubeScene(kernels);
    const node = cube(pose.position, pose);
    const random = new Random(2);
    const rows = scatter(700, 8);
    instanceSetsOf(scene).set(node, rows);
    for (const positions of [
      rows.positions,
      rows.positions.map((value) => value + 0.25),
      scatter(700, 8, 9).positions,
    ]) {
      instanceSetsOf(scene).update(node, { positions });
      const plain = cubeScene(kernels);
      const parent = plain.scene.createNode(pose);
      const nodes = nodesForRows(plain.scene, { ...rows, positions }, { parent, mesh: plain.mesh });
      let hits = 0;
      for (let i = 0; i < 40; i++) {
        const ray = { origin: random.vector(8), direction: random.vector(1) };
        const [hit, expected] = [scene.raycast(ray), plain.scene.raycast(ray)];
        expect(hit && [nodes[hit.instance], hit.triangle]).toEqual(expected && [expected.node, expected.triangle]);
        if (hit) expectNear([...hit.point, ...hit.normal], [...expected.point, ...expected.normal]);
        hits += hit ? 1 : 0;
        expect(queryNearest(scene, ray.origin).distance).toBeCloseTo(queryNearest(plain.scene, ray.origin).distance, 5);
        const ball = { center: ray.origin, radius: 0.4 };
        expect(querySphere(scene, ball).length).toBe(Math.min(querySphere(plain.scene, ball).length, 1));
      }
      expect(hits).toBeGreaterThan(5);
    }
  });
});

function pair() {
  const made = cubeScene();
  const node = made.cube([0, 0, 0], { name: 'Pair' });
  const sets = instanceSetsOf(made.scene);
  sets.set(node, { positions: [-5, 0, 0, 5, 0, 0], classes: [0, 1] });
  return { ...made, node, sets };
}

test('follows its mesh, leaves other users of it alone, and gives it back', () => {
  const { scene, node, sets, cube, geometry, meshOf } = pair();
  const other = cube([0, 9, 0]);
  scene.geometries.set(geometry, boxGeometry({ width: 4, height: 4, depth: 4 }));
  expect(scene.raycast(from(6.9, 0))).toMatchObject({ distance: 8, instance: 1 });
  expect(scene.raycast(from(0, 9))).toMatchObject({ node: other, instance: 0 });
  scene.setMesh(node, null);
  expect(scene.raycast(from(5, 0))).toBe(null);
  scene.setMesh(node, meshOf({}, boxGeometry()));
  expect(scene.raycast(from(5, 0))?.distance).toBe(9.5);
  sets.destroy(node);
  expect([scene.raycast(from(5, 0)), scene.raycast(from(0, 0))?.node]).toEqual([null, node]);
});

test('repeats a morphed mesh at rest, and the morph comes back when the rows go', () => {
  const { scene, node, sets, meshOf } = pair();
  const box = boxGeometry();
  const morphTargets = [{ positions: Array.from(box.positions, (_, i) => (i % 3 === 2 ? 2 : 0)) }];
  scene.setMesh(node, meshOf({}, { ...box, morphTargets }));
  morphsOf(scene).set(node, { weights: [1] });
  expect(scene.raycast(from(5, 0))?.distance).toBe(9.5);
  const view = squareView(scene);
  view.cull();
  expect(view.explain(node).steps[0].message).toMatch(/drawn at rest, without its morph weights$/);
  historyOf(scene).transaction(() => sets.destroy(node));
  expect(scene.raycast(from(0, 0))?.distance).toBe(7.5);
  historyOf(scene).undo();
  expect(scene.raycast(from(5, 0))?.distance).toBe(9.5);
});

test('is copied, undone and saved', async () => {
  const { scene, node, sets } = pair();
  sets.update(node, { quaternions: [0, 0, 3, 4, 0, 0, 0, 1], times: [7.5, 2], filter: { time: [-Infinity, 9] } });
  const copy = cloneNode(scene, node, { position: [0, 3, 0] });
  historyOf(scene).transaction(() => sets.update(node, { positions: [1, 0, 0, 2, 0, 0] }));
  historyOf(scene).transaction(() => scene.destroyNode(node));
  expect([scene.raycast(from(5, 0)), scene.raycast(from(5, 3))?.node]).toEqual([null, copy]);
  historyOf(scene).undo();
  expect(scene.raycast(from(2, 0))?.instance).toBe(1);
  historyOf(scene).undo();
  const loaded = await loadScene(await saveScene(scene));
  for (const each of [scene, loaded]) expect(each.raycast(from(5, 0))).toMatchObject({ distance: 9.5, instance: 1 });
  expect(instanceSetsOf(loaded).get(loaded.find('Pair'))).toEqual(sets.get(node));
});

test('keeps millimetres at the radius of the Earth', () => {
  const { scene, node, sets } = pair();
  sets.update(node, { positions: [6_378_137.001, 0, 0, 6_378_139.002, 0, 0] });
  expect(scene.raycast({ origin: [6_378_140, 0, 0], direction: [-1, 0, 0] }).distance).toBeCloseTo(0.498, 6);
});

test('explain tells of its rows', () => {
  const { scene, node, sets } = pair();
  const view = squareView(scene, { position: [5, 0, 2] });
  const reason = () => {
    view.cull();
    return view.explain(node).reason;
  };
  expect(reason()).toBe('drawn');
  expect(view.explain(node).steps[0].message).toBe('it has a mesh of 12 triangles, for each of 2 rows');
  sets.update(node, { filter: { classes: [0] } });
  expect(reason()).toBe('outside-frustum');
  sets.update(node, { filter: { classes: [2] } });
  expect(reason()).toBe('filtered-out');
  sets.set(node, {});
  expect(reason()).toBe('no-rows');
});

test.each([
  [{ positions: [1, 2] }, /positions must be 3 numbers for each row/],
  [{ positions: [1, 2, Number.NaN, 0, 0, 0] }, /positions\[2\] must be a finite number/],
  [{ positions: [1, 2, 3] }, /classes must be a list of 1 for each of the 1 rows/],
  [{ positions: { length: 3 * 2 ** 24 + 3 } }, /^LIMIT_EXCEEDED: .*16777216 rows/],
  [{ scales: [1, 1, 1, 1, -1, 1] }, /scales\[4\] must be 0 or more/],
  [{ quaternions: [0, 0, 0, 1, 0, 0, 0, 0] }, /quaternion of row 1/],
  [{ colors: [0, 0, 0, 0, 0.5, 0, 0, 0] }, /colors\[4\] must be a whole number from 0 to 255/],
  [{ times: [0, Infinity] }, /times\[1\] must be a finite number/],
  [{ times: [0, 2], timeSteps: [5, 6] }, /times\[1\] must be a whole number from 0 to 1/],
  [{ times: [0, 1], timeSteps: [5, 5] }, /timeSteps\[1\] must be .* above/],
  [{ filter: { time: [2, 1] } }, /filter.time must be \[from, to\]/],
  [{ palette: [] }, /1 to 256 colours/],
  [{ gpuRows: {} }, /positions must be empty beside gpuRows/],
])('refuses %j, and changes nothing', (changes, message) => {
  const { node, sets } = pair();
  const before = sets.get(node);
  expect(() => sets.update(node, changes)).toThrow(message);
  expect(sets.get(node)).toBe(before);
});

test('a node is not also a data layer', () => {
  const { scene, node } = pair();
  expect(() => dataLayersOf(scene).set(node, { type: 'points' })).toThrow(/^CONFLICT: "Pair"/);
});
