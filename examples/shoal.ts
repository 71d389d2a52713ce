// A shoal of 600 fish: one skinned mesh, two clips, one draw. Two cameras cut between a wide shot and one that follows a fish.
import { type NodeHandle, Scene } from 'helio-scene';
import { animationsOf, constraintsOf, shotListsOf, skinsOf } from 'helio-scene/animation';
import { cloneNode } from 'helio-scene/edit';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { sphereGeometry } from 'helio-scene/shapes';
import { times } from './parts.ts';

const FISH = 600;
const JOINTS = 5;
/** From one joint to the next, from the nose back along −Z. */
const SPACING = 0.25;
const aboutY = (angle: number) => quaternionFromAxisAngle([0, 1, 0], angle);

/** A ball, drawn out into a body and a tail fin. Each vertex follows the two nearest joints. */
function fishMesh(scene: Scene) {
  const ball = sphereGeometry({ radius: 1, segments: 12, rings: 20 });
  const vertices = times(ball.positions.length / 3, (i) => {
    const [x, y, z] = [0, 1, 2].map((axis) => ball.positions[i * 3 + axis]);
    const along = (1 - y) / 2;
    const girth = 1 - along ** 2;
    const fin = Math.max(along - 0.75, 0) * 8;
    const joint = Math.min(Math.floor(along * (JOINTS - 1)), JOINTS - 2);
    const share = along * (JOINTS - 1) - joint;
    return {
      position: [-0.08 * x * girth, 0.17 * z * (girth + fin), -along],
      color: z > 0 ? [1, 0.35, 0.05] : [1, 0.9, 0.75],
      joints: [joint, joint + 1, 0, 0],
      weights: [1 - share, share, 0, 0],
    };
  });
  const all = (name: keyof (typeof vertices)[number]) => vertices.flatMap((vertex) => vertex[name]);
  const shape = { positions: all('position'), colors: all('color'), joints: all('joints'), weights: all('weights') };
  const geometry = scene.geometries.create({ ...shape, indices: ball.indices });
  return scene.meshes.create({ primitives: [{ geometry, material: scene.materials.create({ roughness: 0.4 }) }] });
}

/** A wave that runs down the spine, whose joints are targets 0 and up. */
function stroke(scene: Scene, name: string, seconds: number, swing: number) {
  const keys = times(13, (key) => key / 12);
  const tracks = times(JOINTS, (target) => ({
    target,
    property: 'quaternion' as const,
    times: keys.map((key) => key * seconds),
    values: keys.flatMap((key) => aboutY(swing * (0.4 + 0.3 * target) * Math.sin(2 * Math.PI * key - target))),
  }));
  return scene.clips.create({ name, tracks });
}

function buildFish(scene: Scene): NodeHandle {
  const fish = scene.createNode({ name: 'Fish' });
  const joints = [scene.createNode({ parent: fish })];
  while (joints.length < JOINTS) joints.push(scene.createNode({ parent: joints.at(-1), position: [0, 0, -SPACING] }));
  const inverseBindMatrices = times(JOINTS, (i) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, i * SPACING, 1]);
  const body = scene.createNode({ name: 'Body', parent: fish, mesh: fishMesh(scene) });
  skinsOf(scene).set(body, { skeleton: scene.skeletons.create({ inverseBindMatrices }), joints });
  animationsOf(scene).set(fish, {
    targets: joints,
    clips: [stroke(scene, 'Cruise', 1.2, 0.25), stroke(scene, 'Dash', 0.35, 0.5)],
  });
  return fish;
}

export function buildShoal() {
  const scene = new Scene();
  const animations = animationsOf(scene);
  const shoal = scene.createNode({ name: 'Shoal' });
  const round = {
    property: 'quaternion' as const,
    times: [0, 15, 30, 45],
    values: times(4, (i) => aboutY((-2 * Math.PI * i) / 3)),
  };
  animations.play(shoal, scene.clips.create({ tracks: [round] }));

  const original = buildFish(scene);
  const fish = times(FISH, (i) => {
    const [angle, radius, height] = [4.743 * i, 4 + 4 * ((0.5698 * i) % 1), 5 * (i / FISH) - 2.5];
    const position = [radius * Math.cos(angle), height, -radius * Math.sin(angle)];
    const copy = cloneNode(scene, original, { parent: shoal, position, quaternion: aboutY(angle) });
    animations.play(copy, 'Cruise', { time: 0.37 * i });
    return copy;
  });
  scene.destroyNode(original);

  const hero = fish[FISH - 1];
  const wide = scene.createNode({ name: 'Wide', position: [0, 8, 20], camera: { fovY: 0.7 } });
  const close = scene.createNode({ name: 'Close', camera: { fovY: 0.9 } });
  constraintsOf(scene).set(wide, { lookAt: shoal });
  constraintsOf(scene).set(close, { parent: { target: hero, position: [1.5, 0.9, 0.8] }, lookAt: hero });
  const director = scene.createNode({ name: 'Director' });
  shotListsOf(scene).set(director, {
    shots: [
      { start: 0, camera: wide },
      { start: 5, camera: close },
    ],
    duration: 10,
  });
  const view = scene.createView();
  view.setCamera(director);
  return { scene, view, fish };
}

export const SHOAL_LOOK = { clearColor: [0.004, 0.04, 0.08] };
