import { addScaled, cross, dot, length, subtract, type Vec3 } from '../../base/vectors.ts';

export const cornerOf = (corners: ArrayLike<number>, corner: number): Vec3 => [
  corners[corner * 3],
  corners[corner * 3 + 1],
  corners[corner * 3 + 2],
];

export const distanceBetween = (a: Vec3, b: Vec3): number => length(subtract(a, b));

function closestOnSegment(point: Vec3, a: Vec3, b: Vec3): Vec3 {
  const along = subtract(b, a);
  const share = dot(subtract(point, a), along) / dot(along, along);
  return addScaled(a, along, share > 0 ? Math.min(share, 1) : 0);
}

/** The point of a triangle, segment or point that is nearest to `point`. */
export function closestOnElement(point: Vec3, corners: ArrayLike<number>, cornerCount: number): Vec3 {
  const a = cornerOf(corners, 0);
  if (cornerCount === 1) return a;
  const b = cornerOf(corners, 1);
  if (cornerCount === 2) return closestOnSegment(point, a, b);
  const c = cornerOf(corners, 2);
  const normal = cross(subtract(b, a), subtract(c, a));
  const edges: [Vec3, Vec3][] = [
    [a, b],
    [b, c],
    [c, a],
  ];
  if (edges.every(([from, to]) => dot(cross(subtract(to, from), subtract(point, from)), normal) > 0)) {
    return addScaled(point, normal, -dot(subtract(point, a), normal) / dot(normal, normal));
  }
  return edges
    .map(([from, to]) => closestOnSegment(point, from, to))
    .reduce((best, next) => (distanceBetween(next, point) < distanceBetween(best, point) ? next : best));
}

export function closestInBox(point: Vec3, box: ArrayLike<number>): Vec3 {
  const clamp = (axis: number): number => Math.min(Math.max(point[axis], box[axis]), box[axis + 3]);
  return [clamp(0), clamp(1), clamp(2)];
}
