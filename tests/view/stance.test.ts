// The camera's ways that allocate nothing, against the general functions that they stand in for.
import { Scene } from 'helio-scene';
import { expect, test } from 'vitest';
import { checkQuaternion, frameFromQuaternion, quaternionFromLookAt } from '../../src/base/rotation.ts';
import { describesCamera, makeCamera } from '../../src/graph/components/camera.ts';
import { rigidPose } from '../../src/graph/world-space.ts';
import { Stance } from '../../src/view/stance.ts';
import { codeOf, expectNear } from '../support/cube-scene.ts';
import { Random } from '../support/model-math.ts';

const SIZES = [1, 1, 1, -2, 0, 1e-9, 1e-170, 1e150];

test('a stance is the pose that the general functions give, for axes of any size and direction', () => {
  const random = new Random(1);
  const scene = new Scene();
  const { graph } = scene.stages;
  const stance = new Stance();
  const expectFrame = (frame) => expectNear(stance.frame.flat(), frame.flat(), 1e-9);
  for (let i = 0; i < 500; i++) {
    const size = random.pick(SIZES) || 1;
    const quaternion = [...random.vector(1), 0.5].map((value) => value * size);
    stance.turnTo(quaternion);
    expectFrame(frameFromQuaternion(checkQuaternion('quaternion', quaternion)));

    const target = random.vector(9).map((value) => value * size);
    const up = random.pick([undefined, target, random.vector(1)]);
    stance.moveTo([0, 0, 0]);
    stance.lookAt(target, up);
    expectFrame(frameFromQuaternion(quaternionFromLookAt([0, 0, 0], target, up)));

    const parent = scene.createNode({ scale: [0, 1, 2].map(() => random.pick(SIZES)) });
    const row = graph.handles.row(scene.createNode({ parent, quaternion, position: random.vector(5) }));
    expect(stance.follow(graph, row).position).toEqual(rigidPose(graph, row).position);
    expectFrame(rigidPose(graph, row).frame);
  }
});

test('a lens is kept only for options that would make it again', () => {
  const changes = [{}, { near: 0.1 }, { near: 2 }, { far: 9 }, { aspect: 2 }, { aspect: null }, { shift: [0, 1] }];
  const lenses = [{}, { fovY: 1 }, ...[1, 2].map((height) => ({ projection: 'orthographic', height }))];
  const all = lenses.flatMap((lens) => changes.map((change) => ({ ...lens, ...change })));
  const textOf = (options) => JSON.stringify(makeCamera(options));
  for (const a of all) for (const b of all) expect(describesCamera(a, makeCamera(b))).toBe(textOf(a) === textOf(b));
});

test.each([
  { near: null },
  { shift: null },
  { quaternion: [0, 0, 0, 0] },
  { target: [7, 8, 9] },
  { target: [1, '2', 3] },
])('a camera with %o is refused, and the view keeps the one that it had', (fault) => {
  const view = new Scene().createView();
  view.setCamera({ position: [1, 2, 3], target: [0, 0, 0] });
  const ray = view.rayFromPixel(5, 5);
  expect(codeOf(() => view.setCamera({ position: [7, 8, 9], ...fault }))).toBe('INVALID_ARGUMENT');
  expect(view.rayFromPixel(5, 5)).toEqual(ray);
});
