import { RadixSort } from '../../base/radix-sort.ts';
import { spanOf } from './columns.ts';
import { type AnyRows, positionWidthOf } from './rows.ts';

/** The most bits of a key that go to time, and to one axis. */
const TIME_BITS = 7;
const AXIS_BITS = 14;
/** A stretch of time gets tiles of its own only if it fills this many, or they would all be as wide as the layer. */
const TILES_A_STRETCH = 16;

/**
 * The rows in an order in which neighbours are near in time and in space, so that runs of it make tight tiles.
 * Each bit of space halves the side that is then longest, which suits flat data as well as a cloud.
 *   31                                  0
 *  | stretch of time | Morton code of space |
 */
export function orderRows(rows: AnyRows, tileRows: number): Int32Array {
  const { count, positions, times, timeSteps } = rows;
  const width = positionWidthOf(rows);
  const steps = timeSteps?.length ?? 1;
  const stretches = Math.max(1, Math.min(steps, 2 ** TIME_BITS, Math.floor(count / tileRows / TILES_A_STRETCH)));
  const spaceBits = 32 - Math.ceil(Math.log2(stretches));

  const spans = [0, 1, 2].map((axis) => spanOf(positions, axis, width));
  const sides = spans.map(([min, max]) => max - min);
  // By axis, the bit of the key for each of its own, the highest first.
  const places: number[][] = [[], [], []];
  for (let bit = spaceBits - 1; bit >= 0; bit--) {
    const axis = sides.indexOf(Math.max(...sides));
    if (!(sides[axis] > 0) || places[axis].length === AXIS_BITS) break;
    places[axis].push(bit);
    sides[axis] /= 2;
  }

  const sorter = new RadixSort();
  for (const list of [sorter.keys, sorter.values]) {
    list.reserve(count);
    list.length = count;
  }
  const keys = sorter.keys.array;
  for (let row = 0; row < count; row++) sorter.values.array[row] = row;
  if (times && stretches > 1) {
    for (let row = 0; row < count; row++) keys[row] = Math.floor((times[row] * stretches) / steps) << spaceBits;
  }
  places.forEach((bits, axis) => {
    if (bits.length === 0) return;
    const codes = new Int32Array(2 ** bits.length);
    for (let cell = 1; cell < codes.length; cell++) {
      const lowest = cell & -cell;
      codes[cell] = codes[cell ^ lowest] | (1 << bits[bits.length - 32 + Math.clz32(lowest)]);
    }
    const [min, max] = spans[axis];
    const cellsPerUnit = (codes.length * (1 - 1e-9)) / (max - min);
    for (let row = 0; row < count; row++)
      keys[row] |= codes[((positions[row * width + axis] - min) * cellsPerUnit) | 0];
  });
  sorter.sort();
  return sorter.values.array.subarray(0, count);
}
