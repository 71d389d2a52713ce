// The right answers, by brute force in double precision, from code that shares nothing with any engine.
import type { Poses, Ray } from '../worlds/motion.ts';
import { type Quat, rotate, type Vec3 } from '../worlds/rotation.ts';
import type { CameraPose, World } from '../worlds/world.ts';

/** A unit box where it stands: the images of the X, Y and Z axes, and its centre. */
interface Placed {
  axes: Vec3[];
  centre: Vec3;
}

/** The answers that rounding allows. */
export interface Range {
  low: number;
  high: number;
}

const FLOAT_EPSILON = 2 ** -23;
const HALF_DIAGONAL = Math.sqrt(3) / 2;
// biome-ignore format: a matrix
const IDENTITY: Vec3[] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

const dot = (a: Vec3, b: Vec3) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const length = (a: Vec3) => Math.sqrt(dot(a, a));
const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
const times = (a: Vec3, by: number): Vec3 => [a[0] * by, a[1] * by, a[2] * by];
const combine = ([x, y, z]: Vec3[], by: Vec3) => add(add(times(x, by[0]), times(y, by[1])), times(z, by[2]));

/** How far a box reaches from its centre along the unit vector `n`. */
const reachOf = ([x, y, z]: Vec3[], n: Vec3) => (Math.abs(dot(x, n)) + Math.abs(dot(y, n)) + Math.abs(dot(z, n))) / 2;

/** From a mesh's axes to those of a box around it. */
const BOXES = {
  orientedBox: (axes: Vec3[]) => axes,
  alignedBox: (axes: Vec3[]) => IDENTITY.map((unit) => times(unit, 2 * reachOf(axes, unit))),
};

/** From a mesh's axes to the radius of a sphere around it. */
const SPHERES = {
  sphere: (axes: Vec3[]) => HALF_DIAGONAL * Math.max(...axes.map(length)),
  // Babylon.js scales the radius by the largest coordinate of the image of (1, 1, 1).
  diagonalSphere: (axes: Vec3[]) => HALF_DIAGONAL * Math.max(...combine(axes, [1, 1, 1]).map(Math.abs)),
};

export type Box = keyof typeof BOXES;
export type Volume = Box | keyof typeof SPHERES;

function volumeReach(volume: Volume, axes: Vec3[]): (normal: Vec3) => number {
  if (volume === 'orientedBox' || volume === 'alignedBox') {
    const box = BOXES[volume](axes);
    return (normal) => reachOf(box, normal);
  }
  const radius = SPHERES[volume](axes);
  return () => radius;
}

export class Model {
  readonly #world: World;
  readonly #position: Float64Array;
  readonly #quaternion: Float32Array;

  constructor(world: World) {
    this.#world = world;
    this.#position = world.position.slice();
    this.#quaternion = world.quaternion.slice();
  }

  move({ nodes, positions, quaternions }: Poses): void {
    nodes.forEach((i, k) => {
      this.#position.set(positions.subarray(k * 3, k * 3 + 3), i * 3);
      this.#quaternion.set(quaternions.subarray(k * 4, k * 4 + 4), i * 4);
    });
  }

  /** Nodes that are made again stand where they first stood. */
  replace(nodes: Int32Array): void {
    for (const i of nodes) {
      this.#position.set(this.#world.position.subarray(i * 3, i * 3 + 3), i * 3);
      this.#quaternion.set(this.#world.quaternion.subarray(i * 4, i * 4 + 4), i * 4);
    }
  }

