import { checkNumber, checkNumbers, checkObject, checkVec3 } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { checkDirection } from '../../base/rotation.ts';
import type { BoundsLike, SphereLike } from '../../base/vectors.ts';
import { addScaled, length, subtract, type Vec3 } from '../../base/vectors.ts';
import { MAX_PLANES } from '../../kernels/layout.ts';
import { addPlane, admitsBox, Planes, pointDepth } from '../planes.ts';
import { closestInBox, closestOnElement, cornerOf, distanceBetween } from './closest-point.ts';
import type { Element } from './elements.ts';

/** A convex volume: the points `p` with `x · p.x + y · p.y + z · p.z + w ≥ 0` for each of up to 16 planes `[x, y, z, w]`. */
export interface Frustum {
  /** In world space, each facing inwards. */
  planes: readonly ArrayLike<number>[];
}

/** A convex part of world space. */
export interface Volume {
  /** May say yes to a box that only comes near. */
  touchesBox(box: ArrayLike<number>): boolean;
  holdsBox(box: ArrayLike<number>): boolean;
  holdsPoint(point: Vec3): boolean;
  touchesElement(element: Element): boolean;
}

export function sphereVolume(sphere: SphereLike): Volume {
  const center = checkVec3('center', checkObject('sphere', sphere).center);
  const radius = checkNumber('radius', sphere.radius, 0);
  const holdsPoint = (point: Vec3): boolean => distanceBetween(point, center) <= radius;
  return {
    holdsPoint,
    touchesBox: (box) => holdsPoint(closestInBox(center, box)),
    holdsBox: (box) =>
      length(center.map((value, axis) => Math.max(value - box[axis], box[axis + 3] - value))) <= radius,
    touchesElement: ({ corners, cornerCount }) => holdsPoint(closestOnElement(center, corners, cornerCount)),
  };
}

export function boxVolume(box: BoundsLike): Volume {
  const min = checkVec3('min', checkObject('box', box).min);
  const max = checkVec3('max', box.max);
  if (min.some((value, axis) => value > max[axis])) throw invalid('max', 'min or more on every axis', max);
  const planes = new Planes();
  for (let axis = 0; axis < 3; axis++) {
    const [x, y, z] = [+(axis === 0), +(axis === 1), +(axis === 2)];
    addPlane(planes, x, y, z, -min[axis]);
    addPlane(planes, -x, -y, -z, max[axis]);
  }
  return volumeOf(planes);
}

export function frustumVolume(frustum: Frustum): Volume {
  const given = checkObject('frustum', frustum).planes;
  if (!Array.isArray(given) || given.length > MAX_PLANES) throw invalid('planes', `up to ${MAX_PLANES} planes`, given);
  const planes = new Planes();
  for (let i = 0; i < given.length; i++) {
    const [x, y, z, w] = checkNumbers(`planes[${i}]`, given[i], 4);
    addPlane(planes, ...checkDirection(`the normal of planes[${i}]`, [x, y, z]), w / length([x, y, z]));
  }
  return volumeOf(planes);
}

function volumeOf(planes: Planes): Volume {
  return {
    touchesBox: (box) => admitsBox(planes, box),
    holdsBox: (box) => admitsBox(planes, box, true),
    holdsPoint: (point) => admitsBox(planes, [...point, ...point]),
    touchesElement({ corners, cornerCount }) {
      let polygon = Array.from({ length: cornerCount }, (_, corner) => cornerOf(corners, corner));
      for (let plane = 0; plane < planes.count && polygon.length > 0; plane++) polygon = clip(polygon, planes, plane);
      return polygon.length > 0;
    },
  };
}

/** Sutherland and Hodgman 1974. A segment or a point is a polygon too. */
export function clip(polygon: Vec3[], planes: Planes, plane: number): Vec3[] {
  const kept: Vec3[] = [];
  polygon.forEach((from, i) => {
    const to = polygon[(i + 1) % polygon.length];
    const [fromDepth, toDepth] = [pointDepth(planes, plane, from), pointDepth(planes, plane, to)];
    if (fromDepth >= 0) kept.push(from);
    if (fromDepth >= 0 !== toDepth >= 0)
      kept.push(addScaled(from, subtract(to, from), fromDepth / (fromDepth - toDepth)));
  });
  return kept;
}
