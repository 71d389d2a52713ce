// A body is the geometries of one mesh. Bodies are compared corner by corner, in the order of their
// triangles, which exporters keep when they bake a transform, though they may number the vertices anew.
import type { Vec3 } from '../../base/vectors.ts';
import { CORNERS, elementCount, type Geometry } from '../../graph/resources/geometry.ts';

/** A body, with what no turn, move or mirror changes about it. */
export interface Body {
  readonly geometries: readonly Geometry[];
  /** Equal for all bodies that may be alike. */
  readonly kind: string;
  /** The mean of its corners. */
  readonly centre: Vec3;
  /** From there to the furthest. */
  readonly radius: number;
  /**
   * Root mean squares, none of which changes by more than the corners stray: two of their distances from the centre,
   * and two of half the elements' sides. All but the first weigh the elements at random, to tell more shapes apart.
   */
  readonly spreads: readonly number[];
  /** How far rounding may have put a corner from where it was meant to be. */
  readonly noise: number;
}

/** Of a coordinate's size: what a float is off by, in three axes, after a transform that was itself done in floats. */
const ROUNDING = 1.5 * 2 ** -23;
/** Of a body's radius: a turn that was kept as floats is this far from rigid. */
const SKEW = 2 ** -21;
/** Of a body's radius. Floats that are coarser than this no longer tell what a part is. */
const MAX_NOISE = 0.005;

export const EXACT_ATTRIBUTES = [
  ['uvs', 2],
  ['uvs1', 2],
  ['colors', 4],
] as const;

export const cornerCount = (geometry: Geometry): number => geometry.indices?.length ?? geometry.vertexCount;

/** `wasFloats` tells whether the file rounded each position as a whole, and not about an origin near it. */
export function describeBody(geometries: readonly Geometry[], wasFloats: boolean): Body {
  const centre = centreOf(geometries);
  const sums = new Float64Array(4);
  const weights = new Float64Array(4);
  let radius = 0;
  let reach = 0;
  for (const geometry of geometries) {
    const { positions, indices, origin } = geometry;
    const [x, y, z] = centre.map((value, axis) => value - origin[axis]);
    const width = CORNERS[geometry.topology];
    for (let element = 0, count = elementCount(geometry); element < count; element++) {
      let distances = 0;
      let sides = 0;
      for (let k = 0, first = element * width; k < width; k++) {
        const a = (indices ? indices[first + k] : first + k) * 3;
        const next = first + ((k + 1) % width);
        const b = (indices ? indices[next] : next) * 3;
        const squared = (positions[a] - x) ** 2 + (positions[a + 1] - y) ** 2 + (positions[a + 2] - z) ** 2;
        distances += squared;
        if (squared > radius) radius = squared;
        for (let axis = 0; axis < 3; axis++) sides += (positions[a + axis] - positions[b + axis]) ** 2 / 4;
      }
      const lots = mixed(mixed(element + 1));
      for (let i = 0; i < 4; i++) {
        const weight = i === 0 ? 1 : ((lots >> (i * 8)) & 0xff) ** 2;
        sums[i] += weight * (i < 2 ? distances : sides);
        weights[i] += weight * width;
      }
    }
    reach = Math.max(reach, wasFloats ? Math.hypot(...centre) : Math.hypot(x, y, z));
  }
  radius = Math.sqrt(radius);
  return {
    geometries,
    kind: geometries.map(kindOf).join(),
    centre,
    radius,
    spreads: Array.from(sums, (sum, i) => Math.sqrt(sum / (weights[i] || 1))),
    noise: Math.min((reach + radius) * ROUNDING + radius * SKEW, radius * MAX_NOISE),
  };
}

function centreOf(geometries: readonly Geometry[]): Vec3 {
  const [{ origin: base }] = geometries;
  const total = geometries.reduce((sum, geometry) => sum + cornerCount(geometry), 0);
  const centre: Vec3 = [...base];
  for (const geometry of geometries) {
    const { positions, indices, origin } = geometry;
    const count = cornerCount(geometry);
    for (let axis = 0; axis < 3; axis++) {
      let sum = (origin[axis] - base[axis]) * count;
      for (let i = 0; i < count; i++) sum += positions[(indices ? indices[i] : i) * 3 + axis];
      centre[axis] += sum / total;
    }
  }
  return centre;
}

function mixed(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x9e3779b1);
  return once ^ (once >>> 15);
}

/** The hashes are sums, which the order of a triangle's corners does not change. */
function kindOf(geometry: Geometry): string {
  const { indices, topology, normals } = geometry;
  const count = cornerCount(geometry);
  const hashes = EXACT_ATTRIBUTES.map(([name, width]) => {
    const values = geometry[name];
    let hash = 0;
    for (let i = 0; values && i < count; i++) {
      const at = (indices ? indices[i] : i) * width;
      for (let k = 0; k < width; k++) hash = (hash + mixed((values[at + k] * 2 ** 20 + k) | 0)) | 0;
    }
    return values && hash;
  });
  return `${topology} ${count} ${normals !== null} ${hashes}`;
}
