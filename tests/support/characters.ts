// Small skinned and morphed meshes, and a check for numbers that hold to a tolerance.
import { boxGeometry } from 'helio-scene';
import { morphsOf, skinsOf } from 'helio-scene/animation';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { sphereGeometry } from 'helio-scene/shapes';
import { Matrix4, Vector3 } from 'three';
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

/** A ball with random joints, weights and morph targets, on a random tree of joints. */
export function randomCreature(scene, random, place) {
  const between = (size) => (random() * 2 - 1) * size;
  const vector = (size) => [between(size), between(size), between(size)];
  const ball = sphereGeometry({ segments: 8, rings: 6 });
  const list = (perVertex, item) => Array.from({ length: (ball.positions.length / 3) * perVertex }, item);
  const geometry = scene.geometries.create({
    ...ball,
    joints: list(8, () => Math.floor(random() * 5) * 2),
    weights: list(8, () => Math.max(between(1), 0) ** 4),
    morphTargets: [{ positions: list(3, () => between(0.2)) }, {}, { positions: list(3, () => random()) }],
  });
  const joints = [scene.createNode({ position: place })];
  while (joints.length < 9) joints.push(scene.createNode({ parent: joints[Math.floor(random() * joints.length)] }));
  const inverseBindMatrices = joints.flatMap(
    () => new Matrix4().makeRotationX(between(3)).setPosition(...vector(1)).elements,
  );
  const node = scene.createNode({ mesh: scene.meshes.create({ primitives: [{ geometry }] }) });
  skinsOf(scene).set(node, { skeleton: scene.skeletons.create({ inverseBindMatrices }), joints });

  function pose() {
    for (const each of [node, ...joints.slice(1)]) {
      scene.setPosition(each, vector(2));
      scene.setQuaternion(each, quaternionFromAxisAngle(vector(1), between(3)));
      scene.setScale(
        each,
        vector(0.4).map((part) => part + 1),
      );
    }
    morphsOf(scene).set(node, { weights: vector(2) });
  }

  /** The formula of glTF 2.0, from `place`. */
  function vertices() {
    const { positions, joints: places, weights, morphTargets, vertexCount } = scene.geometries.get(geometry);
    const matrices = joints.map((joint, i) => {
      const world = new Matrix4().fromArray(scene.getWorldMatrix(joint));
      for (let axis = 0; axis < 3; axis++) world.elements[12 + axis] -= place[axis];
      return world.multiply(new Matrix4().fromArray(inverseBindMatrices, i * 16));
    });
    return Array.from({ length: vertexCount }, (_, v) => {
      const point = new Vector3().fromArray(positions, v * 3);
      for (const target of [0, 2]) {
        const shift = new Vector3().fromArray(morphTargets[target].positions, v * 3);
        point.addScaledVector(shift, morphsOf(scene).get(node).weights[target]);
      }
      const sum = new Vector3();
      for (let i = v * 8; i < v * 8 + 8; i++)
        sum.addScaledVector(point.clone().applyMatrix4(matrices[places[i]]), weights[i]);
      return sum.toArray().map((value, axis) => value + place[axis]);
    }).flat();
  }
  return { node, geometry, pose, vertices };
}
