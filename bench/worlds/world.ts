import type { Quat, Vec3 } from './rotation.ts';

/** Every mesh is the unit box, and always has the same material, so there are `MESHES` distinct batches. */
export const MESHES = 200;
export const MATERIALS = 20;

export interface CameraPose {
  position: Vec3;
  quaternion: Quat;
}

export interface Camera extends CameraPose {
  fovY: number;
  aspect: number;
  near: number;
  far: number;
}

/**
 * A scene in no engine's terms; right-handed, with Y up. Nodes are in depth-first order: node 0 is the
 * root, and `parent[i] < i`. Only leaves have a non-uniform scale, so nothing shears.
 */
export interface World {
  readonly count: number;
  /** Nodes from here on are out of sight, and no workload touches them. */
  readonly activeCount: number;
  readonly parent: Int32Array;
  readonly position: Float64Array;
  readonly quaternion: Float32Array;
  readonly scale: Float32Array;
  /** −1 for none. */
  readonly mesh: Int32Array;
  readonly material: Int32Array;
  readonly camera: Camera;
  /** How many different meshes there are. */
  readonly meshCount: number;
  /** How many cameras a frame is culled for. They stand together, and face evenly round. */
  readonly views: number;
  /** The radius of the circle that a moving node goes round. */
  readonly orbit: number;
}

export function makeColumns(count: number): Omit<World, 'activeCount' | 'camera' | 'meshCount' | 'views' | 'orbit'> {
  return {
    count,
    parent: new Int32Array(count),
    position: new Float64Array(count * 3),
    quaternion: new Float32Array(count * 4),
    scale: new Float32Array(count * 3),
    mesh: new Int32Array(count),
    material: new Int32Array(count),
  };
}

/** `world` amid copies of itself, all out of its camera's sight: `copies` times the nodes, and the same picture. */
export function surround(world: World, copies: number): World {
  if (copies === 1) return world;
  const { count, camera } = world;
  const all = makeColumns(count * copies);
  // The frustum's corners are 1.55 far distances from the camera, and a world reaches 1.18 from its root.
  const pitch = 4 * camera.far;
  const cells = nearestCells(copies);
  for (let copy = 0; copy < copies; copy++) {
    const root = copy * count;
    for (const column of ['position', 'quaternion', 'scale', 'mesh', 'material'] as const) {
      all[column].set(world[column], copy * world[column].length);
    }
    for (let i = 1; i < count; i++) all.parent[root + i] = root + world.parent[i];
    all.parent[root] = copy === 0 ? -1 : 0;
    all.position.set([cells[copy].x * pitch, 0, cells[copy].z * pitch], root * 3);
  }
  return { ...world, ...all };
}

/** At least `count` cells of a grid, from (0, 0) outwards. */
function nearestCells(count: number): { x: number; z: number }[] {
  const reach = Math.ceil(Math.sqrt(count) / 2);
  const steps = Array.from({ length: 2 * reach + 1 }, (_, i) => i - reach);
  return steps.flatMap((x) => steps.map((z) => ({ x, z }))).sort((a, b) => Math.hypot(a.x, a.z) - Math.hypot(b.x, b.z));
}
