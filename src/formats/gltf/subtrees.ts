// A level of detail may be a whole subtree of nodes, where a mesh's level is one list of primitives.
import {
  type Affine,
  affineFromMatrix,
  columnOf,
  IDENTITY,
  mapPoint,
  mapVector,
  mirrors,
  multiplyAffines,
} from '../../base/affine.ts';
import { affineFromPose } from '../../base/decompose.ts';
import { addScaled, cross, length, scaled } from '../../base/vectors.ts';
import { type Geometry, makeGeometry } from '../../graph/resources/geometry.ts';
import type { Budget } from './budget.ts';
import type { Document } from './document.ts';
import type { JsonObject } from './json.ts';
import { identityPoses, ROTATION, readPose, SCALE } from './poses.ts';

/** What visiting a node takes in memory, about. Many nodes may name one large subtree. */
const VISIT_BYTES = 256;
/** Two transforms that were equal before each was rounded to floats. */
const SAME_TOLERANCE = 1e-6;

/** A node's mesh, and where it is. */
export interface Placed {
  /** Indices in the file. */
  readonly node: number;
  readonly mesh: number;
  readonly affine: Affine;
}

export function localAffine(node: JsonObject): Affine {
  const pose = identityPoses(1);
  const matrix = readPose(node, pose, 0);
  if (matrix) return affineFromMatrix('matrix', matrix);
  return affineFromPose(pose, pose.subarray(ROTATION), pose.subarray(SCALE));
}

export const isIdentity = (affine: Affine): boolean =>
  Array.from(affine).every((value, i) => Math.abs(value - IDENTITY[i]) <= SAME_TOLERANCE);

/** The meshes of the subtree of node `top`, which is at `affine`. */
export function meshesBelow(document: Document, budget: Budget, top: number, affine: Affine): Placed[] {
  const placed: Placed[] = [];
  const pending = [{ index: top, affine }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const node = document.nodes.at(next.index);
    budget.spend(VISIT_BYTES, node);
    if (node.has('mesh'))
      placed.push({ node: next.index, mesh: node.index('mesh', document.meshes), affine: next.affine });
    for (const index of node.list('children').indices(document.nodes).toReversed()) {
      pending.push({ index, affine: multiplyAffines(next.affine, localAffine(document.nodes.at(index))) });
    }
  }
  return placed;
}

/** A copy that looks, where it is, as the geometry does at `affine`. */
export function bakeGeometry(geometry: Geometry, affine: Affine): Geometry {
  const { vertexCount, origin, topology } = geometry;
  const [x, y, z] = [0, 1, 2].map((axis) => columnOf(affine, axis));
  const mirrored = mirrors(affine);
  const cofactors = [cross(y, z), cross(z, x), cross(x, y)];
  const positions = new Float64Array(vertexCount * 3);
  const normals = geometry.normals?.slice();
  for (let at = 0; at < positions.length; at += 3) {
    positions.set(mapPoint(affine, addScaled(origin, geometry.positions.subarray(at, at + 3), 1)), at);
    if (!normals) continue;
    const normal = cofactors.reduce((sum, axis, i) => addScaled(sum, axis, normals[at + i]), [0, 0, 0]);
    normals.set(scaled(normal, (mirrored ? -1 : 1) / (length(normal) || 1)), at);
  }
  let indices: ArrayLike<number> | null = geometry.indices;
  if (mirrored && topology === 'triangles') {
    const given = indices;
    indices = Uint32Array.from({ length: given?.length ?? vertexCount }, (_, corner) => {
      const opposite = corner + 2 - 2 * (corner % 3);
      return given ? given[opposite] : opposite;
    });
  }
  const morphTargets = geometry.morphTargets.map((target) => {
    const shifts = target.positions?.slice();
    for (let at = 0; shifts && at < shifts.length; at += 3)
      shifts.set(mapVector(affine, shifts.subarray(at, at + 3)), at);
    return { ...target, positions: shifts, normals: null };
  });
  return makeGeometry({ ...geometry, origin: undefined, positions, normals, indices, morphTargets });
}
