import { Scene } from 'helio-scene';
import { animationsOf, morphsOf } from 'helio-scene/animation';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { Quaternion } from 'three';
import { describe, expect, test } from 'vitest';
import { random as createRandom } from '../../../bench/worlds/random.ts';
import { expectNear, KERNELS } from '../../support/characters.ts';

describe.each(KERNELS)('%s', (kernels) => {
  /** Gives the function that poses a node at a time. */
  function poser(...tracks) {
    const scene = new Scene({ kernels });
    const node = scene.createNode();
    const animations = animationsOf(scene);
    animations.play(node, scene.clips.create({ tracks }), { loop: false });
    const at = (time) => {
      animations.seek(node, time);
      scene.update();
      return {
        position: scene.getPosition(node),
        quaternion: scene.getQuaternion(node),
        morph: morphsOf(scene).get(node),
      };
    };
    return { at, scene, node };
  }

  test.each([
    ['step', [10, 10, 10, 20, 20, 50, 50]],
    ['linear', [10, 10, 15, 20, 27.5, 50, 50]],
  ])('a %s curve, before, at, between and after its keys', (interpolation, expected) => {
    const { at } = poser({
      property: 'position',
      interpolation,
      times: [1, 2, 4],
      values: [10, 0, 0, 20, 0, 0, 50, 0, 0],
    });
    expect([0, 1, 1.5, 2, 2.5, 4, 9].map((time) => at(time).position[0])).toEqual(expected);
  });

  test('two keys at one time make a jump', () => {
    const { at } = poser({ property: 'position', times: [0, 1, 1, 2], values: [0, 0, 0, 1, 0, 0, 5, 0, 0, 7, 0, 0] });
    expect([0.5, 1, 1.5].map((time) => at(time).position[0])).toEqual([0.5, 5, 6]);
  });

  test('a cubic curve with the right tangents is the polynomial itself', () => {
    // x = t³, y = t², z = 1 − t
    const key = (t) => [...[3 * t * t, 2 * t, -1], ...[t ** 3, t * t, 1 - t], ...[3 * t * t, 2 * t, -1]];
    const times = [0, 0.5, 3];
    const { at } = poser({ property: 'position', interpolation: 'cubic', times, values: times.flatMap(key) });
    for (const t of [0.1, 0.5, 1.7, 3]) expectNear(at(t).position, [t ** 3, t * t, 1 - t]);
  });

  test('a cubic turn has length 1, and stays a turn where its curve passes through zero', () => {
    const key = (q) => [0, 0, 0, 0, ...q, 0, 0, 0, 0];
    const values = [key([0, 0, 0, 1]), key([0, 1, 0, 0]), key([0, -1, 0, 0])].flat();
    const { at } = poser({ property: 'quaternion', interpolation: 'cubic', times: [0, 1, 2], values });
    expectNear(at(0.5).quaternion, [0, Math.SQRT1_2, 0, Math.SQRT1_2]);
    expect(at(1.5).quaternion).toEqual([0, 1, 0, 0]);
  });

  test('a turn goes the short way at an even speed, as three.js has it, over any angle', () => {
    const random = createRandom(5);
    const axis = () => [random() - 0.5, random() - 0.5, random() - 0.5];
    for (const angle of [0, 1e-7, 0.01, 0.3, 2, 3.14, 3.15, 5, 6.28]) {
      const from = new Quaternion(...quaternionFromAxisAngle(axis(), random() * 6));
      const to = from.clone().multiply(new Quaternion(...quaternionFromAxisAngle(axis(), angle)));
      const { at, scene } = poser({ property: 'quaternion', times: [0, 1], values: [...from, ...to] });
      for (const t of [0.1, 0.5, 0.8]) expectNear(at(t).quaternion, from.clone().slerp(to, t).toArray(), 1e-6);
      scene.dispose();
    }
  });

  test('keys of any length are turns', () => {
    const { at } = poser({ property: 'quaternion', times: [0, 1], values: [0, 0, 0, 0, 0, 7, 0, 0] });
    expectNear(at(1 / 3).quaternion, [0, 0.5, 0, Math.sqrt(0.75)]);
  });

  test('a position keeps its millimetres at the radius of the Earth', () => {
    const { at } = poser({ property: 'position', times: [0, 1], values: [6378137.001, 0, 0, 6378137.005, 0, 0] });
    expectNear(at(0.25).position, [6378137.002, 0, 0], 1e-8);
  });

  test('morph weights, any number of them, and one by itself', () => {
    const { at } = poser(
      { property: 'weights', times: [0, 1], values: [0, 1, 2, 3, 4, 2, 3, 4, 5, 6] },
      { property: 'weights', firstWeight: 6, interpolation: 'cubic', times: [0, 1], values: [0, 0, 0, 0, -2, 0] },
    );
    expect(at(0.5).morph).toEqual({ weights: [1, 2, 3, 4, 5, 0, -1] });
  });

  test('a node that gets its morph weights from a clip has them in the first frame, though the heap grows', () => {
    const scene = new Scene({ kernels });
    const clip = scene.clips.create({ tracks: [{ property: 'weights', times: [0], values: [0.25, 0.5] }] });
    const mesh = scene.meshes.create({ primitives: [] });
    const nodes = Array.from({ length: 2000 }, () => scene.createNode({ mesh }));
    for (const node of nodes) animationsOf(scene).play(node, clip);
    scene.update();
    expect(new Set(nodes.map((node) => String(morphsOf(scene).get(node).weights)))).toEqual(new Set(['0.25,0.5']));
  });

  test('a scale that passes through zero turns the winding, as a setter would', () => {
    const { at, scene, node } = poser({ property: 'scale', times: [0, 1], values: [1, 1, 1, -1, 1, 1] });
    const geometry = scene.geometries.create({ positions: [-1, -1, 0, 1, -1, 0, 0, 1, 0] });
    scene.setMesh(node, scene.meshes.create({ primitives: [{ geometry }] }));
    at(1);
    expect(scene.raycast({ origin: [0, 0, 5], direction: [0, 0, -1] })?.distance).toBe(5);
  });
});

test.each([
  [{ property: 'colour' }, /property must be one that can be animated/],
  [{ property: 'material.baseColorTexture.uvSet' }, /property must be/],
  [{ property: 'constructor' }, /property must be/],
  [{ times: [1, 0] }, /times\[1\] must be 1 or more/],
  [{ values: [1, 2, 3] }, /3 numbers for each of the 2 times/],
  [{ property: 'weights', values: [1, 2, 3] }, /1 numbers for each/],
  [{ values: [0, 0, 0, 0, 0, Number.NaN] }, /values\[5\]/],
  [{ firstWeight: 1 }, /firstWeight/],
])('a track of %j is refused', (change, message) => {
  const track = { property: 'position', times: [0, 1], values: [0, 0, 0, 1, 1, 1], ...change };
  expect(() => new Scene().clips.create({ tracks: [track] })).toThrow(message);
});
