import type { Heap } from '../../memory/heap.ts';
import type { Kernels } from '../kernels.ts';
import {
  BOX_LIMIT,
  BOX_PADDING,
  KEY_OFFSET,
  LOOSE_WORDS,
  MIRRORED,
  SHAPE,
  SHAPE_STOP_WORD,
  TICK_SHIFT,
  WORLD,
} from '../layout.ts';
import { enqueue, entryWord } from './pages.ts';

/** Writes a row's box at the word `out`, its six numbers `step` words apart, and returns its key. */
function storeBox(
  heap: Heap,
  row: number,
  worlds: number,
  flags: number,
  drawables: number,
  shapes: number,
  origin: number,
  out: number,
  step: number,
): number {
  const { u8, i32, f32, f64 } = heap;
  const drawable = i32[(drawables >> 2) + row];
  const shape = (shapes >> 3) + drawable * SHAPE;
  for (let axis = 0; axis < 3; axis++) {
    const world = (worlds >> 3) + row * WORLD + axis * 4;
    const a = f64[world];
    const b = f64[world + 1];
    const c = f64[world + 2];
    const translation = f64[world + 3] - f64[(origin >> 3) + axis];
    const centre = Math.fround(a * f64[shape] + b * f64[shape + 2] + c * f64[shape + 4] + translation);
    const tight = Math.fround(
      Math.abs(a) * f64[shape + 1] + Math.abs(b) * f64[shape + 3] + Math.abs(c) * f64[shape + 5],
    );
    const reach = Math.fround(Math.abs(centre) + tight);
    if (!(reach < Math.fround(BOX_LIMIT))) {
      for (let i = 0; i < 6; i++) f32[out + i * step] = 0;
      return 0;
    }
    const half = Math.fround(tight + Math.fround(reach * BOX_PADDING));
    f32[out + axis * step] = centre - half;
    f32[out + (axis + 3) * step] = centre + half;
  }
  const inherited = u8[flags + row * 2 + 1];
  return inherited & i32[shape * 2 + SHAPE_STOP_WORD] ? 0 : (drawable << 1) | (inherited & MIRRORED);
}

export const boundsTwins = (heap: Heap): Pick<Kernels, 'worldBounds' | 'looseBounds'> => ({
  worldBounds(rows, count, worlds, flags, drawables, shapes, origin, entries, pages, headers, tick) {
    const { i32 } = heap;
    let written = 0;
    for (let i = 0; i < count; i++) {
      const row = i32[(rows >> 2) + i];
      const entry = i32[(entries >> 2) + row];
      if (entry === 0) continue;
      const out = (pages >> 2) + entryWord(entry);
      const key = storeBox(heap, row, worlds, flags, drawables, shapes, origin, out, 4);
      i32[out + KEY_OFFSET] = key | (tick << TICK_SHIFT);
      enqueue(i32, headers >> 2, entry >> 4);
      written++;
    }
    return written;
  },

  looseBounds(rows, count, worlds, flags, drawables, shapes, origin, out) {
    const { i32 } = heap;
    for (let i = 0, at = out >> 2; i < count; i++, at += LOOSE_WORDS) {
      i32[at + 7] = storeBox(heap, i32[(rows >> 2) + i], worlds, flags, drawables, shapes, origin, at, 1);
    }
  },
});
