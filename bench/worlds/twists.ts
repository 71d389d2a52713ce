// The hard cases. Each makes one of the scenes worse in one way.
import { type Vec3, yawPitch } from './rotation.ts';
import { MATERIALS, type World } from './world.ts';

const CHAIN_LINKS = 1024;
/** On the Earth's surface, in metres from its centre. A float resolves half a metre there. */
const PLACE_ON_EARTH: Vec3 = [4_198_944.6, 174_747.3, 4_781_886.9];

/** Numbers the meshes afresh: nodes with the same key share one. */
function withMeshes(world: World, keyOf: (node: number) => number): World {
  const meshes = new Map<number, number>();
  const mesh = world.mesh.map((old, node) => {
    if (old < 0) return -1;
    if (!meshes.has(keyOf(node))) meshes.set(keyOf(node), meshes.size);
    return meshes.get(keyOf(node)) as number;
  });
  return { ...world, mesh, material: mesh.map((m) => m % MATERIALS), meshCount: meshes.size };
}

export const TWISTS = {
  /** No two nodes share a mesh or a geometry. */
  unique: (world) => withMeshes(world, (node) => node),

  /** Joins the chains end to end. */
  deep(world) {
    const [parent, position] = [world.parent.slice(), world.position.slice()];
    for (let i = 1; i < world.count; i++) {
      if (parent[i] !== 0 || i % CHAIN_LINKS === 1) continue;
      parent[i] = i - 1;
      position.set([0, 1, 0], i * 3);
    }
    return { ...world, parent, position };
  },

  /** What moves goes 10 units a frame, each its own way, so neighbours do not stay together. */
  swarm: (world) => ({ ...world, orbit: 50 }),

  'four-views': (world) => ({ ...world, views: 4 }),

  earth(world) {
    const position = world.position.slice();
    position.set(PLACE_ON_EARTH);
    const eye = world.camera.position.map((value, axis) => value + PLACE_ON_EARTH[axis]) as Vec3;
    return { ...world, position, camera: { ...world.camera, position: eye } };
  },

  /** Has only the meshes that it uses, and a camera that stands back to see it. */
  small: (world) => ({
    ...withMeshes(world, (node) => world.mesh[node]),
    camera: { ...world.camera, position: [0, 40, 60], quaternion: yawPitch(0, -0.6), far: 500 },
  }),
} satisfies Record<string, (world: World) => World>;
export type Twist = keyof typeof TWISTS;
