import type { Heap } from '../../memory/heap.ts';
import type { Kernels } from '../kernels.ts';
import { INDEX_BITS, INDEX_MASK, MIRRORED, NO_AREA, NO_SIZE, UNIT_TOLERANCE } from '../layout.ts';

export function isUnit(x: number, y: number, z: number, w: number): boolean {
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number' || typeof w !== 'number') return false;
  return Math.abs(x * x + z * z + (y * y + w * w) - 1) < UNIT_TOLERANCE;
}

export function areFinite(x: number, y: number, z: number): boolean {
  return typeof x === 'number' && typeof y === 'number' && typeof z === 'number' && x * 0 + y * 0 + z * 0 === 0;
}

/** Those of a row's own flags that follow from its scale. */
export function scaleFlags(x: number, y: number, z: number): number {
  const zeros = +(x === 0) + +(y === 0) + +(z === 0);
  return ((x < 0 !== y < 0) !== z < 0 ? MIRRORED : 0) | (zeros >= 2 ? NO_AREA : 0) | (zeros === 3 ? NO_SIZE : 0);
}

export const bulkTwins = (heap: Heap): Pick<Kernels, 'findRows' | 'widen' | 'writeRows'> => ({
  findRows(nodes, count, rowOfIndex, indexCapacity) {
    const { i32 } = heap;
    for (let at = nodes >> 2, end = at + count; at < end; at++) {
      const node = i32[at];
      const slot = (node & INDEX_MASK) < indexCapacity ? i32[(rowOfIndex >> 2) + (node & INDEX_MASK)] : 0;
      if ((slot ^ node) >>> INDEX_BITS !== 0 || (slot & INDEX_MASK) === 0) return 0;
      i32[at] = slot & INDEX_MASK;
    }
    return 1;
  },

  widen(values, count) {
    const { f32, f64 } = heap;
    for (let i = 0; i < count; i++) f64[(values >> 3) + i] = f32[(values >> 2) + count + i];
  },

  writeRows(rows, count, valuesAddress, width, column, dirty) {
    const { i32, f64 } = heap;
    const values = valuesAddress >> 3;
    for (let at = values, end = at + count * width; at < end; at += width) {
      const x = f64[at];
      const y = f64[at + 1];
      const z = f64[at + 2];
      if (!(width === 4 ? isUnit(x, y, z, f64[at + 3]) : areFinite(x, y, z))) return 0;
    }
    for (let i = 0; i < count; i++) {
      const row = i32[(rows >> 2) + i];
      for (let k = 0; k < width; k++) f64[(column >> 3) + row * width + k] = f64[values + i * width + k];
      i32[(dirty >> 2) + (row >> 5)] |= 1 << row;
    }
    return 1;
  },
});
