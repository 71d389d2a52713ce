import type { Heap } from '../../memory/heap.ts';
import type { Kernels } from '../kernels.ts';
import { INDEX_MASK } from '../layout.ts';

export const queueTwins = (heap: Heap): Pick<Kernels, 'tallyKeys' | 'scatterRows'> => ({
  tallyKeys(keys, count, tallies, distinct) {
    const { i32 } = heap;
    let found = 0;
    for (let i = 0; i < count; i++) {
      const key = i32[(keys >> 2) + i];
      if (i32[(tallies >> 2) + key]++ === 0) i32[(distinct >> 2) + found++] = key;
    }
    return found;
  },

  scatterRows(refs, keys, count, cursors, rowOfIndex, slots) {
    const { i32 } = heap;
    for (let i = 0; i < count; i++) {
      const slot = i32[(cursors >> 2) + i32[(keys >> 2) + i]]++;
      i32[(slots >> 2) + slot] = i32[(rowOfIndex >> 2) + (i32[(refs >> 2) + i] & INDEX_MASK)] & INDEX_MASK;
    }
  },
});
