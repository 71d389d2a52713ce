// What sections leave of triangles and of solids.
import { addScaled, dot, subtract, type Vec3 } from '../../base/vectors.ts';
import { IN_PLANE } from '../sections/clip.ts';
import { areaVector, type Polygon } from './polygons.ts';

/** Keeps the points `p` with `normal · p + offset ≥ 0`. The normal has length 1. */
export interface Cut {
  readonly normal: Vec3;
  readonly offset: number;
  readonly capped: boolean;
}

/** A cut as it meets one part. */
export interface Blade extends Cut {
  /** A point of the plane, near the part. */
  readonly anchor: Vec3;
}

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
    if (depth - reach >= -IN_PLANE) continue;
    if (depth + reach <= IN_PLANE) return null;
    blades.push({ normal, offset, capped, anchor: addScaled(centre, normal, -depth) });
  }
  return blades;
}

/** Whether the blades leave a triangle whole, or make nothing of it: no face and no part of a cap. Else it must be cut. */
export function fateOf(corners: readonly number[], blades: readonly Blade[]): 'whole' | 'gone' | 'cut' {
  for (const { normal, offset } of blades) {
    let [kept, gone] = [0, 0];
    for (let at = 0; at < 9; at += 3) {
      const depth = normal[0] * corners[at] + normal[1] * corners[at + 1] + normal[2] * corners[at + 2] + offset;
      if (depth > IN_PLANE) kept++;
      if (depth < -IN_PLANE) gone++;
    }
    if (kept < 3) return gone === 3 ? 'gone' : 'cut';
  }
  return 'whole';
}

interface Clipped {
  kept: Polygon;
  /** Whether it lies in the plane. It is then kept whole. */
  isFlush: boolean;
  /** The side that the blade gave the polygon, in the order of its winding. */
  seam: [Vec3, Vec3] | null;
}

/** Sutherland and Hodgman 1974. One that only touches the plane from behind leaves nothing, not even a seam. */
function clip(polygon: Polygon, { normal, offset }: Blade): Clipped {
  const depths = polygon.map((point) => {
    const depth = dot(normal, point) + offset;
    return Math.abs(depth) <= IN_PLANE ? 0 : depth;
  });
  if (depths.every((depth) => depth === 0)) return { kept: polygon, isFlush: true, seam: null };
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
  return { kept, isFlush: false, seam: leaves && enters && [leaves, enters] };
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
 * integral over them is the cap's, holes and all, so no outline has to be joined up. `winding` is 1 if the solid's
 * faces wind anticlockwise, −1 if clockwise, and 0 for an open mesh.
 */
export function cutFace(
  face: Polygon,
  blades: readonly Blade[],
  winding: number,
  visit: (polygon: Polygon, cap: number) => void,
  cap = -1,
): void {
  let polygon = face;
  for (let i = cap + 1; i < blades.length && polygon.length > 0; i++) {
    const { kept, isFlush, seam } = clip(polygon, blades[i]);
    if (isFlush && (cap >= 0 || dot(areaVector(kept), blades[i].normal) * winding > 0)) return;
    // The seams around a face that lies in the plane make a cap over it, which is taken off again.
    const piece = isFlush ? kept.toReversed() : seam && [blades[i].anchor, seam[1], seam[0]];
    // The depth of calls is at most the number of blades.
    if (piece) cutFace(piece, blades, winding, visit, i);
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
