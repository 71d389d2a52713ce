// What sections leave of triangles and of solids.
import { addScaled, dot, length, subtract, type Vec3 } from '../../base/vectors.ts';

/** Keeps the points `p` with `normal · p + offset > 0`. The normal has length 1. */
export interface Cut {
  readonly normal: Vec3;
  readonly offset: number;
  readonly capped: boolean;
}

/** A cut as it meets one part. */
export interface Blade extends Cut {
  /** A point this near to the plane lies in it, so that a face which a plane was laid on leaves no sliver. */
  readonly slack: number;
  /** A point of the plane, near the part. */
  readonly anchor: Vec3;
}

/** Convex; a segment or a point is one too. */
export type Polygon = Vec3[];

/** The rounding of a vertex, as a share of its part's size, and that of a plane, as a share of its offset. */
const VERTEX_ROUNDING = 2 ** -23;
const PLANE_ROUNDING = 2 ** -48;

const UNCUT: readonly Blade[] = [];

/** The cuts that pass through a box, or null if one of them takes all of it away. */
export function bladesThrough(cuts: readonly Cut[], box: ArrayLike<number>): readonly Blade[] | null {
  if (cuts.length === 0) return UNCUT;
  const half: Vec3 = [(box[3] - box[0]) / 2, (box[4] - box[1]) / 2, (box[5] - box[2]) / 2];
  const centre = addScaled(box, half, 1);
  const blades: Blade[] = [];
  for (const { normal, offset, capped } of cuts) {
    const depth = dot(normal, centre) + offset;
    const reach = Math.abs(normal[0]) * half[0] + Math.abs(normal[1]) * half[1] + Math.abs(normal[2]) * half[2];
    const slack = length(half) * VERTEX_ROUNDING + Math.abs(offset) * PLANE_ROUNDING;
    if (depth - reach >= -slack) continue;
    if (depth + reach <= slack) return null;
    blades.push({ normal, offset, capped, slack, anchor: addScaled(centre, normal, -depth) });
  }
  return blades;
}

interface Clipped {
  kept: Polygon;
  /** The side that the blade gave the polygon, in the order of its winding. */
  seam: [Vec3, Vec3] | null;
}

/** Sutherland and Hodgman 1974. */
export function clip(polygon: Polygon, { normal, offset, slack }: Blade): Clipped {
  const depths = polygon.map((point) => {
    const depth = dot(normal, point) + offset;
    return Math.abs(depth) <= slack ? 0 : depth;
  });
  const kept: Polygon = [];
  let leaves: Vec3 | null = null;
  let enters: Vec3 | null = null;
  for (let from = 0; from < polygon.length; from++) {
    const to = (from + 1) % polygon.length;
    const isKept = depths[from] > 0;
    if (isKept) kept.push(polygon[from]);
    if (isKept === depths[to] > 0) continue;
    // Always from the same end, so that the triangles on both sides of an edge get the very same point.
    const [outer, inner] = isKept ? [to, from] : [from, to];
    const share = depths[outer] / (depths[outer] - depths[inner]);
    const point = addScaled(polygon[outer], subtract(polygon[inner], polygon[outer]), share);
    kept.push(point);
    if (isKept) leaves = point;
    else enters = point;
  }
  return { kept, seam: leaves && enters && [leaves, enters] };
}

/** Empty if nothing is left. */
export function clipByAll(polygon: Polygon, blades: readonly Blade[]): Polygon {
  let kept = polygon;
  for (const blade of blades) kept = clip(kept, blade).kept;
  return kept;
}

/**
 * Visits what is left of one face of a solid, with `cap` −1, and that face's share of the caps, with the index of the
 * blade. A cap is a fan from the blade's anchor to every seam. Its triangles overlap and some face backwards, but any
 * integral over them is the cap's, holes and all, so no outline has to be joined up.
 */
export function cutFace(
  face: Polygon,
  blades: readonly Blade[],
  visit: (polygon: Polygon, cap: number) => void,
  cap = -1,
): void {
  let polygon = face;
  for (let i = cap + 1; i < blades.length && polygon.length > 0; i++) {
    const { kept, seam } = clip(polygon, blades[i]);
    // The depth of calls is at most the number of blades.
    if (seam) cutFace([blades[i].anchor, seam[1], seam[0]], blades, visit, i);
    polygon = kept;
  }
  if (polygon.length > 0) visit(polygon, cap);
}

/** The two ends of what is left of the line along which one of the blades cuts a triangle, or null. */
export function seamOf(triangle: Polygon, blades: readonly Blade[], blade: Blade): Polygon | null {
  let seam: Polygon | null = clip(triangle, blade).seam;
  for (const other of blades) if (seam && other !== blade) seam = clipSegment(seam, other);
  return seam;
}

/** The two ends of what is left of a segment, or null. */
export function clipSegment(segment: Polygon, blade: Blade): Polygon | null {
  const { kept } = clip(segment, blade);
  return kept.length === 0 ? null : kept.slice(0, 2);
}
