import type { Vec3 } from '../../base/vectors.ts';
import { type Planes, pointDepth } from '../../spatial/planes.ts';
import { clip } from '../../spatial/queries/volumes.ts';

/** What lies no further than this beyond a plane is in it, and is kept: a face that a plane was laid on stays whole. */
export const IN_PLANE = 1e-6;

/** What the planes leave of a convex polygon, or of a segment or a point. It is the same array if that is all of it. */
export function keptOf(shape: Vec3[], planes: Planes): Vec3[] {
  let kept = shape;
  for (let plane = 0; plane < planes.count; plane++) {
    let [least, most] = [Infinity, -Infinity];
    for (const point of kept) {
      const depth = pointDepth(planes, plane, point);
      least = Math.min(least, depth);
      most = Math.max(most, depth);
    }
    if (least >= -IN_PLANE) continue;
    if (most <= IN_PLANE) return [];
    kept = clip(kept, planes, plane);
    // A segment comes back as a polygon, with its cut end twice.
    if (shape.length === 2) kept.length = 2;
  }
  return kept;
}
