// USD's implicit shapes, as triangles.
import type { Vec2 } from '../../../base/vectors.ts';
import type { GeometryOptions } from '../../../graph/resources/geometry.ts';
import { boxGeometry } from '../../../scene/shapes/box.ts';
import { cylinderGeometry } from '../../../scene/shapes/cylinder.ts';
import { lathe, type Ring } from '../../../scene/shapes/lathe.ts';
import { planeGeometry } from '../../../scene/shapes/plane.ts';
import type { Prim } from '../compose/prim.ts';

const SEGMENTS = 32;
/** From a pole to the equator. */
const RINGS = 8;
/** A size of zero is valid in USD, but the shapes need some. */
const LEAST = 1e-30;

/** Each takes sizes, which are listed with USD's defaults, and stands on the Y axis. */
const SHAPES = new Map<string, [Record<string, number>, (sizes: number[], axis: string) => GeometryOptions]>([
  ['Cube', [{ size: 2 }, ([size]) => boxGeometry({ width: size, height: size, depth: size })]],
  ['Sphere', [{ radius: 1 }, ([radius]) => capsule(radius, radius, 0)]],
  ['Capsule', [{ radius: 0.5, height: 1 }, ([radius, height]) => capsule(radius, radius, height)]],
  [
    'Capsule_1',
    [{ radiusBottom: 0.5, radiusTop: 0.5, height: 1 }, ([bottom, top, height]) => capsule(bottom, top, height)],
  ],
  ['Cone', [{ radius: 1, height: 2 }, ([radius, height]) => cylinderGeometry({ radius, radiusTop: 0, height })]],
  ['Cylinder', [{ radius: 1, height: 2 }, ([radius, height]) => cylinderGeometry({ radius, height })]],
  [
    'Cylinder_1',
    [
      { radiusBottom: 1, radiusTop: 1, height: 2 },
      ([radius, radiusTop, height]) => cylinderGeometry({ radius, radiusTop, height }),
    ],
  ],
  // Its width is along X, or along Z if it faces X.
  [
    'Plane',
    [
      { width: 2, length: 2 },
      ([a, b], axis) => planeGeometry(axis === 'Z' ? { width: b, depth: a } : { width: a, depth: b }),
    ],
  ],
]);

export const isShape = ({ type }: Prim): boolean => SHAPES.has(type);

/** `key` is equal for equal shapes. */
export function readShape(prim: Prim): { key: string; make(): GeometryOptions } {
  const [defaults, make] = SHAPES.get(prim.type) as NonNullable<ReturnType<typeof SHAPES.get>>;
  const sizes = Object.entries(defaults).map(([name, size]) => Math.max(Math.abs(prim.number(name, size)), LEAST));
  const axis = prim.type === 'Cube' ? 'Y' : prim.token('axis', 'Z');
  return { key: [prim.type, axis, ...sizes].join(), make: () => standOn(axis, make(sizes, axis)) };
}

/** Takes Y to the axis by going round x, y, z, which mirrors nothing. */
function standOn(axis: string, shape: GeometryOptions): GeometryOptions {
  const steps = axis === 'X' ? 1 : axis === 'Y' ? 0 : 2;
  const turned = (values: ArrayLike<number>) => Array.from(values, (_, i) => values[i - (i % 3) + ((i + steps) % 3)]);
  return { ...shape, positions: turned(shape.positions), normals: shape.normals && turned(shape.normals) };
}

/** Two spheres `height` apart, and the cone that touches both. */
function capsule(bottom: number, top: number, height: number): GeometryOptions {
  const seam = height > 0 ? Math.acos(Math.min(Math.max((bottom - top) / height, -1), 1)) : Math.PI / 2;
  const total = height + bottom + top;
  const arc = (radius: number, centre: number, from: number, to: number): Ring[] =>
    Array.from({ length: RINGS + 1 }, (_, i) => {
      const polar = from + ((to - from) * i) / RINGS;
      const normal: Vec2 = [polar >= Math.PI ? 0 : Math.sin(polar), Math.cos(polar)];
      const y = centre + radius * normal[1];
      const v = height > 0 ? (height / 2 + top - y) / total : polar / Math.PI;
      return { radius: radius * normal[0], y, normal, uv: (turn) => [turn, v] };
    });
  const lower = arc(bottom, -height / 2, seam, Math.PI);
  return lathe([[...arc(top, height / 2, 0, seam), ...lower.slice(height > 0 ? 0 : 1)]], SEGMENTS);
}
