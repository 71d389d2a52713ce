import type { Geometry } from '../graph/resources/geometry.ts';
import { CREASE_ANGLE } from './crease-angle.ts';
import { after, groupSides, isCollapsed } from './sides.ts';
import { weldVertices } from './weld.ts';

/** A triangle lower than this share of its longest side has no normal that floats could tell. */
const SLIVER = 1e-5;

type Surface = Pick<Geometry, 'topology' | 'positions' | 'indices'>;

export interface Features {
  readonly creaseAngle: number;
  /** Each feature edge once, as a pair of vertex indices. */
  readonly edges: Uint32Array;
  /** For each triangle, bit `k` tells whether the side from its corner `k` is a feature edge. */
  readonly sides: Uint8Array;
}

let found: WeakMap<Surface, Features> | undefined;

/**
 * Where a geometry's triangles end, or meet at more than `creaseAngle`. They are found once for a
 * geometry, so read the arrays and never write them. Lines and points have none.
 */
export function featuresOf(geometry: Surface, creaseAngle = CREASE_ANGLE): Features {
  found ??= new WeakMap();
  const known = found.get(geometry);
  if (known?.creaseAngle === creaseAngle) return known;
  const features = findFeatures(geometry, creaseAngle);
  found.set(geometry, features);
  return features;
}

function findFeatures(geometry: Surface, creaseAngle: number): Features {
  const leastCosine = Math.cos(creaseAngle);
  const corners = weldedCorners(geometry);
  const { firsts, next } = groupSides(corners);
  const normals = faceNormals(geometry.positions, corners, next);
  const cosine = (a: number, b: number): number => {
    const i = a - (a % 3);
    const j = b - (b % 3);
    return normals[i] * normals[j] + normals[i + 1] * normals[j + 1] + normals[i + 2] * normals[j + 2];
  };
  const isFeature = (side: number): boolean => {
    const other = next[side];
    if (other === side) return true;
    // Two sides that run the same way belong to triangles that face opposite ways.
    if (next[other] === side) return cosine(side, other) * (corners[side] === corners[other] ? -1 : 1) < leastCosine;
    // More than two meet where solids touch, and all over a sheet that is given once for each of its faces.
    for (let each = other; each !== side; each = next[each])
      if (Math.abs(cosine(side, each)) < leastCosine) return true;
    return false;
  };
  const features = firsts.filter(isFeature);
  const edges = new Uint32Array(features.length * 2);
  const sides = new Uint8Array(corners.length / 3);
  features.forEach((first, i) => {
    edges[i * 2] = corners[first];
    edges[i * 2 + 1] = corners[after(first)];
    let side = first;
    do {
      sides[Math.floor(side / 3)] |= 1 << (side % 3);
      side = next[side];
    } while (side !== first);
  });
  return { creaseAngle, edges, sides };
}

function weldedCorners({ topology, positions, indices }: Surface): Uint32Array {
  if (topology !== 'triangles') return new Uint32Array();
  const first = weldVertices(positions);
  return indices ? new Uint32Array(indices).map((vertex) => first[vertex]) : first;
}

/** Three numbers a triangle. A sliver takes the normal of the triangle along its longest side, as a part of that. */
function faceNormals(positions: Float32Array, corners: Uint32Array, next: Uint32Array): Float32Array {
  const normals = new Float32Array(corners.length);
  const slivers: { side: number; length: number }[] = [];
  for (let i = 0; i < corners.length; i += 3) {
    if (isCollapsed(corners, i)) continue;
    const a = corners[i] * 3;
    const b = corners[i + 1] * 3;
    const c = corners[i + 2] * 3;
    const ux = positions[b] - positions[a];
    const uy = positions[b + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2];
    const vx = positions[c] - positions[a];
    const vy = positions[c + 1] - positions[a + 1];
    const vz = positions[c + 2] - positions[a + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    const area = Math.sqrt(x * x + y * y + z * z);
    normals[i] = x / (area || 1);
    normals[i + 1] = y / (area || 1);
    normals[i + 2] = z / (area || 1);
    const ab = ux * ux + uy * uy + uz * uz;
    const bc = (vx - ux) ** 2 + (vy - uy) ** 2 + (vz - uz) ** 2;
    const length = Math.max(ab, bc, vx * vx + vy * vy + vz * vz);
    if (area < SLIVER * length) slivers.push({ side: i + (length === ab ? 0 : length === bc ? 1 : 2), length });
  }
  // Longest first, as one sliver may lie along another.
  for (const { side } of slivers.sort((a, b) => b.length - a.length)) {
    const other = next[side];
    const sign = other !== side && corners[side] === corners[other] ? -1 : 1;
    for (let k = 0; k < 3; k++) normals[side - (side % 3) + k] = sign * normals[other - (other % 3) + k];
  }
  return normals;
}
