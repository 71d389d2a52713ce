import { chunksOf } from 'helio-scene/chunks';
import { frustumFromPixels, queryBox, queryFrustum, queryNearest, querySphere } from 'helio-scene/queries';
import { expect, test } from 'vitest';
import { cubeScene, expectNear, from, sorted, squareView, turn } from '../support/cube-scene.ts';

const around = (centre, half) => ({ min: centre.map((x) => x - half), max: centre.map((x) => x + half) });

/** What each kind of query finds near the origin. */
function everyQuery(scene, options) {
  return [
    scene.raycast(from(0, 0), options)?.node,
    ...['geometry', 'bounds'].flatMap((by) => [
      queryNearest(scene, [0, 0, 0], { ...options, by })?.node,
      ...[false, true].flatMap((inside) => [
        ...queryBox(scene, around([0, 0, 0], 2), { ...options, by, inside }),
        ...querySphere(scene, { center: [0, 0, 0], radius: 2 }, { ...options, by, inside }),
      ]),
    ]),
  ].filter((node) => node !== undefined);
}

test('a query goes by the triangles, or by the solid box if asked', () => {
  const { scene, cube } = cubeScene();
  const node = cube([0, 0, 0], { quaternion: turn([0, 0, 1], 45) });
  const finds = (centre, by) => queryBox(scene, around(centre, 0.05), { by }).includes(node);
  const [corner, face, middle] = [
    [0.6, 0.6, 0],
    [0.35, 0.35, 0],
    [0, 0, 0],
  ];
  expect([corner, face, middle].map((centre) => finds(centre, 'geometry'))).toEqual([false, true, false]);
  expect([corner, face, middle].map((centre) => finds(centre, 'bounds'))).toEqual([true, true, true]);
});

test('a ball is round in the world, under a mirrored and non-uniform scale', () => {
  const { scene, cube } = cubeScene();
  cube([0, 0, 0], { scale: [-10, 2, 1] });
  // The edge at x = 5, y = 1 is 5 away, and the furthest corner is the root of 169 + 36 + 0.25.
  const count = (radius, inside) => querySphere(scene, { center: [8, 5, 0], radius }, { inside }).length;
  expect([count(4.99), count(5.01), count(14.32, true), count(14.33, true)]).toEqual([0, 1, 0, 1]);
});

test('the nearest node is the one with the nearest surface, not the nearest pivot', () => {
  const { scene, cube } = cubeScene();
  const small = cube([0, 3, 0]);
  const wall = cube([10, 0, 0], { scale: [18, 1, 1] });
  const hit = queryNearest(scene, [0, 0.2, 0]);
  expectNear([hit.node, hit.distance, ...hit.point], [wall, 1, 1, 0.2, 0]);
  expect(queryNearest(scene, [0, 0, 0], { filter: (node) => node !== wall })).toMatchObject({
    node: small,
    distance: 2.5,
  });
  expect(queryNearest(scene, [0, 0, 0], { maxDistance: 0.99 })).toBeNull();
});

test('a marquee takes what it touches, or what it holds, from whichever corner it is dragged', () => {
  const { scene, cube } = cubeScene();
  const [held, touched] = [cube([2, 2, -10]), cube([5, 2, -10])];
  cube([-2, 2, -10]);
  cube([-2, -2, 10]);
  const view = squareView(scene);
  expect(sorted(queryFrustum(scene, frustumFromPixels(view, 500, 250, 750, 500)))).toEqual([held, touched]);
  expect(sorted(queryFrustum(scene, frustumFromPixels(view, 750, 500, 500, 250), { inside: true }))).toEqual([held]);
});

test('every query finds a hidden node only if asked', () => {
  const { scene, cube } = cubeScene();
  const node = cube([0, 0, 0], { visible: false });
  expect(everyQuery(scene, {})).toEqual([]);
  expect(everyQuery(scene, { hidden: true })).toEqual(Array(11).fill(node));
});

test.each([
  ['its material is pending', ({ scene, cube }) => cube([0, 0, 0], { material: scene.materials.reserve() })],
  ['it is scaled to a line', ({ cube }) => cube([0, 0, 0], { scale: [0, 0, 1] })],
  [
    'its matrix overflows',
    ({ scene, cube }) =>
      cube([0, 0, 0], { scale: [1e200, 1e200, 1e200], parent: scene.createNode({ scale: [1e200, 1e200, 1e200] }) }),
  ],
  ['its chunk is detached', ({ scene, cube }) => chunksOf(scene).set(cube(), { attached: false })],
])('no query finds a node that cannot be drawn, as %s', (_, add) => {
  const fixture = cubeScene();
  const { scene } = fixture;
  add(fixture);
  expect([...everyQuery(scene, {}), ...everyQuery(scene, { hidden: true })]).toEqual([]);
  scene.setVisible(scene.getRoots()[0], false);
  expect(everyQuery(scene, { hidden: true })).toEqual([]);
});
