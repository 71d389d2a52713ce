import {
  multiplyQuaternions,
  quaternionFromAxisAngle,
  quaternionFromEuler,
  quaternionFromLookAt,
} from 'helio-scene/math';
import { Euler, Quaternion } from 'three';
import { expect, test } from 'vitest';
import { codeOf, expectNear, turn } from '../support/cube-scene.ts';
import { cross, dot, minus, Random, rotate, unit } from '../support/model-math.ts';

test('a turn is anticlockwise about an axis of any length', () => {
  expectNear(quaternionFromAxisAngle([0, 5, 0], Math.PI / 2), [0, Math.SQRT1_2, 0, Math.SQRT1_2], 1e-15);
  expectNear(rotate(quaternionFromAxisAngle([1, 1, 1], (2 * Math.PI) / 3), [1, 0, 0]), [0, 1, 0], 1e-15);
});

test.each(['XYZ', 'XZY', 'YXZ', 'YZX', 'ZXY', 'ZYX'])('Euler angles in the order %s agree with three.js', (order) => {
  const random = new Random(1);
  for (let i = 0; i < 20; i++) {
    const angles = random.vector(7);
    const expected = new Quaternion().setFromEuler(new Euler(...angles, order)).toArray();
    expectNear(quaternionFromEuler(angles, order), expected, 1e-14);
  }
});

test('a product turns by its second factor first', () => {
  expectNear(rotate(multiplyQuaternions(turn([1, 0, 0], 90), turn([0, 0, 1], 90)), [1, 0, 0]), [0, 0, 1], 1e-15);
});

test('looking at a target points −Z at it, with +Y in the plane of up and on its side', () => {
  const random = new Random(2);
  for (let i = 0; i < 100; i++) {
    const [eye, target, up] = [random.vector(10), random.vector(10), random.vector(1)];
    const quaternion = quaternionFromLookAt(eye, target, up);
    const ahead = unit(minus(target, eye));
    expectNear(rotate(quaternion, [0, 0, -1]), ahead, 1e-12);
    expect(dot(rotate(quaternion, [1, 0, 0]), unit(cross(ahead, up)))).toBeCloseTo(1, 12);
  }
});

test.each([1, -1])('looking straight along up, times %d, still gives a turn', (sign) => {
  const quaternion = quaternionFromLookAt([0, 0, 0], [0, sign, 0]);
  expectNear([...rotate(quaternion, [0, 0, -1]), Math.hypot(...quaternion)], [0, sign, 0, 1], 1e-15);
});

test('what gives no turn is refused', () => {
  const calls = [
    () => quaternionFromAxisAngle([0, 0, 0], 1),
    () => quaternionFromAxisAngle([0, 1, 0], Number.NaN),
    () => quaternionFromEuler([0, 0, 0], 'XYX'),
    () => quaternionFromLookAt([1, 1, 1], [1, 1, 1]),
    () => quaternionFromLookAt([0, 0, 0], [1, 1, 1], [0, 0, 0]),
  ];
  expect(calls.map(codeOf)).toEqual(calls.map(() => 'INVALID_ARGUMENT'));
});
