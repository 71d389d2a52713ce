// Points, and curves as the lines through their control points.
import { HelioError } from '../../../base/errors.ts';
import type { GeometryOptions } from '../../../graph/resources/geometry.ts';
import type { Prim } from '../compose/prim.ts';
import { colorsOf, type Paint } from './polygon-mesh.ts';
import { fitting, offsetIn, type Primvar } from './primvars.ts';

export const isStrands = ({ type }: Prim): boolean => /^(Points|(Basis|Nurbs|Hermite)Curves)$/.test(type);

export function strandsKey(prim: Prim): string {
  const arrays = ['points', 'curveVertexCounts'].map((name) => prim.attribute(name)?.key);
  return [prim.type, prim.token('wrap'), ...arrays].join();
}

export function strandsGeometry(prim: Prim, paint: Paint): GeometryOptions | null {
  const positions = prim.numbers('points');
  if (!positions || positions.length === 0) return null;
  const count = Math.floor(positions.length / 3);
  const isPoints = prim.type === 'Points';
  if (prim.attribute('widths')) prim.warn('points and curves are drawn one pixel wide');
  if (!isPoints && prim.token('type') !== 'linear') prim.warn('a smooth curve is drawn through its control points');

  const lengths = isPoints ? [count] : (prim.numbers('curveVertexCounts') ?? []);
  const total = Array.from(lengths).reduce((sum, length) => sum + (length >= 0 ? length : NaN), 0);
  if (total !== count)
    throw new HelioError('INVALID_FILE', `curveVertexCounts add up to ${total}, but there are ${count} points`);
  const curveOf = new Int32Array(count);
  const indices: number[] = [];
  const closes = prim.token('wrap') === 'periodic';
  for (let curve = 0, first = 0; !isPoints && curve < lengths.length; first += lengths[curve++]) {
    const end = first + lengths[curve];
    curveOf.fill(curve, first, end);
    for (let point = first + 1; point < end; point++) indices.push(point - 1, point);
    if (closes && end - first > 2) indices.push(end - 1, first);
  }

  const gather = (given: Primvar | null, width: number): Float32Array | null => {
    const primvar = fitting(prim, given, width, { face: lengths.length, point: count, corner: count });
    const valueAt = (point: number, part: number) =>
      primvar?.values[offsetIn(primvar, curveOf[point], point, point) + part] ?? 0;
    return primvar && Float32Array.from({ length: count * width }, (_, i) => valueAt(Math.floor(i / width), i % width));
  };
  const colors = colorsOf(gather(paint.color, 3), gather(paint.opacity, 1));
  return { topology: isPoints ? 'points' : 'lines', positions, indices: isPoints ? null : indices, colors };
}
