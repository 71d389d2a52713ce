// What a parent tile draws: the pieces below it, merged by material and simplified.
import { columnOf, mapPoint } from '../../base/affine.ts';
import type { MaterialHandle } from '../../base/handles.ts';
import { addScaled, cross, dot, normalized, scaled } from '../../base/vectors.ts';
import { CORNERS, type Topology } from '../../graph/resources/geometry.ts';
import type { Simplifier } from '../../lod/simplifier.ts';
import type { Piece } from './pieces.ts';

const WIDTHS = { normals: 3, uvs: 2, uvs1: 2, colors: 4 };
type Attribute = keyof typeof WIDTHS;
const ATTRIBUTES = Object.keys(WIDTHS) as Attribute[];
type Attributes = Readonly<Record<Attribute, Float32Array | null>>;

interface Vertices extends Attributes {
  /** Doubles, so that the vertices along a cut stay equal on both sides at every level. */
  readonly positions: Float64Array;
  readonly indices: Uint32Array;
}

/** Elements of one material, in world space. */
export interface Soup extends Vertices {
  readonly topology: Topology;
  readonly material: MaterialHandle | null;
}

/** Up to this many times its target, a result with whole borders is preferred to a smaller one with cracks. */
const TOLERATED_EXCESS = 1.5;
/** What a change of 1 in an attribute costs, as `generateLods` weighs them. */
const WEIGHTS = { normals: 0.5, uvs: 1, uvs1: 1, colors: 1 };

const mapAttributes = (make: (name: Attribute) => Float32Array | null): Attributes =>
  Object.fromEntries(ATTRIBUTES.map((name) => [name, make(name)])) as Attributes;

export const countOf = ({ indices, topology }: Soup): number => indices.length / CORNERS[topology];

/** The vertices that some corners use, renumbered. */
export function pickVertices(source: Attributes & { positions: ArrayLike<number> }, corners: Uint32Array): Vertices {
  const numbers = new Map<number, number>();
  const indices = corners.map((vertex) => numbers.get(vertex) ?? numbers.set(vertex, numbers.size).size - 1);
  const gather = <T extends Float32Array | Float64Array>(out: T, values: ArrayLike<number>, width: number): T => {
    for (const [old, now] of numbers) for (let i = 0; i < width; i++) out[now * width + i] = values[old * width + i];
    return out;
  };
  const attributes = mapAttributes(
    (name) => source[name] && gather(new Float32Array(numbers.size * WIDTHS[name]), source[name], WIDTHS[name]),
  );
  return { ...attributes, indices, positions: gather(new Float64Array(numbers.size * 3), source.positions, 3) };
}

export function soupOf({ geometry, material, color, world }: Piece): Soup {
  const { topology, origin, vertexCount, uvs, uvs1 } = geometry;
  const [x, y, z] = [0, 1, 2].map((axis) => columnOf(world, axis));
  const cofactors = [cross(y, z), cross(z, x), cross(x, y)];
  const side = dot(x, cofactors[0]) < 0 ? -1 : 1;
  const positions = new Float64Array(vertexCount * 3);
  const normals = geometry.normals?.slice() ?? null;
  for (let at = 0; at < positions.length; at += 3) {
    positions.set(mapPoint(world, addScaled(origin, geometry.positions.subarray(at, at + 3), 1)), at);
    if (!normals) continue;
    const turned = cofactors.reduce((sum, axis, i) => addScaled(sum, axis, normals[at + i]), [0, 0, 0]);
    normals.set(scaled(normalized(turned), side), at);
  }
  const indices = geometry.indices ? new Uint32Array(geometry.indices) : new Uint32Array(vertexCount).map((_, i) => i);
  // A mirrored node is drawn with its winding reversed. Reversing the whole list does that to each triangle.
  if (side < 0) indices.reverse();
  const colors = color.every((value) => value === 1)
    ? geometry.colors
    : new Float32Array(vertexCount * 4).map((_, i) => color[i % 4] * (geometry.colors?.[i] ?? 1));
  return { topology, material, positions, indices, normals, uvs, uvs1, colors };
}

/** One soup for each material and set of attributes. */
export function mergeSoups(soups: readonly Soup[]): Soup[] {
  const groups = new Map<string, Soup[]>();
  for (const soup of soups) {
    const key = `${soup.topology} ${soup.material} ${ATTRIBUTES.filter((name) => soup[name])}`;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(soup);
  }
  return Array.from(groups.values(), (group) => {
    const [first] = group;
    const vertexCount = group.reduce((sum, { positions }) => sum + positions.length / 3, 0);
    const positions = new Float64Array(vertexCount * 3);
    const indices = new Uint32Array(group.reduce((sum, soup) => sum + soup.indices.length, 0));
    const attributes = mapAttributes((name) => first[name] && new Float32Array(vertexCount * WIDTHS[name]));
    let [vertex, corner] = [0, 0];
    for (const soup of group) {
      positions.set(soup.positions, vertex * 3);
      for (const name of ATTRIBUTES) attributes[name]?.set(soup[name] as Float32Array, vertex * WIDTHS[name]);
      for (const index of soup.indices) indices[corner++] = vertex + index;
      vertex += soup.positions.length / 3;
    }
    return { ...first, ...attributes, positions, indices };
  });
}

/** About `kept` of a soup's elements, and how far they stray from the whole. */
export function simplifySoup(simplifier: Simplifier, soup: Soup, kept: number): { soup: Soup; error: number } {
  const corners = CORNERS[soup.topology];
  if (kept >= countOf(soup)) return { soup, error: 0 };
  const positions = new Float32Array(soup.positions.map((value, i) => value - soup.positions[i % 3]));
  const size = simplifier.getScale(positions, 3);
  let indices: Uint32Array;
  let error: number;
  if (soup.topology === 'triangles') {
    [indices, error] = collapseEdges(simplifier, soup, positions, kept * 3);
    // Many small, open or separate things have no edge that may go. Merging nearby vertices always works.
    if (indices.length > kept * 3 * TOLERATED_EXCESS || indices.length === 0) {
      [indices, error] = simplifier.simplifySloppy(soup.indices, positions, 3, null, kept * 3, 1);
    }
  } else {
    const step = countOf(soup) / kept;
    indices = new Uint32Array(kept * corners).map(
      (_, i) => soup.indices[Math.floor(Math.floor(i / corners) * step) * corners + (i % corners)],
    );
    // The spacing of as many points on a surface.
    error = 1 / Math.sqrt(kept);
  }
  return { soup: { ...soup, ...pickVertices(soup, indices) }, error: error * size };
}

function collapseEdges(simplifier: Simplifier, soup: Soup, positions: Float32Array, target: number) {
  const names = ATTRIBUTES.filter((name) => soup[name]);
  const weights = names.flatMap((name) => new Array<number>(WIDTHS[name]).fill(WEIGHTS[name]));
  const values = new Float32Array((positions.length / 3) * weights.length);
  let offset = 0;
  for (const name of names) {
    const width = WIDTHS[name];
    soup[name]?.forEach((value, i) => {
      values[Math.floor(i / width) * weights.length + offset + (i % width)] = value;
    });
    offset += width;
  }
  return simplifier.simplifyWithAttributes(
    soup.indices,
    positions,
    3,
    values,
    weights.length,
    weights,
    null,
    target,
    1,
    ['LockBorder', 'Permissive'],
  );
}
