// The seeded scenes on which speed is claimed. Any change here, even to the order in which random
// numbers are drawn, makes earlier figures incomparable: add a scene instead.
import { random } from './random.ts';
import { type Quat, type Vec3, yaw, yawPitch } from './rotation.ts';
import { MATERIALS, MESHES, makeColumns, type World } from './world.ts';

// Rounded, and so part of the scenes' definition.
const HALF_TURN = 3.14;
const TURN = 6.283;

interface Builder {
  count: number;
  /** Returns the new node, or −1 once the world is full. */
  add(parent: number, hasMesh: boolean, position: Vec3, quaternion?: Quat, scale?: Vec3): number;
  full(): boolean;
  /** A random number from −`reach` to `reach`. */
  r(reach: number): number;
  /** A random scale for a leaf. */
  box(): Vec3;
}

/** root > block > building > storey > part, and root > block > car > axle > wheel > cap; 263 nodes a block. */
function city({ count, add, full, r, box }: Builder): number {
  const side = Math.ceil(Math.sqrt(count / 263));
  const half = side * 40;
  for (let b = 0; !full(); b++) {
    const block = add(0, false, [(b % side) * 80 - half + 40, 0, Math.floor(b / side) * 80 - half + 40]);
    for (let i = 0; i < 6; i++) {
      const building = add(block, false, [r(30), 0, r(30)], yaw(r(HALF_TURN)));
      for (let floor = 0; floor < 4; floor++) {
        const storey = add(building, true, [0, 2 + floor * 3, 0]);
        for (let k = 0; k < 7; k++) add(storey, true, [r(5), r(1), r(5)], yaw(r(HALF_TURN)), box());
      }
    }
    for (let i = 0; i < 4; i++) {
      const car = add(block, false, [r(38), 0.5, r(38)], yaw(r(HALF_TURN)));
      for (let k = 0; k < 5; k++) add(car, true, [r(0.5), 0.5, r(1.5)], undefined, box());
      for (const z of [-1.5, 1.5]) {
        const axle = add(car, false, [0, 0, z]);
        for (const x of [-1, 1]) add(add(axle, true, [x, 0, 0]), true, [x / 2, 0, 0], undefined, [0.2, 0.5, 0.5]);
      }
    }
  }
  return half;
}

/** 12 levels of assemblies with an even split; parts are the leaves. */
function cad({ count, add, r, box }: Builder): number {
  function assembly(parent: number, budget: number, levels: number, width: number): void {
    const children = levels === 1 ? budget : Math.min(budget, Math.max(2, Math.round(budget ** (1 / levels))));
    for (let i = 0; i < children; i++) {
      const share = Math.floor((budget + i) / children);
      const angle = (TURN * i) / children + r(0.4);
      const at: Vec3 = [(Math.cos(angle) * width) / 2, r(Math.min(width, 20) / 2), (Math.sin(angle) * width) / 2];
      if (share === 1) add(parent, true, at, yawPitch(r(HALF_TURN), r(HALF_TURN)), box());
      else assembly(add(parent, false, at, yawPitch(r(HALF_TURN), r(0.05))), share - 1, levels - 1, width * 0.66);
    }
  }
  const half = Math.sqrt(count) * 2.5;
  assembly(0, count - 1, 12, half * 0.8);
  return half;
}

/** Everything under the root, in spatially random order. */
function flat({ count, add, full, r, box }: Builder): number {
  const half = Math.sqrt(count) * 2.5;
  while (!full()) add(0, true, [r(half), 10 + r(10), r(half)], yawPitch(r(HALF_TURN), r(HALF_TURN)), box());
  return half;
}

/** Chains 64 deep, every link a mesh. */
function chains({ count, add, full, r }: Builder): number {
  const half = Math.sqrt(count) * 2.5;
  while (!full()) {
    let link = add(0, true, [r(half), 0, r(half)]);
    for (let depth = 1; depth < 64; depth++) link = add(link, true, [0, 1, 0], yawPitch(r(0.5), r(0.3)));
  }
  return half;
}

/** Each adds nodes until the world is full, and returns its half-width on the ground. */
export const SCENES = { city, cad, flat, chains };
export type SceneName = keyof typeof SCENES;

export function makeWorld(scene: SceneName, count: number, seed = 1): World {
  const next = random(seed);
  const columns = makeColumns(count);
  let used = 0;

  const r: Builder['r'] = (reach) => (next() * 2 - 1) * reach;
  const box: Builder['box'] = () => [1.25 + r(0.75), 1.25 + r(0.75), 1.25 + r(0.75)];
  const add: Builder['add'] = (parent, hasMesh, position, quaternion = [0, 0, 0, 1], scale = [1, 1, 1]) => {
    if (used === count) return -1;
    const i = used++;
    columns.parent[i] = parent;
    columns.position.set(position, i * 3);
    columns.quaternion.set(quaternion, i * 4);
    columns.scale.set(scale, i * 3);
    columns.mesh[i] = hasMesh ? Math.floor(next() * MESHES) : -1;
    columns.material[i] = hasMesh ? columns.mesh[i] % MATERIALS : -1;
    return i;
  };

  add(-1, false, [0, 0, 0]);
  const half = SCENES[scene]({ count, add, full: () => used === count, r, box });
  const lens = { fovY: Math.PI / 3, aspect: 16 / 9, near: 0.5, far: half * 0.85 };
  return {
    ...columns,
    activeCount: count,
    meshCount: MESHES,
    views: 1,
    orbit: 0.5,
    camera: { position: [0, 40, 0], quaternion: yawPitch(0.6, -0.15), ...lens },
  };
}
