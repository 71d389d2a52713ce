import { checkChoice, checkObject, checkString, checkVec3, isList } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import { MAX_VERTICES } from '../../base/limits.ts';
import type { Bounds, Vec3 } from '../../base/vectors.ts';
import { checkFloats, copyAttribute } from './geometry-attributes.ts';
import {
  copyJoints,
  copyMorphTargets,
  copyWeights,
  type Deformation,
  type DeformationOptions,
} from './geometry-deformation.ts';

/** What each run of 3, 2 or 1 vertices is. Triangles face the side from which they wind anticlockwise. */
export type Topology = 'triangles' | 'lines' | 'points';

/** The vertices of triangles, lines or points. The arrays are copied. */
export interface GeometryOptions extends DeformationOptions {
  /** For people and messages. Default: `''`. */
  name?: string;
  /** What the vertices make. Default: `'triangles'`. */
  topology?: Topology;
  /** x, y, z per vertex. Doubles keep their precision at any distance from the origin. */
  positions: ArrayLike<number>;
  /** Added to every position, for vertices that are given relative to a far point. */
  origin?: ArrayLike<number>;
  /** The vertices to draw, by their numbers. Default: all, in order. */
  indices?: ArrayLike<number> | null;
  /** x, y, z per vertex. Triangles without normals are shaded flat. */
  normals?: ArrayLike<number> | null;
  /** u, v per vertex; (0, 0) is an image's top left corner. */
  uvs?: ArrayLike<number> | null;
  /** A second set of u, v. */
  uvs1?: ArrayLike<number> | null;
  /** Linear r, g, b or r, g, b, a per vertex. */
  colors?: ArrayLike<number> | null;
}

/** A geometry as the scene keeps it. Its arrays are the scene's own: read them, and change them with `edit` or `update`. */
export interface Geometry extends Deformation {
  /** `''` if it has none. */
  readonly name: string;
  /** What the vertices make. */
  readonly topology: Topology;
  /** Those that no index names count too. */
  readonly vertexCount: number;
  /** Relative to `origin`. */
  readonly positions: Float32Array;
  /** Added to every position. It keeps floats precise far from zero. */
  readonly origin: Readonly<Vec3>;
  /** Null if the vertices are drawn in order. */
  readonly indices: Uint16Array | Uint32Array | null;
  /** x, y, z per vertex. */
  readonly normals: Float32Array | null;
  /** u, v per vertex. */
  readonly uvs: Float32Array | null;
  /** A second set of u, v. */
  readonly uvs1: Float32Array | null;
  /** r, g, b, a per vertex. */
  readonly colors: Float32Array | null;
  /** Around the vertices that are drawn, undeformed, `origin` included; null if none is. */
  readonly bounds: Readonly<Bounds> | null;
}

export const CORNERS: Readonly<Record<Topology, number>> = { triangles: 3, lines: 2, points: 1 };

// Vertices further than this many half-sizes from the origin would lose more than 4 of a float's 24 bits.
const FAR_RATIO = 16;

/** How many triangles, segments or points a geometry draws. */
export function elementCount(geometry: Geometry): number {
  return (geometry.indices?.length ?? geometry.vertexCount) / CORNERS[geometry.topology];
}

