// Sections, as rays, queries, views, the history and files see them.

import { boxGeometry } from 'helio-scene';
import { ghost, hide, sectionsOf, showAll } from 'helio-scene/cad';
import { cloneNode, historyOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { dataLayersOf } from 'helio-scene/layers';
import { getDraws, queryBox, queryNearest, querySphere, raycastAll, raycastAny } from 'helio-scene/queries';
import { describe, expect, test } from 'vitest';
import { feedOf } from '../../../src/view/feed/view-feed.ts';
import {
  codeOf,
  cubeScene,
  expectNear,
  from,
  KERNELS,
  nodesOf,
  seen,
  sorted,
  squareView,
  turn,
} from '../../support/cube-scene.ts';
import { cutBlocks, SURVEY } from '../../support/cut-blocks.ts';
import { minus, must, mustBeNear, plus, Random, times, unit } from '../../support/model-math.ts';

/** Cubes A at the origin and B at z = −5, and a plane that cuts away all beyond `z`. */
function cutAt(z, options = {}, kernels = 'auto') {
  const made = cubeScene(kernels);
  const { scene, cube } = made;
  const [a, b] = [cube([0, 0, 0], { name: 'A' }), cube([0, 0, -5], { name: 'B' })];
  const section = scene.createNode({ name: 'Cut', position: [0, 0, z] });
  sectionsOf(scene).set(section, options);
  return { ...made, a, b, section, view: squareView(scene, { position: [0, 0, 10] }) };
}

test.each(KERNELS)('what is cut away is not drawn, picked or found, unless asked for (%s)', (kernels) => {
  const { scene, view, a, b, section } = cutAt(-2, {}, kernels);
  const sun = { type: 'directional', castShadow: true };
  scene.createNode({ quaternion: turn([1, 0, 0], -90), light: sun });
  expect(scene.raycast(from(0.1, 0.2))).toMatchObject({ node: b, distance: 14.5 });
  expect(scene.raycast(from(0.1, 0.2), { hidden: true })).toMatchObject({ node: a, distance: 9.5 });
  expect([...querySphere(scene, { center: [0, 0, 0], radius: 9 })]).toEqual([b]);
  expect(seen(view)).toEqual([b]);
  expect(nodesOf(getDraws(view, 'shadow'))).toEqual([b]);
  const { drawn, stage, reason, evidence, message } = view.explain(a);
  expect([drawn, stage, reason, evidence.culprit]).toEqual([false, 'visibility', 'cut-away', section]);
  expect(message).toBe('"A" is not drawn: it is 1.5 beyond the section "Cut"');
});

test('a ray at a cap hits the cap of that part, from the front only', () => {
  const { scene, a, b, section } = cutAt(0.25);
  const cap = { node: a, distance: 9.75, normal: [0, 0, 1], primitive: 0, triangle: -1, instance: 0, section };
  expect(scene.raycast(from(0.1, 0.2))).toEqual({ ...cap, point: [0.1, 0.2, 0.25] });
  expect(raycastAll(scene, from(0.1, 0.2)).map(({ node }) => node)).toEqual([a, b]);
  expect(raycastAny(scene, { ...from(0.1, 0.2), far: 9.7 })).toBeNull();
  const fromInside = { origin: [0, 0, 0], direction: [0, 0, 1] };
  expect(scene.raycast(fromInside)).toBeNull();
  expect(scene.raycast(fromInside, { backFaces: true })).toMatchObject({ distance: 0.25, normal: [0, 0, -1] });
  expect(scene.raycast({ origin: [5, 0, 0.3], direction: [-1, 0, 0] })).toBeNull();
  expect(scene.raycast({ origin: [5, 0, 0.2], direction: [-1, 0, 0] })).not.toHaveProperty('section');
  for (const act of [hide, ghost]) {
    act(scene, a);
    expect(scene.raycast(from(0.1, 0.2)).node).toBe(b);
  }
  showAll(scene);
  sectionsOf(scene).update(section, { cap: false });
  expect(scene.raycast(from(0.1, 0.2)).node).toBe(b);
});

test('where parts overlap, an opaque cap wins over a blended one, and then the smaller', () => {
  const { scene, cube, meshOf, a } = cutAt(0);
  const plate = cube([0, 0, 0], { scale: [9, 9, 1] });
  const pin = cube([0.5, 0, 0], { scale: [0.5, 0.5, 3] });
  const glass = cube([0, 0, 0], { scale: [20, 0.1, 1], mesh: meshOf({ alphaMode: 'blend' }) });
  expect([0, 0.4, 0.7, 2, 8].map((x) => scene.raycast(from(x, 0)).node)).toEqual([a, pin, pin, plate, glass]);
  expect(raycastAll(scene, { ...from(0.4, 0), far: 11 }).map(({ node }) => node)).toEqual([pin, a, plate, glass]);
});

test('a face that a plane is laid on stays, and a part that only stands on the plane gets no cap', () => {
  const { scene, cube, a } = cutAt(0.5);
  cube([0, 0, 1], { scale: [0.5, 0.5, 1] });
  const hit = scene.raycast(from(0.1, 0.2));
  expect([hit.node, hit.distance, hit.section]).toEqual([a, 9.5, undefined]);
});

test('volume queries see what is left, and the caps', () => {
  const { scene, a, section } = cutAt(0);
  const box = (z0, z1, reach = 1) => ({ min: [-reach, -reach, z0], max: [reach, reach, z1] });
  for (const by of ['geometry', 'bounds']) {
    expect([...queryBox(scene, box(0.1, 1), { by })]).toEqual([]);
    expect([...queryBox(scene, box(-0.1, 0.1, 0.1), { by })]).toEqual([a]);
    expect([...queryBox(scene, box(-1, 0.1), { by, inside: true })]).toEqual([a]);
    expect([...queryBox(scene, box(-0.4, 0.1), { by, inside: true })]).toEqual([]);
    expect(queryNearest(scene, [0.1, 0.1, 3], { by })).toEqual({ node: a, distance: 3, point: [0.1, 0.1, 0] });
  }
  // Its world box reaches past the plane, and the cube itself does not.
  scene.setQuaternion(a, turn([0, 1, 0], 45));
  scene.setQuaternion(section, turn([0, 1, 0], 45));
  scene.setPosition(section, [-0.5, 0, -0.5]);
  for (const inside of [false, true]) expect([...queryBox(scene, box(-2, 2, 2), { inside })]).toEqual([]);
});

test('lines and points of a data layer are cut', () => {
  const { scene } = cutAt(-7);
  const [points, lines] = [scene.createNode(), scene.createNode()];
  dataLayersOf(scene).set(points, { type: 'points', positions: [3, 0, -6, 3, 0, -8] });
  dataLayersOf(scene).set(lines, { type: 'lines', positions: [5, 0, 0, 5, 0, -10, 7, 0, -10, 7, 0, 0] });
  expect(scene.raycast(from(3, 0), { tolerance: 0.1 })).toMatchObject({ node: points, instance: 1 });
  for (const x of [5, 7]) expectNear(queryNearest(scene, [x, 0, 0], { filter: (n) => n === lines }).point, [x, 0, -7]);
});

test('a label that is cut away takes no room from one that is kept', () => {
  const { scene, view } = cutAt(-7);
  const node = scene.createNode();
  dataLayersOf(scene).set(node, { type: 'labels', positions: [0, 0, -6, 0, 0, -8], texts: ['near', 'far'] });
  view.cull();
  const { labels, table } = feedOf(view).instances.bulkOf(node);
  const chosen = [];
  labels.choose([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0], feedOf(view).eye, 10, () => 40, chosen);
  expect([chosen.length, table.order[chosen[0]]]).toEqual([3, 1]);
});

test('a section is moved, switched, undone, copied and saved as any component is', async () => {
  const { scene, view, a, b, section } = cutAt(0.25, { capColor: [1, 0, 0] });
  const distance = (of = scene) => of.raycast(from(0.1, 0.2))?.distance;
  const holder = scene.createNode();
  const edits = [
    [() => scene.setPosition(section, [0, 0, -4.75]), 14.75],
    [() => scene.setVisible(section, false), 9.5],
    [() => scene.setEnabled(section, false), 9.5],
    [() => scene.setScale(section, [1, 1, -1]), 9.5],
    [() => scene.setScale(section, [1, 0, 1]), 9.5],
    [() => scene.destroyNode(section), 9.5],
    [() => sectionsOf(scene).update(section, { shape: 'box', size: [1, 1, 0.25] }), 9.625],
    [() => scene.setPosition(cloneNode(scene, section), [0, 0, 0]), 10],
    [() => scene.setPosition(a, [0, 0, -0.5]), 10],
    [() => scene.setScale(a, [0.1, 0.1, 1]), 14.5],
    [() => scene.geometries.update(scene.geometries.handles()[0], boxGeometry({ width: 0.1 })), undefined],
    [
      () => {
        scene.setParent(section, holder);
        scene.setPosition(holder, [0, 0, -0.5]);
      },
      10.25,
    ],
  ];
  for (const [edit, expected] of edits) {
    historyOf(scene).transaction(edit);
    expect(distance(), String(edit)).toBe(expected);
    historyOf(scene).undo();
    expect(distance()).toBe(9.75);
  }
  expect(seen(view)).toEqual(sorted([a, b]));
  for (const format of ['binary', 'text']) {
    const loaded = await loadScene(await saveScene(scene, { format }));
    expect(distance(loaded)).toBe(9.75);
    expect(sectionsOf(loaded).get(loaded.find('Cut'))).toEqual(sectionsOf(scene).get(section));
  }
});

test('24 planes cut at a time, all of which cull; more are refused', () => {
  const { scene, cube } = cubeScene();
  const [kept, beyond] = [cube([0, 0, 0]), cube([4, 0, 0])];
  const sections = sectionsOf(scene);
  const boxes = [20, 20, 20, 4].map((side) => {
    const node = scene.createNode({ scale: [side, side, side] });
    sections.set(node, { shape: 'box' });
    return node;
  });
  const view = squareView(scene, { position: [0, 0, 10] });
  expect(seen(view)).toEqual([kept]);
  expect(view.explain(beyond).evidence.culprit).toBe(boxes[3]);
  const more = scene.createNode();
  expect(codeOf(() => sections.set(more, {}))).toBe('LIMIT_EXCEEDED');
  for (const bad of [{ shape: 'ball' }, { size: [1, 0, 1] }, { cap: 1 }, { capColor: [1] }, { outline: 0 }, null])
    expect(codeOf(() => sections.set(boxes[0], bad))).toBe('INVALID_ARGUMENT');
  // One that comes on by another way waits for room.
  scene.setVisible(more, false);
  scene.setPosition(more, [0, 0, -1]);
  sections.set(more, {});
  scene.setVisible(more, true);
  expect(seen(view)).toEqual([kept]);
  scene.destroyNode(boxes[0]);
  expect(seen(view)).toEqual([]);
});

describe.each([
  ['the origin', [0, 0, 0], 1e-6],
  ['survey coordinates', SURVEY, 1e-5],
])('among overlapping, mirrored and instanced blocks at %s', (_, centre, tolerance) => {
  test.each([['plane'], ['box'], ['plane', 'plane', 'plane'], ['box', 'box', 'plane']].map((each) => [each]))(
    'rays hit what %j leave',
    (shapes) => {
      const random = new Random(shapes.join().length);
      let caps = 0;
      for (let round = 0; round < 3; round++) {
        const { scene, hitsOf } = cutBlocks(random, shapes, centre);
        for (let i = 0; i < 100; i++) {
          const start = times(unit(random.vector(1)), 12);
          const ray = { origin: plus(centre, start), direction: unit(minus(random.vector(2), start)) };
          const [hit, expected] = [scene.raycast(ray), hitsOf(ray)];
          const match = expected.find(({ node, instance }) => node === hit?.node && instance === hit.instance);
          must(expected.length === 0 ? hit === null : match, 'the part', hit, expected);
          if (!hit) continue;
          // The rows' turns are floats.
          mustBeNear([hit.distance, ...hit.normal], [match.enter, ...match.side.normal], tolerance * 100, 'the hit');
          must(hit.section === match.side.section, 'the section', hit, match);
          if (hit.section) mustBeNear([hit.distance], [match.enter], tolerance, 'the cap');
          if (hit.section) caps++;
        }
      }
      expect(caps).toBeGreaterThan(20);
    },
  );
});
