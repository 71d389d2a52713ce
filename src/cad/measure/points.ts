import { checkVec3 } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { cross, dot, length, normalized, subtract, type Vec3 } from '../../base/vectors.ts';

/** What `measureDistance` gives, in world units. */
export interface DistanceMeasure {
  /** Along the straight line. */
  distance: number;
  /** From the first point to the second, along each axis of the world. */
  delta: Vec3;
}

/** Between two points, such as `snap` gives. */
export function measureDistance(from: ArrayLike<number>, to: ArrayLike<number>): DistanceMeasure {
  const delta = subtract(checkVec3('to', to), checkVec3('from', from));
  return { distance: length(delta), delta };
}

/** The angle at `corner` between the lines to two other points, from 0 to π. */
export function measureAngle(from: ArrayLike<number>, corner: ArrayLike<number>, to: ArrayLike<number>): number {
  const apex = checkVec3('corner', corner);
  const armTo = (name: string, point: ArrayLike<number>): Vec3 => {
    const arm = subtract(checkVec3(name, point), apex);
    if (length(arm) === 0) throw invalid(name, 'another point than the corner', point);
    return normalized(arm);
  };
  const [a, b] = [armTo('from', from), armTo('to', to)];
  // The arc cosine would lose half the digits of an angle near 0 or π.
  return Math.atan2(length(cross(a, b)), dot(a, b));
}
