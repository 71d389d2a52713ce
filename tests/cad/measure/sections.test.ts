// Measuring goes by what is drawn.

import {
  ghost,
  hide,
  measureArea,
  measureClearance,
  measureFace,
  measureVolume,
  sectionsOf,
  showAll,
  snap,
} from 'helio-scene/cad';
import { quaternionFromLookAt } from 'helio-scene/math';
import { planeGeometry } from 'helio-scene/shapes';
import { describe, expect, test } from 'vitest';
import { chain, FINE, facets, PLACES, WALL, wallFaces, worldPoint } from '../../support/cad-shapes.ts';
import { cubeScene, expectNear, from, squareView, turn } from '../../support/cube-scene.ts';
import { minus, Random, times } from '../../support/model-math.ts';

/** Cuts away the side that `normal` points to. */
function plane(scene, position, normal, { parent = null, ...options } = {}) {
  const node = scene.createNode({ parent, position, quaternion: quaternionFromLookAt(normal, [0, 0, 0]) });
  sectionsOf(scene).set(node, options);
  return node;
}

const sizes = (scene, nodes, options?) => {
  const { area, capArea } = measureArea(scene, nodes, options);
  return [area, capArea, measureVolume(scene, nodes, options).volume];
};

describe.each(PLACES)('%s', (_, levels, factor) => {
  function start(shape?) {
    const { scene, cube, meshOf } = cubeScene();
    const parent = chain(scene, levels);
    const part = cube([0, 0, 0], { parent, ...(shape && { mesh: meshOf({}, shape) }) });
    const expectSizes = (area, capArea, volume, options?) =>
      expectNear(sizes(scene, part, options), [area * factor ** 2, capArea * factor ** 2, volume * factor ** 3], 1e-6);
    return { scene, cube, parent, part, expectSizes, at: (...point) => worldPoint(scene, parent, point) };
  }

  test('a cube that is cut across its diagonal has a regular hexagon for a cap', () => {
    const { scene, parent, part, expectSizes, at } = start();
    const section = plane(scene, [0, 0, 0], [1, 1, 1], { parent });
    const hexagon = (3 * Math.sqrt(3)) / 4;
    expectSizes(3 + hexagon, hexagon, 0.5);
    expectSizes(6, 0, 1, { hidden: true });
    const hit = scene.raycast({ origin: at(2, 2.1, 2), direction: minus(at(0, 0, 0), at(1, 1, 1)) });
    const { area, centroid } = measureFace(scene, hit);
    expectNear([hit.node, area, ...centroid], [part, hexagon * factor ** 2, ...at(0, 0, 0)], 1e-6);
    sectionsOf(scene).update(section, { cap: false });
    expectSizes(3, 0, 0.5);
  });

  test('a box keeps a piece of a wall with its window, or a block from within', () => {
    const { scene, parent, expectSizes } = start(facets(wallFaces()));
    const box = scene.createNode({ parent, position: [1.5, 1.5, 0] });
    sectionsOf(scene).set(box, { shape: 'box', size: [2, 2, 0.5] });
    expectSizes(2 * 3 + 8 * 0.25 + 4 * 0.25, 3 + 8 * 0.25, 0.75);
    scene.setPosition(box, [3, 1.5, 0.25]);
    sectionsOf(scene).set(box, { shape: 'box', size: [1, 1, 0.25] });
    expectSizes(3, 3, 0.25);
  });

  test('a plane that lies on a face leaves all or nothing', () => {
    const { scene, parent, expectSizes } = start(facets(wallFaces()));
    const section = plane(scene, [0, 0, 0.5], [0, 0, 1], { parent });
    const { area } = measureArea(scene, null);
    expectNear([area, measureVolume(scene, null).volume], [WALL.area * factor ** 2, WALL.volume * factor ** 3], 1e-6);
    scene.setPosition(section, [0, 0, 0]);
    expectSizes(0, 0, 0);
  });

  test("a window's sill that lies in the plane is a face and no cap, and its lintel is gone", () => {
    const { scene, parent, expectSizes, at } = start(facets(wallFaces()));
    const section = plane(scene, [0, 1, 0], [0, 1, 0], { parent });
    expectSizes(13, 1.5, 2);
    const hit = scene.raycast({ origin: at(1.4, 5, 0.2), direction: minus(at(0, 0, 0), at(0, 1, 0)) });
    expectNear([measureFace(scene, hit).area], [0.5 * factor ** 2], 1e-6);
    scene.setPosition(section, [0, 2, 0]);
    expectSizes(14 + 2 + 2 + 1 + 0.5 + 1.5, 1.5, 3.5);
  });

  test('clearance and snapping end at the cut', () => {
    const { scene, cube, parent, part, at } = start();
    const leaning = cube([2, 0, 0], { parent, scale: [0.5, 1, 4], quaternion: turn([0, 1, 0], -45) });
    const whole = measureClearance(scene, part, leaning).distance;
    expectNear([whole], [(Math.SQRT1_2 - 0.25) * factor], FINE / 10);
    plane(scene, [0, 0, 0], [0, 0, 1], { parent });
    expectNear([measureClearance(scene, part, leaning).distance], [(1.5 - Math.SQRT2 / 4) * factor], FINE / 10);

    const view = squareView(scene, { position: at(-0.2, 0.1, 3), target: at(0, 0, 0) });
    const near = (...point) => snap(view, view.pixelFromPoint(at(...point)).x + 2, view.pixelFromPoint(at(...point)).y);
    expectNear(near(-0.5, 0.5, 0).point, at(-0.5, 0.5, 0), FINE / 10);
    expect([near(-0.5, 0.5, 0), near(0.2, -0.5, 0), near(0.2, 0.1, 0)].map(({ kind }) => kind)).toEqual([
      'vertex',
      'edge',
      'face',
    ]);
    expect(near(-0.5, 0.5, 0.5)).toBeNull();
  });
});