  /** How many meshes no plane of the frustum rejects, when each is tested as one of `volumes`. */
  visibleCount(pose: CameraPose, volumes: readonly Volume[]): Range {
    const { fovY, aspect, near, far } = this.#world.camera;
    const tanY = Math.tan(fovY / 2);
    const plane = (inwards: Vec3, offset = 0, doubt = 0) => {
      const normal = rotate(pose.quaternion, times(inwards, 1 / length(inwards)));
      return { normal, offset: offset - dot(normal, pose.position), doubt };
    };
    const planes = [
      ...[1, -1].flatMap((side) => [plane([side, 0, -tanY * aspect]), plane([0, side, -tanY])]),
      plane([0, 0, -1], -near),
      // Taken from a float matrix, the far plane is the difference of two rows that differ by only near / far.
      plane([0, 0, 1], far, (FLOAT_EPSILON * far * far) / near),
    ];
    const count = { low: 0, high: 0 };
    this.#eachMesh(({ axes, centre }, rounding) => {
      const reaches = volumes.map((volume) => volumeReach(volume, axes));
      const kept = (reach: (normal: Vec3) => number, sign: number) =>
        planes.every(
          ({ normal, offset, doubt }) => dot(normal, centre) + offset + reach(normal) >= sign * (rounding + doubt),
        );
      if (reaches.every((reach) => kept(reach, 1))) count.low++;
      if (reaches.some((reach) => kept(reach, -1))) count.high++;
    });
    return count;
  }

  /** The distance at which each ray first enters a mesh, taken as a `box`. */
  distances(rays: readonly Ray[], box: Box): Range[] {
    const ranges = rays.map(() => ({ low: Infinity, high: Infinity }));
    this.#eachMesh(({ axes, centre }, rounding) => {
      const placed = { axes: BOXES[box](axes), centre };
      const radius = Math.hypot(...placed.axes.map(length)) / 2 + 2 * rounding;
      rays.forEach((ray, i) => {
        if (!passesWithin(ray, centre, radius)) return;
        ranges[i].low = Math.min(ranges[i].low, entryDistance(ray, placed, rounding));
        ranges[i].high = Math.min(ranges[i].high, entryDistance(ray, placed, -rounding));
      });
    });
    return ranges;
  }

  /** `rounding` is how far off an engine that works in floats may be: an epsilon of its distance from the root, for each product. */
  #eachMesh(visit: (mesh: Placed, rounding: number) => void): void {
    const { count, parent, scale, mesh, camera } = this.#world;
    const p = this.#position;
    const q = this.#quaternion;
    const fromRoot = (point: Vec3) => length(add(point, [-p[0], -p[1], -p[2]]));
    const ancestors = [{ node: -1, axes: IDENTITY, centre: [0, 0, 0] as Vec3, farthest: fromRoot(camera.position) }];
    for (let i = 0; i < count; i++) {
      while (ancestors[ancestors.length - 1].node !== parent[i]) ancestors.pop();
      const above = ancestors[ancestors.length - 1];
      const rotation: Quat = [q[i * 4], q[i * 4 + 1], q[i * 4 + 2], q[i * 4 + 3]];
      const axes = IDENTITY.map((unit, k) => combine(above.axes, times(rotate(rotation, unit), scale[i * 3 + k])));
      const centre = add(above.centre, combine(above.axes, [p[i * 3], p[i * 3 + 1], p[i * 3 + 2]]));
      const farthest = Math.max(above.farthest, fromRoot(centre));
      ancestors.push({ node: i, axes, centre, farthest });
      // A product for each ancestor, and two for the view and the projection.
      if (mesh[i] >= 0) visit({ axes, centre }, (ancestors.length + 2) * FLOAT_EPSILON * farthest);
    }
  }
}

function passesWithin({ origin, direction }: Ray, point: Vec3, radius: number): boolean {
  const offset = add(point, times(origin, -1));
  return dot(offset, offset) - dot(offset, direction) ** 2 <= radius * radius;
}

/** The slab test, on a box grown by `margin`. A ray that starts inside sees only back faces, and so misses. */
function entryDistance({ origin, direction }: Ray, { axes, centre }: Placed, margin: number): number {
  let entry = -Infinity;
  let exit = Infinity;
  for (const axis of axes) {
    const size = length(axis);
    const middle = (dot(centre, axis) - dot(origin, axis)) / size;
    const speed = dot(direction, axis) / size;
    const crossings = [(middle - size / 2 - margin) / speed, (middle + size / 2 + margin) / speed];
    entry = Math.max(entry, Math.min(...crossings));
    exit = Math.min(exit, Math.max(...crossings));
  }
  return entry >= 0 && entry <= exit ? entry : Infinity;
}