export function makeGeometry(options: GeometryOptions): Geometry {
  const { name = '', topology = 'triangles', positions, origin = [0, 0, 0] } = checkObject('geometry', options);
  checkChoice('topology', topology, ['triangles', 'lines', 'points']);
  if (!isList(positions) || positions.length % 3 !== 0) throw invalid('positions', '3 numbers per vertex', positions);
  const vertexCount = positions.length / 3;
  if (vertexCount > MAX_VERTICES) {
    throw new HelioError('LIMIT_EXCEEDED', `a geometry holds up to ${MAX_VERTICES} vertices, not ${vertexCount}`);
  }
  checkFloats('positions', positions);
  const indices = copyIndices(options.indices, vertexCount);
  const corners = indices?.length ?? vertexCount;
  if (corners % CORNERS[topology] !== 0) {
    const what = `the number of ${indices ? 'indices' : 'vertices'} of ${topology}`;
    throw invalid(what, `a multiple of ${CORNERS[topology]}`, corners);
  }

  // Floats with an origin are kept as they are, so that a geometry made from another equals it.
  const shift =
    positions instanceof Float32Array && options.origin ? [0, 0, 0] : ownOrigin(boundsOf(positions, indices));
  const relative = new Float32Array(positions);
  for (let axis = 0; axis < 3; axis++) {
    for (let i = axis; shift[axis] !== 0 && i < relative.length; i += 3) relative[i] = positions[i] - shift[axis];
  }
  const total = checkVec3('origin', origin).map((value, axis) => value + shift[axis]) as Vec3;
  return Object.freeze({
    name: checkString('name', name),
    topology,
    vertexCount,
    positions: relative,
    origin: total,
    indices,
    normals: copyAttribute('normals', options.normals, vertexCount, 3),
    uvs: copyAttribute('uvs', options.uvs, vertexCount, 2),
    uvs1: copyAttribute('uvs1', options.uvs1, vertexCount, 2),
    colors: copyColors(options.colors, vertexCount),
    joints: copyJoints(options, vertexCount),
    weights: copyWeights(options, vertexCount),
    morphTargets: copyMorphTargets(options.morphTargets, vertexCount),
    bounds: boundsAround(relative, indices, total),
  });
}

export function boundsAround(
  positions: Float32Array,
  indices: Geometry['indices'],
  origin: Readonly<Vec3>,
): Bounds | null {
  const bounds = boundsOf(positions, indices);
  for (let axis = 0; bounds && axis < 3; axis++) {
    bounds.min[axis] += origin[axis];
    bounds.max[axis] += origin[axis];
  }
  return bounds;
}

function copyColors(values: ArrayLike<number> | null | undefined, vertexCount: number): Float32Array | null {
  if (values?.length !== vertexCount * 3) return copyAttribute('colors', values, vertexCount, 4);
  checkFloats('colors', values);
  const colors = new Float32Array(vertexCount * 4).fill(1);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    for (let channel = 0; channel < 3; channel++) colors[vertex * 4 + channel] = values[vertex * 3 + channel];
  }
  return colors;
}

function copyIndices(values: ArrayLike<number> | null | undefined, vertexCount: number): Geometry['indices'] {
  if (values == null) return null;
  if (!isList(values)) throw invalid('indices', 'a list of numbers', values);
  for (let i = 0; i < values.length; i++) {
    const index = values[i];
    if (!Number.isInteger(index) || index < 0 || index >= vertexCount) {
      throw invalid(`indices[${i}]`, `the index of one of the ${vertexCount} vertices`, index);
    }
  }
  // 0xffff is left unused: WebGL 2 always reads it as "restart the strip".
  return vertexCount <= 0xffff ? new Uint16Array(values) : new Uint32Array(values);
}

function boundsOf(positions: ArrayLike<number>, indices: Geometry['indices']): Bounds | null {
  const count = indices?.length ?? positions.length / 3;
  if (count === 0) return null;
  const min: Vec3 = [Infinity, Infinity, Infinity];
  const max: Vec3 = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < count; i++) {
    const at = (indices ? indices[i] : i) * 3;
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[at + axis];
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    }
  }
  return { min, max };
}

/** The centre, on each axis along which the vertices are far off for their size; 0 on the others. */
function ownOrigin(bounds: Bounds | null): Vec3 {
  if (!bounds) return [0, 0, 0];
  const { min, max } = bounds;
  const halfSize = Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]) / 2;
  return min.map((low, axis) => {
    const centre = (low + max[axis]) / 2;
    return Math.abs(centre) > FAR_RATIO * halfSize ? centre : 0;
  }) as Vec3;
}
