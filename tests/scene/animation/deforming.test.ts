import { boxGeometry, Scene } from 'helio-scene';
import { animationsOf, getWorldVertices, morphsOf, skinsOf } from 'helio-scene/animation';
import { cloneNode, editGeometry, historyOf } from 'helio-scene/edit';
import { queryBox, queryNearest } from 'helio-scene/queries';
import { describe, expect, test } from 'vitest';
import { random as createRandom } from '../../../bench/worlds/random.ts';
import {
  boundCube,
  expectNear,
  KERNELS,
  ramp,
  randomCreature,
  skinnedCube,
  translation,
} from '../../support/characters.ts';

const flat = ({ min, max }) => [...min, ...max];
const down = (x, y) => ({ origin: [x, y, 10], direction: [0, 0, -1] });

function seenFrom(scene, position) {
  const view = scene.createView();
  view.setCamera({ position, fovY: 1, aspect: 1, near: 0.1, far: 100 });
  view.cull();
  return view;
}

describe.each(KERNELS)('%s', (kernels) => {
  test('a skin is culled by its pose, not by its rest', () => {
    const scene = new Scene({ kernels });
    const { cube, joint } = skinnedCube(scene);
    expect(seenFrom(scene, [0, 0, 10]).visibleCount).toBe(1);
    scene.setPosition(joint, [50, 0, 0]);
    const { min, max } = scene.getWorldBounds(cube);
    expectNear([...min, ...max], [49.5, -0.5, -0.5, 50.5, 0.5, 0.5], 1e-5);
    expect([min[0] <= 49.5, max[0] >= 50.5]).toEqual([true, true]);
    expect(seenFrom(scene, [50, 0, 10]).explain(cube).drawn).toBe(true);
    expect(seenFrom(scene, [0, 0, 10]).explain(cube)).toMatchObject({ drawn: false, stage: 'visibility' });
    expect([scene.raycast(down(50, 0)).distance, scene.raycast(down(0, 0))]).toEqual([9.5, null]);
    expect([...queryBox(scene, { min: [49, 0, 0], max: [50, 1, 1] })]).toEqual([cube]);
    expect(queryNearest(scene, [50, 3, 0]).distance).toBe(2.5);
  });

  test.each([
    [[1, 1], 6, 8],
    [[-1, 0], -4, -2],
    [[2.5, 0], 6.5, 8.5],
    [[], -1, 1],
  ])('morph weights of %j give bounds from %d to %d', (weights, low, high) => {
    const scene = new Scene({ kernels });
    const shift = (x) => ({ positions: [x, 0, 0, x, 0, 0, x, 0, 0] });
    const geometry = scene.geometries.create({
      positions: [-1, 0, 0, 1, 0, 0, 0, 1, 0],
      morphTargets: [shift(3), shift(4)],
    });
    const node = scene.createNode({ mesh: scene.meshes.create({ primitives: [{ geometry }] }) });
    morphsOf(scene).set(node, { weights: [0.5, 0.5] });
    scene.update();
    morphsOf(scene).set(node, { weights });
    expect(flat(scene.getWorldBounds(node))).toEqual([low, 0, 0, high, 1, 0]);
    expect(scene.raycast(down(low + 1, 0.5)).distance).toBe(10);
    scene.setPosition(node, [0, 0, 1]);
    expect(scene.raycast(down(low + 1, 0.5)).distance).toBe(9);
  });

  test('a copy shares the geometry and the draw, and has joints of its own', () => {
    const scene = new Scene({ kernels });
    const { group, cube } = skinnedCube(scene);
    const copy = cloneNode(scene, group, { position: [10, 0, 0] });
    scene.setPosition(scene.find('Joint', copy), [0, 2, 0]);
    expectNear(flat(scene.getWorldBounds(copy)), [9.5, 1.5, -0.5, 10.5, 2.5, 0.5], 1e-5);
    expectNear(flat(scene.getWorldBounds(cube)), [-0.5, -0.5, -0.5, 0.5, 0.5, 0.5], 1e-5);
    const view = seenFrom(scene, [5, 0, 30]);
    expect([scene.geometries.count, view.visibleCount, view.drawCount]).toEqual([1, 2, 1]);
  });

  test.each([[[0, 0, 0]], [[6378137.25, -4000000.5, 1234567.125]]])(
    'random poses at %j: vertices follow the formula, bounds hold them, rays hit them',
    (place) => {
      const scene = new Scene({ kernels });
      const { node, geometry, pose, vertices } = randomCreature(scene, createRandom(3), place);
      const plain = new Scene();
      let hits = 0;
      for (let round = 0; round < 12; round++) {
        pose();
        if (round % 2) scene.update();
        const { min, max } = scene.getWorldBounds(node);
        const expected = vertices();
        expect(expected.filter((value, i) => value < min[i % 3] || value > max[i % 3])).toEqual([]);
        expect(max[0] - min[0]).toBeLessThan(60);
        expectNear(getWorldVertices(scene, node), expected, 3e-6);

        const still = plain.geometries.create({ positions: expected, indices: scene.geometries.get(geometry).indices });
        const stand = plain.createNode({ mesh: plain.meshes.create({ primitives: [{ geometry: still }] }) });
        for (let at = 0; at < expected.length; at += 15) {
          const ray = { origin: [expected[at] + 0.01, expected[at + 1] + 0.02, place[2] + 50], direction: [0, 0, -1] };
          const [hit, wanted] = [scene, plain].map((each) => each.raycast(ray, { backFaces: true }));
          expect(hit?.triangle).toBe(wanted?.triangle);
          if (hit) expectNear([hit.distance], [wanted.distance], 1e-3);
          if (hit) hits++;
        }
        plain.destroyNode(stand);
      }
      expect(hits).toBeGreaterThan(80);
    },
  );

  test('each bone has a box of its own, so a bent limb is held tightly', () => {
    const scene = new Scene({ kernels });
    const geometry = scene.geometries.create(boundCube((x) => +(x > 0)));
    const node = scene.createNode({ mesh: scene.meshes.create({ primitives: [{ geometry }] }) });
    const joints = [scene.createNode({ position: [3, 0, 0] }), scene.createNode({ position: [5, 0, 0] })];
    const skeleton = scene.skeletons.create({
      inverseBindMatrices: [translation(0, 0, 0), translation(0, -1, 0)].flat(),
    });
    skinsOf(scene).set(node, { skeleton, joints });
    expectNear(flat(scene.getWorldBounds(node)), [2.5, -1.5, -0.5, 5.5, 0.5, 0.5], 1e-5);
  });

  test('a skin follows a change of its mesh, geometry, skeleton and joints, and its own end', () => {
    const scene = new Scene({ kernels });
    const { cube, joint, mesh, skeleton } = skinnedCube(scene, { position: [0, 7, 0] });
    const top = (x, y) => 10 - scene.raycast(down(x, y))?.distance;
    scene.setPosition(joint, [20, 0, 0]);
    expect(top(20, 0)).toBe(0.5);
    scene.skeletons.set(skeleton, { inverseBindMatrices: translation(0, 0, 2) });
    expect(top(20, 0)).toBe(2.5);
    editGeometry(scene, scene.meshes.get(mesh).primitives[0].geometry, ({ positions }) => {
      positions.set(positions.map((value) => value * 4));
    });
    expect(top(21.5, 0)).toBe(4);
    historyOf(scene).transaction(() => scene.destroyNode(joint));
    expect([top(20, 0), top(0, 7)]).toEqual([Number.NaN, 2]);
    historyOf(scene).undo();
    expect([top(20, 0), top(0, 7)]).toEqual([4, Number.NaN]);
    const [other, unbound] = [boundCube(), boxGeometry()].map((each) => ({ geometry: scene.geometries.create(each) }));
    scene.setMesh(cube, scene.meshes.create({ primitives: [other, unbound] }));
    expect([top(20, 0), top(0, 7)]).toEqual([2.5, 0.5]);
    skinsOf(scene).destroy(cube);
    scene.setPosition(joint, [30, 0, 0]);
    expect([top(20, 0), top(30, 0), top(0, 7)]).toEqual([Number.NaN, Number.NaN, 0.5]);
    scene.skeletons.destroy(skeleton);
  });

  test('a skin follows its joints when their rows move', () => {
    const scene = new Scene({ kernels });
    const { cube, joint } = skinnedCube(scene);
    scene.update();
    scene.setParent(joint, scene.createNode({ position: [9, 0, 0] }));
    expect(scene.raycast(down(9, 0)).node).toBe(cube);
  });

  test('only the skins that moved cost an update', () => {
    const scene = new Scene({ kernels });
    const { group, joint } = skinnedCube(scene);
    for (let i = 0; i < 300; i++) cloneNode(scene, group);
    scene.update();
    scene.getWorldBounds(null);
    scene.setPosition(joint, [1, 0, 0]);
    expect(scene.update()).toMatchObject({ transformsUpdated: 1, boundsUpdated: 1 });
    expect(scene.update()).toMatchObject({ transformsUpdated: 0, boundsUpdated: 0 });
  });

  test('a prop hangs on a bone as its child', () => {
    const scene = new Scene({ kernels });
    const { joint } = skinnedCube(scene);
    const sword = scene.createNode({ parent: joint, position: [2, 0, 0] });
    animationsOf(scene).play(joint, ramp(scene, 'quaternion', [0, 0, 0, 1], [0, 0, 1, 0]));
    scene.update(0.5);
    expectNear(scene.getWorldPosition(sword), [0, 2, 0]);
  });

  test('characters that come and go leave no memory behind', () => {
    const scene = new Scene({ kernels });
    const { group, joint } = skinnedCube(scene);
    animationsOf(scene).play(joint, ramp(scene, 'position', [0, 0, 0], [1, 0, 0]));
    const sizes = Array.from({ length: 30 }, () => {
      const copies = Array.from({ length: 200 }, () => cloneNode(scene, group));
      scene.update(0.1);
      for (const copy of copies) scene.destroyNode(copy);
      return scene.byteLength;
    });
    expect(sizes.at(-1)).toBe(sizes[4]);
  });
});