test('the pieces that some planes cut a wall into add up to the wall', () => {
  const random = new Random(6);
  for (let round = 0; round < 10; round++) {
    const { scene, cube, meshOf } = cubeScene();
    const wall = cube([-2, -1.5, 0], { mesh: meshOf({}, facets(wallFaces())) });
    const cuts = [0, 1, 2].map(() => [random.vector(0.7), random.vector(1)]);
    const total = [0, 0];
    for (let sides = 0; sides < 8; sides++) {
      const nodes = cuts.map(([point, normal], i) => plane(scene, point, times(normal, sides & (1 << i) ? 1 : -1)));
      const [area, capArea, volume] = sizes(scene, wall);
      total[0] += area - capArea;
      total[1] += volume;
      for (const node of nodes) scene.destroyNode(node);
    }
    expectNear(total, [WALL.area, WALL.volume], 1e-9);
  }
});

test('an open part gets no cap, and does not count once it is cut away', () => {
  const { scene, cube, meshOf } = cubeScene();
  const sheet = cube([0, 0, 0], { mesh: meshOf({}, planeGeometry()) });
  const section = plane(scene, [0.25, 0, 0], [1, 0, 0]);
  expect(sizes(scene, sheet)).toEqual([expect.closeTo(0.75, 9), 0, null]);
  scene.setPosition(section, [-1, 0, 0]);
  expect(sizes(scene, sheet)).toEqual([0, 0, 0]);
});

test.each([hide, ghost])('%o takes a part out of every measure', (takeOut) => {
  const { scene, cube } = cubeScene();
  const [a, b] = [cube(), cube([3, 0, 0])];
  const view = squareView(scene, { position: [0, 0, 5] });
  const hit = scene.raycast(from(0.1, 0.2));
  const all = () => [
    sizes(scene, null)[0],
    measureClearance(scene, a, b)?.distance,
    snap(view, 500, 500)?.node,
    measureFace(scene, hit)?.area,
  ];
  takeOut(scene, a);
  expect(all()).toEqual([expect.closeTo(6), undefined, undefined, undefined]);
  showAll(scene);
  expect(all()).toEqual([expect.closeTo(12), 2, a, 1]);
});
