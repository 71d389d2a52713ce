// What a scene keeps up bit by bit, against a new scene that works it all out from the saved file.

import { boxGeometry, Scene } from 'helio-scene';
import { animationsOf, getWorldVertices, morphsOf, skinsOf } from 'helio-scene/animation';
import { cloneNode, editGeometry, historyOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { queryBox } from 'helio-scene/queries';
import { expect, test } from 'vitest';
import { random as createRandom } from '../../../bench/worlds/random.ts';
import { boundCube, expectNear, KERNELS, ramp, translation } from '../../support/characters.ts';
import { nodesInOrder } from '../../support/describe-scene.ts';

const CASES = KERNELS.flatMap((kernels) => [1, 2, 3].map((seed) => [kernels, seed + KERNELS.indexOf(kernels) * 3]));

test.each(CASES)('%s, seed %d: poses, bounds and the index stay right through random edits', async (kernels, seed) => {
  const random = createRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const vector = (size) => [0, 1, 2].map(() => (random() - 0.5) * size);
  const turn = () => quaternionFromAxisAngle(vector(1), random() * 6);
  const scene = new Scene({ kernels });
  const [animations, skins, morphs] = [animationsOf, skinsOf, morphsOf].map((of) => of(scene));
  const morphTargets = [{ positions: boxGeometry().positions.map(() => random()) }];
  const shapes = [
    { ...boundCube((x) => +(x > 0)), morphTargets },
    boundCube(() => 2),
    { ...boxGeometry(), morphTargets },
  ];
  const geometries = shapes.map((shape) => scene.geometries.create(shape));
  const meshes = [[0], [1], [2], [0, 2]].map((list) =>
    scene.meshes.create({ primitives: list.map((i) => ({ geometry: geometries[i] })) }),
  );
  const bind = () => ({ inverseBindMatrices: [0, 1].flatMap(() => translation(...vector(4))) });
  const skeleton = scene.skeletons.create(bind());
  const clips = [
    ramp(scene, 'position', vector(9), vector(9)),
    ramp(scene, 'position', vector(9), vector(9), { target: 1, seconds: 0.7 }),
    ramp(scene, 'quaternion', turn(), turn()),
    ramp(scene, 'weights', -1, 3),
  ];
  const node = () => pick(nodesInOrder(scene)) ?? scene.createNode();
  const options = () => ({
    fade: pick([0, 0.5]),
    layer: pick([0, 1]),
    additive: random() < 0.2,
    weight: pick([1, 0.4]),
    loop: random() < 0.7,
  });
  const edits = [
    ...[0, 1].map(
      () => () => scene.createNode({ parent: pick([null, node()]), mesh: pick(meshes), position: vector(20) }),
    ),
    () => scene.nodeCount < 30 && cloneNode(scene, node()),
    () => scene.destroyNode(node()),
    () => scene.setParent(node(), pick([null, node()])),
    () => scene.setPosition(node(), vector(20)),
    () => scene.setQuaternion(node(), turn()),
    () => scene.setMesh(node(), pick([null, ...meshes])),
    ...[0, 1].map(() => () => skins.set(node(), { skeleton, joints: [node(), node()] })),
    () => morphs.set(node(), { weights: [random() * 4 - 2] }),
    () => pick([skins, morphs, animations]).destroy(node()),
    () => scene.skeletons.set(skeleton, bind()),
    () => editGeometry(scene, pick(geometries), ({ positions }) => positions.fill(random() * 3, 0, 1)),
    () => animations.play(node(), pick(clips), options()),
    () => animations.blend(node(), pick(clips), options()),
    () => animations.stop(node(), null, options()),
    () => scene.getWorldBounds(node()),
  ];
  const tryEdit = (edit) => {
    try {
      edit();
    } catch (error) {
      if (error.code !== 'CYCLE' && error.code !== 'STALE_HANDLE') throw error;
    }
  };

  let deformed = 0;
  for (let round = 0; round < 60; round++) {
    historyOf(scene).transaction(() => Array.from({ length: 5 }, () => tryEdit(pick(edits))));
    if (random() < 0.3) scene.update(0.1);
    if (random() < 0.25) tryEdit(() => historyOf(scene).undo());
    scene.update();
    const fresh = await loadScene(await saveScene(scene));
    // A clip that has ended poses its targets once more in a new scene, and here after an edit.
    for (const each of animations.nodes()) animations.resume(each);
    for (const each of [scene, fresh]) each.update(0.2);
    for (const ours of scene.meshRenderers.nodes()) {
      const theirs = fresh.findById(scene.getId(ours));
      const vertices = getWorldVertices(scene, ours);
      expectNear(vertices, getWorldVertices(fresh, theirs), 1e-7);
      expectNear(
        Object.values(scene.getWorldBounds(ours)).flat(),
        Object.values(fresh.getWorldBounds(theirs)).flat(),
        1e-4,
      );
      for (let at = 0; at < vertices.length; at += 15) {
        const around = (margin) => vertices.slice(at, at + 3).map((value) => value + margin);
        expect(queryBox(scene, { min: around(-1e-5), max: around(1e-5) })).toContain(ours);
      }
      if (skins.has(ours)) deformed++;
    }
    fresh.dispose();
  }
  expect(deformed).toBeGreaterThan(20);
});
