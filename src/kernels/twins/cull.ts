import { lowestBit } from '../../base/bits.ts';
import type { Heap } from '../../memory/heap.ts';
import type { Kernels } from '../kernels.ts';
import {
  KEY_MASK,
  KEY_OFFSET,
  MAX_OFFSET,
  PAGE_ENTRIES,
  REF_OFFSET,
  STACK_ITEM,
  WALK_FORWARD,
  WALK_PLANES,
  WALK_STACK,
  WALK_TESTED,
} from '../layout.ts';
import { entryWord } from './pages.ts';

/** The `active` planes that an entry's corner is behind: the furthest corner along each normal, or the nearest. */
function planesBefore(f32: Float32Array, entry: number, planes: number, active: number, furthest: boolean): number {
  let found = 0;
  for (let left = active; left !== 0; left &= left - 1) {
    const plane = planes + lowestBit(left) * 4;
    const nx = f32[plane];
    const ny = f32[plane + 1];
    const nz = f32[plane + 2];
    const x = Math.fround(nx * f32[entry + (nx >= 0 === furthest ? MAX_OFFSET : 0)]);
    const y = Math.fround(ny * f32[entry + 4 + (ny >= 0 === furthest ? MAX_OFFSET : 0)]);
    const z = Math.fround(nz * f32[entry + 8 + (nz >= 0 === furthest ? MAX_OFFSET : 0)]);
    if (Math.fround(Math.fround(x + y) + z) < -f32[plane + 3]) found |= left & -left;
  }
  return found;
}

/** Twice the depth of an entry's centre. */
function depthOf(f32: Float32Array, entry: number, forward: number): number {
  let depth = 0;
  for (let axis = 0; axis < 3; axis++) {
    const centre = Math.fround(f32[entry + axis * 4] + f32[entry + axis * 4 + MAX_OFFSET]);
    depth = Math.fround(depth + Math.fround(centre * f32[forward + axis]));
  }
  return depth;
}

export const cullTwins = (heap: Heap): Pick<Kernels, 'cull'> => ({
  cull(pages, root, rootLevel, walkAddress, planeCount, refs, keys, countBefore, capacity) {
    const { i32, f32 } = heap;
    const walk = walkAddress >> 2;
    const planes = walk + WALK_PLANES;
    const bottom = walk + WALK_STACK;
    let tested = i32[walk + WALK_TESTED];
    let count = countBefore;
    i32[bottom] = root;
    i32[bottom + 1] = (1 << planeCount) - 1;
    i32[bottom + 2] = rootLevel;

    for (let top = bottom + STACK_ITEM; top > bottom; ) {
      top -= STACK_ITEM;
      const page = i32[top];
      const active = i32[top + 1];
      const level = i32[top + 2];
      const first = top;
      if (level === 0 && count + PAGE_ENTRIES > capacity) return -1;
      for (let lane = 0; lane < PAGE_ENTRIES; lane++) {
        const entry = (pages >> 2) + entryWord(page * PAGE_ENTRIES + lane);
        const key = i32[entry + KEY_OFFSET] & KEY_MASK;
        if (key === 0) continue;
        if (active !== 0) {
          tested++;
          if (planesBefore(f32, entry, planes, active, true) !== 0) continue;
        }
        if (level === 0) {
          i32[(refs >> 2) + count] = i32[entry + REF_OFFSET];
          i32[(keys >> 2) + count++] = key;
          continue;
        }
        let at = top;
        // Leaves are not worth ordering, unless the tree has nothing else to order.
        if (level > 1 || page === root) {
          const depth = depthOf(f32, entry, walk + WALK_FORWARD);
          for (; at > first && f32[at - 1] < depth; at -= STACK_ITEM) {
            for (let word = at; word < at + STACK_ITEM; word++) i32[word] = i32[word - STACK_ITEM];
          }
          f32[at + 3] = depth;
        }
        i32[at] = i32[entry + REF_OFFSET];
        i32[at + 1] = planesBefore(f32, entry, planes, active, false);
        i32[at + 2] = level - 1;
        top += STACK_ITEM;
      }
    }
    i32[walk + WALK_TESTED] = tested;
    return count;
  },
});
