// A skinned character of five joints, with a sword on the joint of its right arm.
import type { NodeHandle, Scene } from 'helio-scene';
import { animationsOf, skinsOf } from 'helio-scene/animation';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { box, model, type Part, primitive, type Triple, times } from './parts.ts';

/** The layer by which triggers tell the player from the scenery. */
export const PLAYER = 2;

const STEEL: Triple = [0.55, 0.58, 0.62];
const CLOTH: Triple = [0.6, 0.04, 0.03];

/** Each joint with the parts that follow it. The first is the parent of the others. The knight faces +Z. */
const LIMBS: { name: string; at: Triple; parts: Part[] }[] = [
  {
    name: 'Hips',
    at: [0, 0, 0],
    parts: [box([0.6, 0.7, 0.35], [0, 1.15, 0], CLOTH), box([0.36, 0.4, 0.38], [0, 1.72, 0], STEEL)],
  },
  { name: 'LeftLeg', at: [0.16, 0.8, 0], parts: [box([0.24, 0.8, 0.26], [0.16, 0.4, 0], STEEL)] },
  { name: 'RightLeg', at: [-0.16, 0.8, 0], parts: [box([0.24, 0.8, 0.26], [-0.16, 0.4, 0], STEEL)] },
  { name: 'LeftArm', at: [0.41, 1.42, 0], parts: [box([0.2, 0.7, 0.22], [0.41, 1.13, 0], STEEL)] },
  { name: 'RightArm', at: [-0.41, 1.42, 0], parts: [box([0.2, 0.7, 0.22], [-0.41, 1.13, 0], STEEL)] },
];

/** Turns a joint about X through these angles, evenly over `seconds`. */
const swing = (target: number, seconds: number, angles: number[]) => ({
  target,
  property: 'quaternion' as const,
  times: angles.map((_, key) => (key * seconds) / (angles.length - 1)),
  values: angles.flatMap((angle) => quaternionFromAxisAngle([1, 0, 0], angle)),
});

export function buildKnight(scene: Scene): { knight: NodeHandle; sword: NodeHandle } {
  const knight = scene.createNode({ name: 'Knight' });
  const joints: NodeHandle[] = [];
  for (const { name, at } of LIMBS) joints.push(scene.createNode({ name, parent: joints[0] ?? knight, position: at }));

  const shape = primitive(
    scene,
    LIMBS.flatMap(({ parts }) => parts),
  );
  const jointOfVertex = LIMBS.flatMap(({ parts }, joint) =>
    parts.flatMap(({ shape: { positions } }) => times(positions.length / 3, () => joint)),
  );
  scene.geometries.update(shape.geometry, {
    joints: jointOfVertex.flatMap((joint) => [joint, 0, 0, 0]),
    weights: jointOfVertex.flatMap(() => [1, 0, 0, 0]),
  });
  const body = scene.createNode({ name: 'Body', parent: knight });
  scene.meshRenderers.set(body, { mesh: scene.meshes.create({ primitives: [shape] }), layers: 1 | PLAYER });
  const inverseBindMatrices = LIMBS.flatMap(({ at: [x, y, z] }) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1]);
  skinsOf(scene).set(body, { skeleton: scene.skeletons.create({ inverseBindMatrices }), joints });

  const stride = (target: number, reach: number) => swing(target, 0.6, [reach, -reach, reach]);
  const clips = [
    { name: 'Stand', tracks: [swing(3, 3, [0.05, -0.05, 0.05]), swing(4, 3, [-0.2, -0.3, -0.2])] },
    { name: 'Run', tracks: [stride(1, 0.8), stride(2, -0.8), stride(3, -0.7), stride(4, 0.4)] },
    { name: 'Strike', tracks: [swing(4, 0.4, [-0.2, -2.4, -1.2, 0, -0.2])] },
  ];
  animationsOf(scene).set(knight, { targets: joints, clips: clips.map((clip) => scene.clips.create(clip)) });

  const blade = [box([0.04, 0.12, 1.1], [0, 0, 0.7], [0.9, 0.9, 0.95]), box([0.08, 0.36, 0.06], [0, 0, 0.16], CLOTH)];
  const sword = scene.createNode({
    name: 'Sword',
    parent: joints[4],
    position: [0, -0.58, 0],
    mesh: model(scene, blade),
  });
  return { knight, sword };
}
