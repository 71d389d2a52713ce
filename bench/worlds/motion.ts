// What happens in a world: where the camera goes, which nodes move and how, and where rays are cast.
import { random } from './random.ts';
import { multiply, type Quat, rotate, type Vec3, yaw } from './rotation.ts';
import type { CameraPose, World } from './world.ts';

/** Packed local poses of some nodes. */
export interface Poses {
  readonly nodes: Int32Array;
  readonly positions: Float64Array;
  readonly quaternions: Float32Array;
}

export interface Ray {
  origin: Vec3;
  direction: Vec3;
}

/** The camera sways, so that it always moves but sees about the same share. */
export function cameraAt({ camera }: World, frame: number): CameraPose {
  const [x, y, z] = camera.position;
  return {
    position: [x + 5 * Math.sin(frame * 0.07), y, z],
    quaternion: multiply(yaw(0.2 * Math.sin(frame * 0.05)), camera.quaternion),
  };
}

/** The camera of each of the world's views, when the first stands at `pose`. */
export function viewsFrom({ views }: World, pose: CameraPose): CameraPose[] {
  const turned = (view: number) => multiply(yaw((2 * Math.PI * view) / views), pose.quaternion);
  return Array.from({ length: views }, (_, view) => (view === 0 ? pose : { ...pose, quaternion: turned(view) }));
}

export function makePoses(nodes: Int32Array): Poses {
  return { nodes, positions: new Float64Array(nodes.length * 3), quaternions: new Float32Array(nodes.length * 4) };
}

/** Takes each node round a circle, a fifth of its radius a frame, with a slight yaw. */
export function poseAt(
  { position, quaternion, orbit }: World,
  frame: number,
  { nodes, positions, quaternions }: Poses,
): void {
  const [, Y, , W] = yaw(0.02 * Math.sin(frame * 0.2));
  for (let k = 0; k < nodes.length; k++) {
    const i = nodes[k];
    const angle = frame * 0.2 + (i & 1023);
    positions[k * 3] = position[i * 3] + orbit * Math.cos(angle);
    positions[k * 3 + 1] = position[i * 3 + 1];
    positions[k * 3 + 2] = position[i * 3 + 2] + orbit * Math.sin(angle);
    const x = quaternion[i * 4];
    const y = quaternion[i * 4 + 1];
    const z = quaternion[i * 4 + 2];
    const w = quaternion[i * 4 + 3];
    quaternions[k * 4] = x * W - z * Y;
    quaternions[k * 4 + 1] = w * Y + y * W;
    quaternions[k * 4 + 2] = z * W + x * Y;
    quaternions[k * 4 + 3] = w * W - y * Y;
  }
}

/** A random `share` of the nodes, ascending; never the root. With `leaves`, drawn from the leaves that have a mesh. */
export function pick(world: World, share: number, { leaves = false, seed = 2 } = {}): Int32Array {
  const next = random(seed);
  const pool: number[] = [];
  for (let i = 1; i < world.activeCount; i++) {
    if (!leaves || (world.parent[i + 1] !== i && world.mesh[i] >= 0)) pool.push(i);
  }
  const wanted = Math.min(pool.length, Math.round(world.activeCount * share));
  const picked: number[] = [];
  pool.forEach((node, k) => {
    if (next() * (pool.length - k) < wanted - picked.length) picked.push(node);
  });
  return Int32Array.from(picked);
}

/** `nodes` and all their descendants, ascending. */
export function subtrees(world: World, nodes: Int32Array): Int32Array {
  const marked = new Uint8Array(world.count);
  const found: number[] = [];
  for (const node of nodes) marked[node] = 1;
  for (let i = 1; i < world.count; i++) {
    marked[i] |= marked[world.parent[i]];
    if (marked[i]) found.push(i);
  }
  return Int32Array.from(found);
}

/** Picking rays from the camera. Each is aimed near the centre of a random leaf, so each hits. */
export function makeRays(world: World, count: number): Ray[] {
  const origin = world.camera.position;
  const next = random(3);
  const leaves = pick(world, 1, { leaves: true });
  return Array.from({ length: count }, () => {
    let target: Vec3 = [0.05, 0.03, 0.02];
    for (let i = leaves[Math.floor(next() * leaves.length)]; i >= 0; i = world.parent[i]) {
      const turned = rotate([...world.quaternion.subarray(i * 4, i * 4 + 4)] as Quat, target);
      target = turned.map((value, axis) => value + world.position[i * 3 + axis]) as Vec3;
    }
    const towards = target.map((value, axis) => value - origin[axis]);
    const length = Math.hypot(...towards);
    return { origin, direction: towards.map((value) => value / length) as Vec3 };
  });
}
