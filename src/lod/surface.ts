// A geometry in the form that the simplifier needs, and the way back.
import { cross, dot, normalized, subtract } from '../base/vectors.ts';
import type { Geometry, GeometryOptions } from '../graph/resources/geometry.ts';
import type { DeformationOptions } from '../graph/resources/geometry-deformation.ts';

// The weight is what a change of 1 across a triangle costs, as a share of the triangle's size. Normals
// range over twice as much as the others, so they count half.
const ATTRIBUTES = [
  { name: 'normals', width: 3, weight: 0.5 },
  { name: 'uvs', width: 2, weight: 1 },
  { name: 'uvs1', width: 2, weight: 1 },
  { name: 'colors', width: 4, weight: 1 },
] as const;
type Attribute = (typeof ATTRIBUTES)[number];

// About 0.8°, the most that a normal stored in bytes is off by.
const SAME_DIRECTION = 0.9999;

/** Indexed triangles that share every vertex they can: to the simplifier, two vertices in one place are a seam. */
export interface Surface {
  readonly source: Geometry;
  readonly indices: Uint32Array;
  readonly positions: Float32Array;
  /** Per vertex, the values of each of `attributes` in turn. */
  readonly values: Float32Array;
  readonly attributes: readonly Attribute[];
  /** For each vertex, one of the source's that it stands for. */
  readonly sources: readonly number[];
  /** One for each value of a vertex. */
  readonly weights: number[];
}

export function makeSurface(source: Geometry): Surface {
  const corners = source.indices ?? new Uint32Array(source.vertexCount).map((_, i) => i);
  // A normal per face makes every edge a seam, and nothing could go. Without normals, faces are shaded flat anyway.
  const attributes = ATTRIBUTES.filter(
    ({ name }) => source[name] && !(name === 'normals' && isFaceted(source, corners)),
  );
  const weights = attributes.flatMap(({ width, weight }) => new Array<number>(width).fill(weight));
  // Vertices in one place may part when they are deformed, as lips do.
  const deforming = [source.joints, source.weights, ...source.morphTargets.map(({ positions }) => positions)];
  const columns = [source.positions, ...attributes.map(({ name }) => source[name]), ...deforming].filter(
    (each) => each !== null,
  );
  const stride = columns.reduce((sum, { length }) => sum + length / source.vertexCount, 0);

  const rows = new Float32Array(source.vertexCount * stride);
  let offset = 0;
  for (const column of columns) {
    const width = column.length / source.vertexCount;
    for (let vertex = 0; vertex < source.vertexCount; vertex++) {
      // Adding 0 turns −0 into 0, whose bits differ.
      for (let i = 0; i < width; i++) rows[vertex * stride + offset + i] = column[vertex * width + i] + 0;
    }
    offset += width;
  }

  const first = firstEqualRows(rows, stride);
  const { indices, kept } = compact(Uint32Array.from(corners, (vertex) => first[vertex]));
  const positions = gather(rows, stride, 0, 3, kept);
  return {
    source,
    indices,
    positions,
    values: gather(rows, stride, 3, weights.length, kept),
    attributes,
    sources: kept,
    weights,
  };
}

/** A geometry of some `triangles` over the vertices of `surface`, without the vertices that they leave unused. */
export function toGeometry(surface: Surface, triangles: Uint32Array): GeometryOptions {
  const { indices, kept } = compact(triangles);
  const { name, origin } = surface.source;
  const geometry: GeometryOptions = { name, origin, indices, positions: gather(surface.positions, 3, 0, 3, kept) };
  let offset = 0;
  for (const { name, width } of surface.attributes) {
    geometry[name] = gather(surface.values, surface.weights.length, offset, width, kept);
    offset += width;
  }
  return {
    ...geometry,
    ...deformationOf(
      surface.source,
      kept.map((vertex) => surface.sources[vertex]),
    ),
  };
}

function deformationOf(
  { joints, weights, morphTargets, vertexCount }: Geometry,
  vertices: number[],
): DeformationOptions {
  const of = (column: Float32Array | Uint16Array | null) =>
    column && gather(column, column.length / vertexCount, 0, column.length / vertexCount, vertices);
  const targets = morphTargets.map(({ name, ...columns }) => ({
    name,
    ...Object.fromEntries(Object.entries(columns).map(([key, column]) => [key, of(column)])),
  }));
  return { joints: of(joints), weights: of(weights), morphTargets: targets };
}

/** Whether every normal is that of its face. */
function isFaceted({ positions, normals }: Geometry, corners: ArrayLike<number>): boolean {
  const at = (column: Float32Array, corner: number) => column.subarray(corners[corner] * 3, corners[corner] * 3 + 3);
  for (let first = 0; normals && first < corners.length; first += 3) {
    const [a, b, c] = [at(positions, first), at(positions, first + 1), at(positions, first + 2)];
    const face = normalized(cross(subtract(b, a), subtract(c, a)));
    const hasArea = dot(face, face) > 0;
    for (let i = 0; hasArea && i < 3; i++) {
      if (dot(face, normalized(at(normals, first + i))) < SAME_DIRECTION) return false;
    }
  }
  return true;
}

/** For each row, the first that has the same bits. */
function firstEqualRows(rows: Float32Array, stride: number): Uint32Array {
  const bits = new Int32Array(rows.buffer);
  const first = new Uint32Array(rows.length / stride);
  // Open addressing, at most half full.
  const table = new Int32Array(2 ** Math.ceil(Math.log2(2 * first.length))).fill(-1);
  const equal = (a: number, b: number) => {
    for (let i = 0; i < stride; i++) if (bits[a * stride + i] !== bits[b * stride + i]) return false;
    return true;
  };
  for (let row = 0; row < first.length; row++) {
    let hash = 0;
    for (let i = 0; i < stride; i++) {
      // MurmurHash2's multiplier. The shift brings down the high bits, which are all that round numbers have.
      hash = Math.imul(hash ^ bits[row * stride + i], 0x5bd1e995);
      hash ^= hash >>> 15;
    }
    let slot = hash & (table.length - 1);
    while (table[slot] >= 0 && !equal(table[slot], row)) slot = (slot + 1) & (table.length - 1);
    if (table[slot] < 0) table[slot] = row;
    first[row] = table[slot];
  }
  return first;
}

/** Renumbers vertices in the order of their first use. `kept` has the old number of each. */
function compact(corners: Uint32Array): { indices: Uint32Array; kept: number[] } {
  const renumbered = new Int32Array(corners.reduce((a, b) => Math.max(a, b), 0) + 1).fill(-1);
  const kept: number[] = [];
  const indices = corners.map((vertex) => {
    if (renumbered[vertex] < 0) renumbered[vertex] = kept.push(vertex) - 1;
    return renumbered[vertex];
  });
  return { indices, kept };
}

/** The `width` values from `offset` on, of each of the `kept` rows. */
function gather(rows: ArrayLike<number>, stride: number, offset: number, width: number, kept: number[]): Float32Array {
  const column = new Float32Array(kept.length * width);
  for (let row = 0; row < kept.length; row++) {
    for (let i = 0; i < width; i++) column[row * width + i] = rows[kept[row] * stride + offset + i];
  }
  return column;
}
