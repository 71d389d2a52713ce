import { checkFunction, checkObject, checkPositive } from '../base/arguments.ts';
import { invalid } from '../base/errors.ts';
import type { BoundsLike } from '../base/vectors.ts';
import { type Cell, type CellContent, checkBounds } from './cells.ts';

/** Square cells on the ground, the plane of X and Z. */
export interface GridOptions {
  /** Around the whole world. */
  bounds: BoundsLike;
  /** Cell (x, z) reaches from `x * size` to `(x + 1) * size`, and likewise along Z. */
  size: number;
  /** A cell is loaded within this distance of a camera, whichever way that looks. */
  range: number;
  /** Called each time a cell is loaded. */
  content(x: number, z: number, signal: AbortSignal): CellContent | PromiseLike<CellContent>;
}

/** A grid of any extent, for `addCells`. Only the cells near a camera exist. Each is named `"x,z"`. */
export function gridCells(options: GridOptions): Cell {
  const { min, max } = checkBounds(checkObject('options', options).bounds);
  const size = checkPositive('size', options.size);
  const range = checkPositive('range', options.range);
  const content = checkFunction('content', options.content);
  const [left, front] = [min[0], min[2]].map((low) => Math.floor(low / size));
  const right = Math.max(left + 1, Math.ceil(max[0] / size));
  const back = Math.max(front + 1, Math.ceil(max[2] / size));
  if (![left, front, right, back].every(Number.isSafeInteger)) throw invalid('size', 'larger, for these bounds', size);

  const block = (x0: number, z0: number, x1: number, z1: number): Cell => {
    const bounds = { min: [x0 * size, min[1], z0 * size], max: [x1 * size, max[1], z1 * size] };
    if (x1 - x0 === 1 && z1 - z0 === 1) {
      return { name: `${x0},${z0}`, bounds, range, content: (signal) => content(x0, z0, signal) };
    }
    const children = () => halves(z0, z1).flatMap(([c, d]) => halves(x0, x1).map(([a, b]) => block(a, c, b, d)));
    return { name: `${x0},${z0} to ${x1 - 1},${z1 - 1}`, bounds, range, children };
  };
  const whole = block(left, front, right, back);
  return { name: 'grid', bounds: whole.bounds, children: [whole] };
}

function halves(from: number, to: number): number[][] {
  const middle = from + Math.floor((to - from) / 2);
  return [
    [from, middle],
    [middle, to],
  ].filter(([low, high]) => low < high);
}
