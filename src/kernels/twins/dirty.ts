import { lowestBit } from '../../base/bits.ts';
import type { Heap } from '../../memory/heap.ts';
import type { Kernels } from '../kernels.ts';
import { BATCH, FIRST_CHILD, LINKS, NEXT, PARENT } from '../layout.ts';

type DirtyKernels = Pick<Kernels, 'spreadByLinks' | 'spreadBySweep' | 'mergeBits' | 'takeRows'>;

export const dirtyTwins = (heap: Heap): DirtyKernels => ({
  spreadByLinks(dirtyAddress, words, linksAddress) {
    const { i32 } = heap;
    const dirty = dirtyAddress >> 2;
    const links = linksAddress >> 2;
    for (let word = 0; word < words; word++) {
      for (let left = i32[dirty + word]; left !== 0; ) {
        const bit = lowestBit(left);
        let child = i32[links + (word * 32 + bit) * LINKS + FIRST_CHILD];
        for (; child !== 0; child = i32[links + child * LINKS + NEXT]) i32[dirty + (child >> 5)] |= 1 << child;
        left = i32[dirty + word] & (-2 << bit);
      }
    }
  },

  spreadBySweep(dirtyAddress, words, linksAddress) {
    const { i32 } = heap;
    const dirty = dirtyAddress >> 2;
    const links = linksAddress >> 2;
    for (let word = 0; word < words; word++) {
      for (let clean = ~i32[dirty + word]; clean !== 0; clean &= clean - 1) {
        const bit = lowestBit(clean);
        const parent = i32[links + (word * 32 + bit) * LINKS + PARENT];
        i32[dirty + word] |= ((i32[dirty + (parent >> 5)] >> parent) & 1) << bit;
      }
    }
  },

  mergeBits(target, source, mask, words) {
    const { i32 } = heap;
    for (let word = 0; word < words; word++) {
      i32[(target >> 2) + word] |= i32[(source >> 2) + word] & i32[(mask >> 2) + word];
    }
  },

  takeRows(bits, fromWord, words, rows) {
    const { i32 } = heap;
    let count = 0;
    for (let word = fromWord; word < words && count <= BATCH - 32; word++) {
      let left = i32[(bits >> 2) + word];
      if (left === 0) continue;
      i32[(bits >> 2) + word] = 0;
      for (; left !== 0; left &= left - 1) i32[(rows >> 2) + count++] = word * 32 + lowestBit(left);
    }
    return count;
  },
});
