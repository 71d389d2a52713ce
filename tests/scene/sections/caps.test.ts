// The shapes of caps, for meshes as exporters leave them.

import { boxGeometry } from 'helio-scene';
import { morphsOf } from 'helio-scene/animation';
import { sectionsOf } from 'helio-scene/cad';
import { sphereGeometry } from 'helio-scene/shapes';
import { expect, test } from 'vitest';
import { fillLoops } from '../../../src/scene/sections/fill.ts';
import { feedOf } from '../../../src/view/feed/view-feed.ts';
import { cubeScene, from } from '../../support/cube-scene.ts';
import { cross, minus, must, Random } from '../../support/model-math.ts';

/** The walls of a prism along Z, from −1 to 1, as loose triangles. An outline that runs clockwise is a hole. */
const walls = (outline, isClosed = true) =>
  outline.flatMap((a, i) => {
    const b = outline[(i + 1) % outline.length];
    return isClosed || i < outline.length - 1 ? [...a, -1, ...b, -1, ...b, 1, ...a, -1, ...b, 1, ...a, 1] : [];
  });
// biome-ignore format: a table
const rectangle = (x0, y0, x1, y1) => [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];
const hole = (...corners) => rectangle(...corners).reverse();

/** One node with a primitive for each geometry, cut at z = `z`. */
function cut(geometries, z = 0.3) {
  const { scene } = cubeScene();
  const primitives = geometries.map((each) => ({
    geometry: scene.geometries.create(Array.isArray(each) ? { positions: each } : each),
  }));
  const node = scene.createNode({ mesh: scene.meshes.create({ primitives }) });
  const addPlane = () => sectionsOf(scene).set(scene.createNode({ position: [0, 0, z] }), {});
  addPlane();
  const view = scene.createView();
  const caps = () => {
    view.cull();
    return feedOf(view)
      .caps()
      .entries.map(({ cap }) => cap);
  };
  const area = () => {
    let sum = 0;
    for (const { triangles } of caps()) {
      for (let at = 0; at < triangles.length; at += 9) {
        const [a, b, c] = [0, 3, 6].map((i) => triangles.slice(at + i, at + i + 3));
        sum += cross(minus(b, a), minus(c, a))[2] / 2;
      }
    }
    return sum;
  };
  return { scene, node, caps, area, addPlane };
}

const flipSome = (positions) =>
  positions.map((_, at) => positions[Math.floor(at / 18) % 4 === 1 && at % 9 < 6 ? at + (at % 9 < 3 ? 3 : -3) : at]);

// biome-ignore format: a table
test.each([
  ['a tube', [...walls(rectangle(0, 0, 4, 4)), ...walls(hole(1, 1, 3, 3))], 12],
  ['a rod in a tube', [...walls(rectangle(0, 0, 5, 5)), ...walls(hole(1, 1, 4, 4)), ...walls(rectangle(2, 2, 3, 3))], 17],
  ['shells that overlap', [...walls(rectangle(0, 0, 2, 2)), ...walls([[1, 1], [3, 0], [3, 2]])], 5.5],
  ['shells that touch', [...walls(rectangle(0, 0, 1, 1)), ...walls(rectangle(1, 0, 2, 1)), ...walls(rectangle(2, 1, 3, 2))], 3],
  ['a solid that is inside out', walls(hole(0, 0, 2, 3)), 6],
  ['a solid with a face wound the wrong way', flipSome([...walls(rectangle(0, 0, 4, 4)), ...walls(hole(1, 1, 3, 3))]), 12],
  ['the same, with its hole wound as a solid', flipSome([...walls(rectangle(0, 0, 4, 4)), ...walls(rectangle(1, 1, 3, 3))]), 12],
  ['a solid with a crack', walls([...rectangle(0, 0, 2, 3), [0, 0.0001]], false), 6],
  ['a solid with a fin, and a sheet across it', [...walls(rectangle(0, 0, 2, 3)), ...walls([[2, 3], [5, 5]], false), ...walls([[0, 0], [2, 3]], false)], 6],
  ['a solid with a fin', [...walls(rectangle(0, 0, 2, 3)), ...walls([[2, 3], [5, 5], [6, 0]], false)], 6],
  ['an open channel', walls(rectangle(0, 0, 2, 3), false), 0],
  ['a sheet with a back', [...walls([[0, 0], [1, 2]], false), ...walls([[1, 2], [0, 0]], false)], 0],
])('%s', (_, positions, expected) => {
  const { area, caps } = cut([positions]);
  expect(area()).toBeCloseTo(expected, 3);
  expect(caps()[0].edges.length).toBeGreaterThan(0);
});

