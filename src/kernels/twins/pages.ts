import type { Heap } from '../../memory/heap.ts';
import type { Kernels } from '../kernels.ts';
import {
  ABOVE,
  BLOCK_WORDS,
  GROWTH_WEIGHT,
  HEADER,
  KEY_MASK,
  KEY_OFFSET,
  MAX_OFFSET,
  PAGE_ENTRIES,
  QUEUE_LAST,
  QUEUE_NEXT,
  REF_OFFSET,
} from '../layout.ts';

/** Where an entry's min x is, in words from the first page. */
export const entryWord = (entry: number): number => (entry >> 2) * BLOCK_WORDS + (entry & 3);

/** Puts a page at the end of the refit queue, unless it is in it. `headers` is an index into `i32`. */
export function enqueue(i32: Int32Array, headers: number, page: number): void {
  const next = headers + page * HEADER + QUEUE_NEXT;
  if (i32[next] !== 0) return;
  i32[next] = -1;
  i32[headers + i32[headers + QUEUE_LAST] * HEADER + QUEUE_NEXT] = page;
  i32[headers + QUEUE_LAST] = page;
}

/** Writes the box around a page, and whether anything in it is drawn, at the word `out`, `step` words apart. */
export function fitToPage(heap: Heap, pages: number, page: number, out: number, step: number): void {
  const { i32, f32 } = heap;
  const first = page * PAGE_ENTRIES;
  for (let axis = 0; axis < 3; axis++) {
    let min = Infinity;
    let max = -Infinity;
    for (let entry = first; entry < first + PAGE_ENTRIES; entry++) {
      const at = pages + entryWord(entry) + axis * 4;
      if (f32[at] < min) min = f32[at];
      if (f32[at + MAX_OFFSET] > max) max = f32[at + MAX_OFFSET];
    }
    f32[out + axis * step] = min;
    f32[out + (axis + 3) * step] = max;
  }
  let keys = 0;
  for (let entry = first; entry < first + PAGE_ENTRIES; entry++) keys |= i32[pages + entryWord(entry) + KEY_OFFSET];
  i32[out + 7 * step] = keys & KEY_MASK ? 1 : 0;
}

function costAlong(f32: Float32Array, at: number, loose: number): number {
  const below = Math.fround(f32[at] - f32[loose]);
  const beyond = Math.fround(f32[loose + 3] - f32[at + MAX_OFFSET]);
  const growth = Math.fround(Math.max(0, below) + Math.max(0, beyond));
  return Math.fround(Math.abs(Math.fround(below - beyond)) + growth * GROWTH_WEIGHT);
}

const cost = /* @__PURE__ */ new Float32Array(1);
const costBits = /* @__PURE__ */ new Uint32Array(cost.buffer);

export const pageTwins = (heap: Heap): Pick<Kernels, 'refit' | 'descend'> => ({
  refit(pagesAddress, headersAddress, roots) {
    const { i32 } = heap;
    const pages = pagesAddress >> 2;
    const headers = headersAddress >> 2;
    let rootCount = 0;
    for (let page = i32[headers + QUEUE_NEXT]; page > 0; ) {
      const header = headers + page * HEADER;
      const above = i32[header + ABOVE];
      if (above === 0) {
        i32[(roots >> 2) + rootCount++] = page;
      } else {
        fitToPage(heap, pages, page, pages + entryWord(above), 4);
        enqueue(i32, headers, above >> 4);
      }
      page = i32[header + QUEUE_NEXT];
      i32[header + QUEUE_NEXT] = 0;
    }
    i32[headers + QUEUE_NEXT] = 0;
    i32[headers + QUEUE_LAST] = 0;
    return rootCount;
  },

  descend(pagesAddress, root, steps, looseAddress) {
    const { i32, f32 } = heap;
    const pages = pagesAddress >> 2;
    const loose = looseAddress >> 2;
    let page = root;
    for (let step = 0; step < steps; step++) {
      let best = Infinity;
      let chosen = 0;
      for (let lane = 0; lane < PAGE_ENTRIES; lane++) {
        const at = pages + entryWord(page * PAGE_ENTRIES + lane);
        const xy = Math.fround(costAlong(f32, at, loose) + costAlong(f32, at + 4, loose + 1));
        cost[0] = xy + costAlong(f32, at + 8, loose + 2);
        // As in the SIMD kernel, the low four bits do not count, and an unused lane's NaN orders last.
        if (costBits[0] >>> 4 >= best) continue;
        best = costBits[0] >>> 4;
        chosen = at;
      }
      for (let axis = 0; axis < 3; axis++) {
        const at = chosen + axis * 4;
        if (f32[loose + axis] < f32[at]) f32[at] = f32[loose + axis];
        if (f32[loose + axis + 3] > f32[at + MAX_OFFSET]) f32[at + MAX_OFFSET] = f32[loose + axis + 3];
      }
      page = i32[chosen + REF_OFFSET];
    }
    return page;
  },
});
