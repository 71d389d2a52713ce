// Small skinned and morphed meshes, and a check for numbers that hold to a tolerance.
import { boxGeometry } from 'helio-scene';
import { skinsOf } from 'helio-scene/animation';
import { expect } from 'vitest';

export const KERNELS = ['simd', 'twin'];

export const translation = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

export function expectNear(actual, expected, tolerance = 1e-9) {
  expect(actual.length).toBe(expected.length);
  const worst = Array.from(expected).findIndex((value, i) => !(Math.abs(actual[i] - value) <= tolerance));
  if (worst >= 0) expect(`[${worst}] ${actual[worst]}`).toBe(`[${worst}] ${expected[worst]} ± ${tolerance}`);
}

/** A unit cube whose vertices each follow the one joint that `jointOf(x, y, z)` names. */
export function boundCube(jointOf = () => 0) {
  const box = boxGeometry();
  const vertices = Array.from({ length: box.positions.length / 3 }, (_, i) => box.positions.slice(i * 3, i * 3 + 3));
  return {
    ...box,
    joints: vertices.flatMap((vertex) => [jointOf(...vertex), 0, 0, 0]),
    weights: vertices.flatMap(() => [1, 0, 0, 0]),
  };
}

/** A group that holds a cube and its one joint. */
export function skinnedCube(scene, options = {}) {
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(boundCube()) }] });
  const group = scene.createNode({ name: 'Group' });
  const cube = scene.createNode({ name: 'Cube', parent: group, mesh, ...options });
  const joint = scene.createNode({ name: 'Joint', parent: group });
  const skeleton = scene.skeletons.create({ inverseBindMatrices: translation(0, 0, 0) });
  skinsOf(scene).set(cube, { skeleton, joints: [joint] });
  return { group, cube, joint, mesh, skeleton };
}

/** A clip that holds one property at a value, or takes it evenly from one to another in `seconds`. */
export function ramp(scene, property, from, to = from, { seconds = 1, ...track } = {}) {
  return scene.clips.create({ tracks: [{ property, times: [0, seconds], values: [from, to].flat(), ...track }] });
}