test('a loop in a loop of the same winding is a solid, or a hole if the material is double-sided', () => {
  const { scene, node, area } = cut([[...walls(rectangle(0, 0, 4, 4)), ...walls(rectangle(1, 1, 3, 3))]]);
  expect(area()).toBeCloseTo(16, 9);
  scene.meshRenderers.update(node, { material: scene.materials.create({ doubleSided: true }) });
  expect(area()).toBeCloseTo(12, 9);
});

test('a solid of several primitives has one cap, and solids within one mesh keep their own', () => {
  expect(cut([walls(rectangle(0, 0, 4, 4)), walls(hole(1, 1, 3, 3))]).area()).toBeCloseTo(12, 9);
  const sides = walls(rectangle(0, 0, 2, 3));
  expect(cut([sides.slice(0, 18), sides.slice(18)]).area()).toBeCloseTo(6, 9);
  const frame = [...walls(rectangle(0, 0, 4, 4)), ...walls(hole(1, 1, 3, 3))];
  const { scene } = cut([frame, walls(rectangle(0.8, 1.5, 3, 2.5))]);
  const primitiveAt = ([x, y]) => scene.raycast(from(x, y))?.primitive;
  expect(
    [
      [0.5, 2],
      [0.9, 2],
      [2, 2],
      [3.5, 2],
      [2, 1.2],
    ].map(primitiveAt),
  ).toEqual([0, 1, 1, 0, undefined]);
});

test('a plane through vertices and edges, or given twice, makes one whole cap', () => {
  const { area, addPlane } = cut([sphereGeometry({ radius: 1 })], 0);
  const whole = area();
  expect(whole).toBeGreaterThan(Math.PI * 0.98);
  expect(whole).toBeLessThan(Math.PI);
  addPlane();
  expect(area()).toBe(whole);
});

test('a cap follows a morph, and is kept while its part stands still', () => {
  const box = boxGeometry();
  const wider = Array.from(box.positions, (value, i) => (i % 3 === 0 ? value : 0));
  const { scene, node, area } = cut([{ ...box, morphTargets: [{ positions: wider }] }]);
  for (const weight of [0, 1, 3]) {
    morphsOf(scene).set(node, { weights: [weight] });
    expect(area()).toBeCloseTo(1 + weight, 6);
  }
  const still = cut([box]);
  const [cap] = still.caps();
  still.scene.createNode({ position: [1, 2, 3] });
  expect(still.caps()[0]).toBe(cap);
});

test.each([
  ['anywhere', (random) => random.between(0, 6)],
  ['on a grid, where all coincides', (random) => random.below(7)],
  ['a rounding off a grid', (random) => random.below(7) + random.between(-1e-15, 1e-15)],
])('loops with corners %s are filled once wherever they wind', (_, coordinate) => {
  const random = new Random(7);
  for (let round = 0; round < 150; round++) {
    const loops = Array.from({ length: 1 + random.below(3) }, (_, tag) =>
      Array.from({ length: 3 + random.below(6) }, () => [coordinate(random), coordinate(random), tag]),
    );
    const segments = loops.flatMap((loop) => loop.map(([x, y], i) => [x, y, ...loop[(i + 1) % loop.length]]));
    const pieces = [];
    fillLoops(
      loops.map((loop) => loop.flat()),
      (_, outline) => {
        const corners = Array.from({ length: outline.length / 2 }, (_, i) => outline.slice(i * 2, i * 2 + 2));
        pieces.push(corners.map((corner, i) => [...corner, ...corners[(i + 1) % corners.length]]));
      },
    );
    for (let i = 0; i < 40; i++) {
      const [x, y] = [random.between(0, 6), random.between(0, 6)];
      const angleOf = ([ax, ay, bx, by]) =>
        Math.atan2((ax - x) * (by - y) - (ay - y) * (bx - x), (ax - x) * (bx - x) + (ay - y) * (by - y));
      const winding = (sides) => Math.round(sides.reduce((sum, side) => sum + angleOf(side), 0) / (2 * Math.PI));
      must(winding(pieces.flat()) === +(winding(segments) !== 0), 'the cover', segments, x, y);
    }
  }
});
