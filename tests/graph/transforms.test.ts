import { describe, expect, test } from 'vitest';
import { feedOf } from '../../src/view/feed/view-feed.ts';
import { codeOf, cubeScene, expectNear, from, KERNELS, seen, squareView, turn } from '../support/cube-scene.ts';
import { column, rotate, transform, unit } from '../support/model-math.ts';

const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Where the vertices of each drawn node reach the GPU from: its anchor in doubles, then floats from the camera. */
function drawnOffsets(view, cameraX) {
  view.cull();
  const { draws, instances } = feedOf(view);
  return draws.bins.flatMap(({ geometry, anchor }, i) =>
    Array.from(draws.slots.subarray(draws.firsts[i], draws.firsts[i] + draws.counts[i])).flatMap((slot) => {
      const base = Math.fround(instances.worlds[slot * 12 + 3] + anchor[0] - cameraX);
      const xs = Array.from(geometry.positions).filter((_, at) => at % 3 === 0);
      return xs.map((x) => Math.fround(base + Math.fround(x + Math.fround(geometry.origin[0] - anchor[0]))));
    }),
  );
}

describe.each(KERNELS)('%s', (kernels) => {
  test('a world matrix is column-major, and is the parent’s times translation, rotation and scale', () => {
    const { scene } = cubeScene(kernels);
    const parent = scene.createNode({ position: [10, 0, 0], quaternion: turn(Z, 90) });
    const child = scene.createNode({ parent, position: [1, 2, 3], quaternion: turn(X, 90), scale: [2, 3, 4] });
    expectNear(scene.getLocalMatrix(child), [2, 0, 0, 0, 0, 0, 3, 0, 0, -4, 0, 0, 1, 2, 3, 1], 1e-12);
    expectNear(scene.getWorldMatrix(child), [0, 2, 0, 0, 0, 0, 3, 0, 4, 0, 0, 0, 8, 1, 3, 1], 1e-12);
  });

  test('keepWorld is exact under a non-uniformly scaled parent, and the shear outlasts other setters', () => {
    const { scene } = cubeScene(kernels);
    const parent = scene.createNode({ scale: [2, 1, 1] });
    const child = scene.createNode({ parent, quaternion: turn(Z, 45) });
    scene.setParent(child, null, { keepWorld: true });
    expect(scene.getParent(child)).toBeNull();
    expectNear(transform(scene.getWorldMatrix(child), X), [Math.SQRT2, Math.SQRT1_2, 0], 1e-12);
    expectNear(transform(scene.getWorldMatrix(child), Y), [-Math.SQRT2, Math.SQRT1_2, 0], 1e-12);
    scene.setPosition(child, [0, 0, 5]);
    scene.update();
    expectNear(transform(scene.getWorldMatrix(child), Y), [-Math.SQRT2, Math.SQRT1_2, 5], 1e-12);
  });

  test('a matrix with a zero scale keeps its turn, and nothing can be placed under it', () => {
    const { scene } = cubeScene(kernels);
    const [flat, other] = [scene.createNode(), scene.createNode()];
    scene.setLocalMatrix(flat, [0, 0, 0, 0, -2, 0, 0, 0, 0, 0, 3, 0, 1, 2, 3, 1]);
    expectNear(transform(scene.getWorldMatrix(flat), [1, 1, 1]), [-1, 2, 6]);
    expectNear(scene.getQuaternion(flat), [0, 0, Math.SQRT1_2, Math.SQRT1_2]);
    expectNear(scene.getScale(flat), [0, 2, 3]);
    expect(codeOf(() => scene.setParent(other, flat, { keepWorld: true }))).toBe('INVALID_ARGUMENT');
    expect(scene.getParent(other)).toBeNull();
  });

  test('reads and rays see a move before the next update', () => {
    const { scene, cube } = cubeScene(kernels);
    const parent = scene.createNode();
    const child = cube([1, 0, 0], { parent });
    scene.update();
    scene.setPosition(parent, [1, 2, 3]);
    expect(scene.getWorldPosition(child)).toEqual([2, 2, 3]);
    expect(scene.getWorldBounds(parent)).toEqual({ min: [1.5, 1.5, 2.5], max: [2.5, 2.5, 3.5] });
    expect(scene.raycast(from(2, 2))).toMatchObject({ node: child, distance: 6.5 });
    expect(scene.update().transformsUpdated).toBe(2);
  });

  test.each(['node positions', 'vertices'])('points 10 mm apart at 8,000 km stay so, as %s', (kind) => {
    const { scene, meshOf } = cubeScene(kernels);
    const xs = [8178659.123, 8178659.133];
    const points = (positions) => meshOf({}, { topology: 'points', positions: Float64Array.from(positions) });
    if (kind === 'vertices') scene.createNode({ mesh: points(xs.flatMap((x) => [x, 0, 0])) });
    else for (const x of xs) scene.createNode({ mesh: points([0, 0, 0]), position: [x, 0, 0] });

    const view = squareView(scene, { position: [8178658, 0, 0], target: [8178659, 0, 0] });
    expectNear(drawnOffsets(view, 8178658).sort(), [1.123, 1.133], 1e-6);
    const hits = xs.map((x) => scene.raycast(from(x, 0), { tolerance: 0.001 }).point[0]);
    expectNear(hits, xs, 1e-6);
    expect(scene.raycast(from(8178659.128, 0), { tolerance: 0.001 })).toBeNull();
  });

  test('a turned and scaled parent keeps the digits of a far child', () => {
    const { scene, cube } = cubeScene(kernels);
    const parent = scene.createNode({ quaternion: turn(X, -90), scale: [0.001, 0.001, 0.001] });
    const child = cube([2600000123, 1200000456, 500789], { parent });
    const expected = [2600000.123, 500.789, -1200000.456];
    expectNear(scene.getWorldPosition(child), expected, 1e-8);
    // A quaternion of floats is not quite of length 1, and must not scale the child.
    scene.setQuaternion(parent, Float32Array.from(turn(X, -90)));
    scene.update();
    expectNear(scene.getWorldPosition(child), expected, 1e-8);
  });

  test('culling is right to a centimetre on the surface of the Earth', () => {
    const { scene, cube } = cubeScene(kernels);
    const x = 6378137;
    const inside = cube([x + 5.49, 0, -10]);
    cube([x + 5.51, 0, -10]);
    expect(seen(squareView(scene, { projection: 'orthographic', height: 10, position: [x, 0, 0] }))).toEqual([inside]);
  });

  test('world-space setters place a node whatever its parent does', () => {
    const { scene } = cubeScene(kernels);
    const parent = scene.createNode({ position: [5, 0, 0], quaternion: turn(Y, 90), scale: [2, 2, 2] });
    const node = scene.createNode({ parent });
    scene.setWorldPosition(node, [5, 4, -6]);
    expectNear(scene.getPosition(node), [3, 2, 0]);
    scene.setWorldQuaternion(node, [0, 0, 0, 1]);
    expectNear(scene.getQuaternion(node), turn(Y, -90));
    expectNear(scene.getWorldQuaternion(node), [0, 0, 0, 1]);
    const sheared = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, -1, 0, 7, 8, 9, 1];
    scene.setWorldMatrix(node, sheared);
    expectNear(scene.getWorldMatrix(node), sheared, 1e-12);
  });

  test.each([
    ['no scale', [1, 1, 1]],
    ['a stretch', [3, 1, 0.5]],
    ['a mirror', [-1, 1, 1]],
  ])('lookAt points −Z at the target and keeps +Y up, under a parent with %s', (_, scale) => {
    const { scene } = cubeScene(kernels);
    const node = scene.createNode({ parent: scene.createNode({ scale, quaternion: turn([1, 2, 3], 50) }) });
    scene.setWorldPosition(node, [1, 1, 1]);
    scene.lookAt(node, [4, 1, 5]);
    expectNear(unit(column(scene.getWorldMatrix(node), 2)), [-0.6, 0, -0.8]);
    expectNear(rotate(scene.getWorldQuaternion(node), Y), Y);
  });

  test('an update costs the written subtrees, once each, and nothing when all is still', () => {
    const { scene, cube } = cubeScene(kernels);
    const groups = Array.from({ length: 100 }, () => scene.createNode());
    const leaves = groups.flatMap((parent) => Array.from({ length: 9 }, () => cube([0, 0, 0], { parent })));
    expect(scene.update()).toMatchObject({ transformsUpdated: 1000, boundsUpdated: 900 });
    expect(scene.update()).toMatchObject({ transformsUpdated: 0, boundsUpdated: 0, staticChangeCount: 0 });
    for (const node of [groups[0], groups[0], leaves[0], leaves[500]]) scene.setPosition(node, X);
    expect(scene.update()).toMatchObject({ transformsUpdated: 11, boundsUpdated: 10 });
    expect(scene.update()).toBe(scene.update());
  });

  test.each([Array, Float32Array, Float64Array])(
    'bulk setters take a %o, copy it, and let the last write win',
    (Type) => {
      const { scene } = cubeScene(kernels);
      const made = Array.from({ length: 20 }, () => scene.createNode());
      const nodes = Int32Array.from([...made, made[0]]);
      const positions = Type.from({ length: 63 }, (_, i) => i);
      scene.setPositions(nodes, positions);
      scene.setScales(
        nodes,
        Type.from({ length: 63 }, () => 2),
      );
      scene.setQuaternions(
        nodes,
        Type.from({ length: 84 }, (_, i) => +(i % 4 === 2)),
      );
      positions.fill(0);
      const expected = made.flatMap((_, i) => {
        const at = (i || 20) * 3;
        return [-2, 0, 0, 0, 0, -2, 0, 0, 0, 0, 2, 0, at, at + 1, at + 2, 1];
      });
      expect(Array.from(scene.getWorldMatrices(made))).toEqual(expected);
      expect(Array.from(nodes)).toEqual([...made, made[0]]);
    },
  );

  test('getters hand out copies, or fill what they are given', () => {
    const { scene } = cubeScene(kernels);
    const position = [1, 2, 3];
    const node = scene.createNode({ position });
    position[0] = 9;
    scene.getPosition(node)[1] = 9;
    scene.getWorldMatrix(node).fill(9);
    const out = new Float32Array(16);
    expect(scene.getWorldMatrix(node, out)).toBe(out);
    expect(column(out, 3)).toEqual([1, 2, 3]);
  });
});
