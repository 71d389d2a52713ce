// three        A mixer for each character, then what WebGLRenderer.render does: updateMatrixWorld and Skeleton.update.
// three:tuned  One mixer for all, and no matrix is updated but those of the bones.
//
// Neither fits any bounds to a pose: three.js does that only by skinning every vertex on the CPU.
import * as THREE from 'three';
import { BIND, CLIPS, type Crowd, GEOMETRY, JOINTS, type Member } from './character.ts';

export function build(members: readonly Member[], variant = ''): Crowd {
  const tuned = variant === 'tuned';
  const scene = new THREE.Scene();
  const geometry = new THREE.BufferGeometry()
    .setIndex(GEOMETRY.indices)
    .setAttribute('position', new THREE.BufferAttribute(GEOMETRY.positions, 3))
    .setAttribute('skinIndex', new THREE.BufferAttribute(GEOMETRY.joints, 4))
    .setAttribute('skinWeight', new THREE.BufferAttribute(GEOMETRY.weights, 4));
  const material = new THREE.MeshBasicMaterial();
  const inverses = BIND.map(([x, y, z]) => new THREE.Matrix4().makeTranslation(-x, -y, -z));
  const clips = CLIPS.map(({ seconds, times, turns, hips }) => {
    const shared = new Float32Array(times);
    const tracks = turns.map(
      (values, joint) => new THREE.QuaternionKeyframeTrack(`j${joint}.quaternion`, shared, values),
    );
    return new THREE.AnimationClip('', seconds, [
      ...tracks,
      new THREE.VectorKeyframeTrack('j0.position', shared, hips),
    ]);
  });
  const mixers = tuned ? [new THREE.AnimationMixer(scene)] : [];

  const bodies = members.map(({ position, start, speed, weights }) => {
    const root = new THREE.Group();
    root.position.fromArray(position);
    const bones = JOINTS.map(() => new THREE.Bone());
    JOINTS.forEach(({ parent, offset }, joint) => {
      bones[joint].name = `j${joint}`;
      bones[joint].position.fromArray(offset);
      (bones[parent] ?? root).add(bones[joint]);
    });
    const body = new THREE.SkinnedMesh(geometry, material);
    body.bind(new THREE.Skeleton(bones, inverses), new THREE.Matrix4());
    scene.add(root.add(body));
    root.updateMatrixWorld();
    if (!tuned) mixers.push(new THREE.AnimationMixer(root));
    weights.forEach((weight, i) => {
      Object.assign(mixers[mixers.length - 1].clipAction(clips[i], root).play(), {
        time: start,
        timeScale: speed,
        weight,
      });
    });
    return body;
  });

  return {
    update(dt) {
      for (const mixer of mixers) mixer.update(dt);
      if (!tuned) scene.updateMatrixWorld();
      for (const { skeleton } of bodies) {
        if (tuned) skeleton.bones[0].updateMatrixWorld();
        skeleton.update();
      }
    },
    verticesOf(member) {
      const matrices = bodies[member].skeleton.boneMatrices as Float32Array;
      const { positions, joints, weights } = GEOMETRY;
      return Array.from({ length: positions.length / 3 }, (_, vertex) => {
        const sum = new THREE.Vector3();
        for (let i = vertex * 4; i < vertex * 4 + 4; i++) {
          const matrix = new THREE.Matrix4().fromArray(matrices, joints[i] * 16);
          sum.addScaledVector(new THREE.Vector3().fromArray(positions, vertex * 3).applyMatrix4(matrix), weights[i]);
        }
        return sum.toArray();
      }).flat();
    },
  };
}
