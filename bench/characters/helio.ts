// Its update also fits each character's bounds to the pose, and keeps the spatial index up to date.
import { Scene } from 'helio-scene';
import { animationsOf, getWorldVertices, skinsOf } from 'helio-scene/animation';
import { BIND, CLIPS, type Crowd, GEOMETRY, JOINTS, type Member } from './character.ts';

export function build(members: readonly Member[], variant = ''): Crowd {
  const scene = new Scene({ kernels: variant === 'twin' ? 'twin' : 'auto' });
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(GEOMETRY) }] });
  const inverseBindMatrices = BIND.flatMap(([x, y, z]) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1]);
  const skeleton = scene.skeletons.create({ inverseBindMatrices });
  const clips = CLIPS.map(({ times, turns, hips }) => {
    const tracks = turns.map((values, target) => ({ target, property: 'quaternion' as const, times, values }));
    return scene.clips.create({ tracks: [...tracks, { property: 'position', times, values: hips }] });
  });

  const bodies = members.map(({ position, start, speed, weights }) => {
    const root = scene.createNode({ position });
    const joints: number[] = [];
    for (const { parent, offset } of JOINTS)
      joints.push(scene.createNode({ parent: joints[parent] ?? root, position: offset }));
    const body = scene.createNode({ parent: root, mesh });
    skinsOf(scene).set(body, { skeleton, joints });
    const playbacks = weights.map((weight, i) => ({ clip: clips[i], time: start, speed, weight }));
    animationsOf(scene).set(root, { targets: joints, playbacks });
    return body;
  });
  return { update: (dt) => scene.update(dt), verticesOf: (member) => getWorldVertices(scene, bodies[member]) };
}
