// The bytes that each kernel must read and write, by the records of src/kernels/layout.ts. What the call has just
// touched, such as a parent's matrix, and small tables, such as the shapes, are left out.
import type { Kernels } from '../../src/kernels/kernels.ts';
import { BATCH, HEADER, PAGE_ENTRIES, QUEUE_NEXT, WALK_TESTED, WORLD } from '../../src/kernels/layout.ts';

/** Called before the kernel, with its heap and arguments. What it returns is called after, with its result. */
type Meter = (heap: Int32Array, args: number[]) => (result: number) => number;

const WORD = 4;
const POSE = 10 * 8;
const MATRIX = WORLD * 8;
const BOX = 6 * WORD;
/** A matrix, a byte of flags and a drawable in; a box and a key out. */
const BOUNDING = MATRIX + 1 + WORD + BOX + WORD;

function countBits(heap: Int32Array, address: number, words: number): number {
  let count = 0;
  for (let word = 0; word < words; word++) {
    for (let left = heap[address / WORD + word]; left !== 0; left &= left - 1) count++;
  }
  return count;
}

function fixed(bytesOf: (args: number[], result: number, heap: Int32Array) => number): Meter {
  return (heap, args) => (result) => bytesOf(args, result, heap);
}

export const KERNEL_BYTES: Record<keyof Kernels, Meter> = {
  findRows: fixed(([, count]) => count * 3 * WORD),
  widen: fixed(([, count]) => count * 3 * WORD),
  writeRows: fixed(([, count, , width]) => count * (WORD + 2 * width * 8)),
  spreadByLinks: fixed(([dirty, words], _, heap) => (words + 2 * countBits(heap, dirty, words)) * WORD),
  spreadBySweep(heap, [dirty, words]) {
    const clean = words * 32 - countBits(heap, dirty, words);
    return () => (words + clean) * WORD;
  },
  mergeBits: fixed(([, , , words]) => words * 4 * WORD),
  takeRows: fixed(([, fromWord, words, rows], count, heap) => {
    const end = count > BATCH - 32 ? heap[rows / WORD + count - 1] >> 5 : words;
    return (end - fromWord + count) * WORD;
  }),
  worldMatrices: fixed(([, count]) => count * (2 * WORD + POSE + 2 + MATRIX)),
  worldBounds: fixed(([, count], written) => count * 2 * WORD + written * BOUNDING),
  looseBounds: fixed(([, count]) => count * (WORD + BOUNDING)),
  // The pages that are queued at first. Those above them are a fifteenth as many.
  refit(heap, [, headers]) {
    const after = (page: number) => heap[headers / WORD + page * HEADER + QUEUE_NEXT];
    let pages = 0;
    for (let page = after(0); page > 0; page = after(page)) pages++;
    return () => pages * (PAGE_ENTRIES + 1) * (BOX + WORD);
  },
  descend: fixed(([, , steps]) => steps * (PAGE_ENTRIES * BOX + WORD)),
  cull(heap, [, , , walk, , , , before]) {
    const tested = () => heap[walk / WORD + WALK_TESTED];
    const testedBefore = tested();
    return (count) => (tested() - testedBefore) * BOX + Math.max(count - before, 0) * 4 * WORD;
  },
  tallyKeys: fixed(([, count]) => count * WORD),
  scatterRows: fixed(([, , count]) => count * 4 * WORD),
};