test('the kernels and their twins give the same bits', () => {
  const [simd, twin] = KERNELS.map((kernels) => {
    const scene = new Scene({ kernels });
    const random = createRandom(8);
    const { node, pose } = randomCreature(scene, random, [100, 0, 0]);
    const { joints } = skinsOf(scene).get(node);
    pose();
    animationsOf(scene).set(node, { targets: joints });
    for (const interpolation of ['linear', 'cubic', 'step']) {
      const tracks = joints.flatMap((_, target) =>
        Object.entries({ position: 3, quaternion: 4, scale: 3 }).map(([property, width]) => {
          const values = Array.from({ length: width * (interpolation === 'cubic' ? 9 : 3) }, () => random() - 0.3);
          return { target, property, interpolation, times: [0, random(), 1], values };
        }),
      );
      animationsOf(scene).blend(node, scene.clips.create({ tracks }), { weight: 0.3 });
    }
    return Array.from({ length: 9 }, () => {
      scene.update(0.11);
      return [scene.getWorldBounds(node), scene.getWorldMatrices(joints)];
    });
  });
  expect(simd).toEqual(twin);
});

test.each([
  [{ joints: [0, 0, 0] }, /joints must be 4, 8, 12 or 16 numbers/],
  [{ joints: null }, /joints must be/],
  [{ weights: null }, /weights must be 4 numbers/],
  [{ joints: [0, 0, 0, 0.5] }, /joints\[3\] must be a whole number/],
  [{ weights: [1, -1, 0, 0] }, /weights\[1\] must be 0 or more/],
  [{ morphTargets: [{ positions: [1] }] }, /morphTargets\[0\]\.positions must be 3 numbers/],
])('a geometry with %j is refused', (change, message) => {
  const point = { topology: 'points', positions: [0, 0, 0], joints: [0, 1, 2, 3], weights: [1, 1, 0, 0] };
  const { geometries } = new Scene();
  expect([...geometries.get(geometries.create(point)).weights]).toEqual([0.5, 0.5, 0, 0]);
  expect(() => geometries.create({ ...point, ...change })).toThrow(message);
});
