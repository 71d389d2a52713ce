import fc from 'fast-check';
import { Scene } from 'helio-scene';
import { getCamera } from 'helio-scene/debug';
import { Matrix4, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { startDrag } from '../../../src/inspector/viewport/gizmo/drag.ts';
import { handleAt, layOutHandles } from '../../../src/inspector/viewport/gizmo/handles.ts';
import { poseOf, Transformer } from '../../../src/inspector/viewport/gizmo/transformer.ts';
import { Lens } from '../../../src/inspector/viewport/lens.ts';
import { expectNear, turn } from '../../support/cube-scene.ts';

const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const plus = (a, b) => a.map((value, i) => value + b[i]);

describe.each([
  ['perspective', {}, [0, 0, 0]],
  ['shifted, at the Earth’s radius', { shift: [0.1, -0.2] }, [4e6, 3e6, -4e6]],
  ['orthographic', { projection: 'orthographic', height: 12 }, [5, 0, 0]],
])('a drag seen by a camera that is %s', (_, camera, pivot) => {
  const pose = { pivot, axes: [X, Y, Z] };
  const look = (from) => {
    const view = new Scene().createView();
    view.setCamera({ ...camera, position: plus(pivot, from), target: pivot });
    view.setViewport(1600, 1200);
    // The view's own projection is the oracle. The page has half as many pixels.
    const pixel = (offset) =>
      Object.values(view.pixelFromPoint(plus(pivot, offset)))
        .slice(0, 2)
        .map((n) => n / 2);
    return { lens: new Lens(getCamera(view), 800, 600), pixel };
  };
  const { lens, pixel } = look([6, 5, 8]);
  const drag = (mode, kind, axis, [from, ...way], step = 0) => {
    const follow = startDrag(mode, { kind, axis }, pose, pixel(from), lens);
    return way.map((offset) => follow(pixel(offset), lens, step)).at(-1);
  };

  test('keeps the gripped point under the pointer', () => {
    expectNear(drag('move', 'axis', 0, [X, [3.3, 0, 0]]).along, [2.3, 0, 0]);
    expectNear(
      drag('move', 'plane', 1, [
        [1, 0, 1],
        [-2, 0, 1.5],
      ]).along,
      [-3, 0, 0.5],
    );
    expectNear(
      pixel(
        drag('move', 'free', 0, [
          [0, 0, 0],
          [2, 1, -3],
        ]).along,
      ),
      pixel([2, 1, -3]),
      1e-4,
    );
    expectNear(drag('scale', 'axis', 2, [Z, [0, 0, 2.5]]).factors, [1, 1, 2.5]);
    expectNear(
      drag('scale', 'plane', 2, [
        [1, 1, 0],
        [0.5, 0.5, 0],
      ]).factors,
      [0.5, 0.5, 1],
    );
  });

  test('turns past half a turn', () => {
    expect(drag('rotate', 'axis', 1, [Z, X, [0, 0, -1], [-2, 0, 0]]).angle).toBeCloseTo(1.5 * Math.PI, 5);
  });

  test('snaps, and never flattens', () => {
    expect(drag('move', 'axis', 0, [X, [3.3, 0, 0]], 0.5).along).toEqual([2.5, 0, 0]);
    expect(drag('rotate', 'axis', 1, [Z, [0.9, 0, 1]], Math.PI / 12).angle).toBeCloseTo(Math.PI / 4, 12);
    expect(drag('scale', 'axis', 0, [X, [-3, 0, 0]], 0.1).factors).toEqual([0.01, 1, 1]);
  });

  test('finds the handle under the pointer', () => {
    const on = (mode, way) => {
      const handle = handleAt(
        layOutHandles(mode, pose, lens),
        pixel(way.map((n) => n * 96 * lens.unitsPerPixel(pivot))),
      );
      return handle && `${handle.kind} ${handle.axis}`;
    };
    const found = [
      [0, 0.9, 0],
      [0.4, 0, 0.4],
      [0, 0, 0],
      [-0.9, 0, 0],
    ].map((way) => on('move', way));
    expect(found).toEqual(['axis 1', 'plane 1', 'free 0', null]);
    expect([on('rotate', [0.6, 0, 0.6]), on('rotate', [-0.6, 0, -0.6])]).toEqual(['axis 1', null]);
  });

  test('hides what is seen end on, and rolls a ring that is seen edge on', () => {
    const front = look([0, 0, 10]);
    const names = layOutHandles('move', pose, front.lens).map(({ kind, axis }) => `${kind} ${axis}`);
    expect(names).toEqual(['free 0', 'axis 0', 'axis 1', 'plane 2']);
    const roll = startDrag('rotate', { kind: 'axis', axis: 1 }, pose, [400, 300], front.lens);
    expect(roll([448, 280], front.lens, 0).angle).toBeCloseTo(0.5, 6);
  });
});

test('a pointer past the horizon asks for nothing', () => {
  const view = new Scene().createView();
  view.setCamera({ position: [0, 1, 10] });
  const lens = new Lens(getCamera(view), 1920, 1080);
  const pose = { pivot: [0, 0, 0], axes: [X, Y, Z] };
  for (const grip of [
    { kind: 'plane', axis: 1 },
    { kind: 'axis', axis: 2 },
  ]) {
    expect(startDrag('move', grip, pose, [960, 640], lens)([960, 500], lens, 0)).toBe(null);
  }
});

const number = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((n) => n / 100);
const triple = (each) => fc.tuple(each, each, each);
const size = fc.tuple(fc.constantFrom(1, 1, 0.3, 2.5), fc.constantFrom(1, 1, -1)).map(([a, b]) => a * b);
const placement = fc.record({
  position: triple(number(-9, 9)),
  quaternion: fc.tuple(fc.constantFrom(X, Y, [1, 2, 3]), fc.constantFrom(0, 90, 37)).map((args) => turn(...args)),
  scale: triple(size),
});
const motions = fc.oneof(
  fc.record({ mode: fc.constant('move'), along: triple(number(-5, 5)) }),
  fc.record({ mode: fc.constant('rotate'), about: fc.constantFrom(X, Y, [0.6, 0, 0.8]), angle: number(-7, 7) }),
  fc.record({ mode: fc.constant('scale'), factors: triple(fc.constantFrom(1, 1, 0.4, 3)) }),
);

test('nodes follow a motion in world space under any parents, and come back', () => {
  const cases = fc.record({
    places: fc.array(placement, { minLength: 5, maxLength: 5 }),
    tried: motions,
    motion: motions,
    space: fc.constantFrom('world', 'local'),
    far: fc.constantFrom(0, 6e6),
  });
  const check = ({ places, tried, motion, space, far }) => {
    const scene = new Scene({ kernels: 'twin' });
    const top = scene.createNode({ ...places[0], parent: scene.createNode({ position: [far, 0, far] }) });
    const parent = scene.createNode({ ...places[1], parent: top });
    const nodes = [parent, parent].map((above, i) => scene.createNode({ ...places[2 + i], parent: above }));
    // This one has a shear of its own, and a mirror that came after it.
    scene.setParent(nodes[1], null, { keepWorld: true });
    scene.setScale(nodes[1], places[4].scale);
    const before = nodes.map((node) => scene.getWorldMatrix(node));
    const local = () => [scene.getPosition(nodes[0]), scene.getQuaternion(nodes[0]), scene.getScale(nodes[0])];
    const localBefore = local();
    const pose = poseOf(scene, nodes, { mode: motion.mode, space, pivot: 'origin' });

    const axes = new Matrix4().makeBasis(...pose.axes.map((axis) => new Vector3(...axis)));
    const map = new Matrix4();
    if (motion.mode === 'move') map.makeTranslation(new Vector3(...motion.along).applyMatrix4(axes));
    if (motion.mode === 'rotate') map.makeRotationAxis(new Vector3(...motion.about), motion.angle);
    if (motion.mode === 'scale')
      map
        .makeScale(...motion.factors)
        .premultiply(axes)
        .multiply(axes.clone().invert());
    const toPivot = new Matrix4().makeTranslation(...pose.pivot);

    const transformer = new Transformer(scene, nodes, pose);
    if (tried.mode === motion.mode) transformer.apply(tried);
    transformer.apply(motion);
    nodes.forEach((node, i) => {
      const expected = new Matrix4().fromArray(before[i]).premultiply(toPivot.clone().invert());
      expectNear(scene.getWorldMatrix(node), expected.premultiply(map).premultiply(toPivot).elements, 1e-5);
    });
    transformer.restore();
    for (const [i, node] of nodes.entries()) expectNear(scene.getWorldMatrix(node), before[i], 1e-8);
    expect(local()).toEqual(localBefore);
  };
  fc.assert(fc.property(cases, check), { seed: 10, numRuns: 500 });
});

test('a drag changes only the numbers that it has to', () => {
  const scene = new Scene();
  const parent = scene.createNode({ scale: [-2, 2, 2], position: [6e6, 0, 0] });
  const node = scene.createNode({ parent, position: [0.1, 0.2, 0.3], scale: [1, -3, 1], quaternion: turn(Y, 30) });
  const after = (motion, space) => {
    const transformer = new Transformer(scene, [node], poseOf(scene, [node], { ...motion, space, pivot: 'origin' }));
    transformer.apply(motion);
    const local = [scene.getPosition(node), scene.getQuaternion(node), scene.getScale(node)];
    transformer.restore();
    return local;
  };
  expect(after({ mode: 'move', along: [0, 1, 0] }, 'world')).toEqual([[0.1, 0.7, 0.3], turn(Y, 30), [1, -3, 1]]);
  const [position, quaternion, scale] = after({ mode: 'rotate', about: Y, angle: Math.PI / 2 }, 'world');
  expect([position, scale]).toEqual([
    [0.1, 0.2, 0.3],
    [1, -3, 1],
  ]);
  expectNear(quaternion, turn(Y, -60));
  const scaled = after({ mode: 'scale', factors: [1, 2, 1] }, 'local');
  expect(scaled).toEqual([[0.1, 0.2, 0.3], turn(Y, 30), [1, -6, 1]]);
});

test('a node under a flat one is left alone, and so is one that is destroyed meanwhile', () => {
  const scene = new Scene();
  const [gone, free] = [scene.createNode(), scene.createNode()];
  const pressed = scene.createNode({ parent: scene.createNode({ scale: [1, 0, 1] }) });
  const transformer = new Transformer(scene, [gone, pressed, free], { pivot: [0, 0, 0], axes: [X, Y, Z] });
  scene.destroyNode(gone);
  transformer.apply({ mode: 'move', along: X });
  expect([transformer.stuck, scene.getPosition(pressed), scene.getPosition(free)]).toEqual([[pressed], [0, 0, 0], X]);
});
