import { checkInteger, checkNumber, checkObject, checkPositive } from '../../base/arguments.ts';
import type { Vec2 } from '../../base/vectors.ts';
import type { GeometryOptions } from '../../graph/resources/geometry.ts';
import { lathe, MAX_DIVISIONS, type Ring } from './lathe.ts';

/** The size of a cylinder or cone, and how finely it is divided. */
export interface CylinderOptions {
  /** At the bottom. Default: 0.5. */
  radius?: number;
  /** 0 makes a cone. Default: `radius`. */
  radiusTop?: number;
  /** Along Y. Default: 1. */
  height?: number;
  /** Divisions around the Y axis, from 3 to 4096. Default: 32. */
  segments?: number;
}

/** A closed cylinder or cone on the Y axis, from −height / 2 to height / 2. The texture wraps once around its side. */
export function cylinderGeometry(options: CylinderOptions = {}): GeometryOptions {
  const { radius = 0.5, radiusTop = radius, height = 1, segments = 32 } = checkObject('options', options);
  checkPositive('radius', radius);
  checkNumber('radiusTop', radiusTop, 0);
  checkPositive('height', height);
  checkInteger('segments', segments, 3, MAX_DIVISIONS);

  const slant = Math.hypot(height, radius - radiusTop);
  const normal: Vec2 = [height / slant, (radius - radiusTop) / slant];
  const side: Ring[] = [
    { radius: radiusTop, y: height / 2, normal, uv: (turn) => [turn, 0] },
    { radius, y: -height / 2, normal, uv: (turn) => [turn, 1] },
  ];
  const strips = [side, cap(radius, -height / 2, -1)];
  if (radiusTop > 0) strips.push(cap(radiusTop, height / 2, 1));
  return lathe(strips, segments);
}

/** A disc that faces up (1) or down (−1), and shows the circle inscribed in the texture. */
function cap(radius: number, y: number, facing: 1 | -1): Ring[] {
  const normal: Vec2 = [0, facing];
  const centre: Ring = { radius: 0, y, normal, uv: () => [0.5, 0.5] };
  const rim: Ring = {
    radius,
    y,
    normal,
    uv: (turn) => [(1 + Math.sin(2 * Math.PI * turn)) / 2, (1 + facing * Math.cos(2 * Math.PI * turn)) / 2],
  };
  return facing > 0 ? [centre, rim] : [rim, centre];
}
