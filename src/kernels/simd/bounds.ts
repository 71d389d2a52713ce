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
} from '../layout';
import { enqueue, entryAddress } from './pages';

// Loaded from memory: V8 would build a literal vector anew at each use, in four instructions.
const ABSOLUTE_HIGH = memory.data<i32>([-1, -1, -1, 0x7fffffff], 16);
const PADDING = memory.data<f32>([<f32>BOX_PADDING, <f32>BOX_PADDING, <f32>BOX_PADDING, 0], 16);
const LIMIT = memory.data<f32>([<f32>BOX_LIMIT, <f32>BOX_LIMIT, <f32>BOX_LIMIT, <f32>BOX_LIMIT], 16);

/** The box's centre and half size along one world axis, as floats in lanes 0 and 1. `origin` is 0 in lane 1. */
function along(world: usize, origin: v128, x: v128, y: v128, z: v128, absoluteHigh: v128): v128 {
  // Loads that splat cost no shuffle, of which a core runs one a cycle.
  const fromX = f64x2.mul(v128.and(v128.load64_splat(world), absoluteHigh), x);
  const fromY = f64x2.mul(v128.and(v128.load64_splat(world, 8), absoluteHigh), y);
  const fromZ = f64x2.mul(v128.and(v128.load64_splat(world, 16), absoluteHigh), z);
  const translation = f64x2.sub(v128.load64_zero(world, 24), origin);
  return f32x4.demote_f64x2_zero(f64x2.add(f64x2.add(fromX, fromY), f64x2.add(fromZ, translation)));
}

/** Writes a row's box to `out`, its six numbers `step` bytes apart, and returns its key. */
function storeBox(
  row: u32,
  worlds: usize,
  flags: usize,
  drawables: usize,
  shapes: usize,
  originX: v128,
  originY: v128,
  originZ: v128,
  out: usize,
  step: usize,
): u32 {
  const drawable = load<u32>(drawables + row * 4);
  const shape = shapes + drawable * (SHAPE * 8);
  const world = worlds + row * (WORLD * 8);
  const shapeX = v128.load(shape);
  const shapeY = v128.load(shape, 16);
  const shapeZ = v128.load(shape, 32);
  const absoluteHigh = v128.load(ABSOLUTE_HIGH);
  const x = inline.always(along(world, originX, shapeX, shapeY, shapeZ, absoluteHigh));
  const y = inline.always(along(world + 32, originY, shapeX, shapeY, shapeZ, absoluteHigh));
  const z = inline.always(along(world + 64, originZ, shapeX, shapeY, shapeZ, absoluteHigh));
  const xy = f32x4.shuffle(x, y, 0, 4, 1, 5);
  const centre = f32x4.shuffle(xy, z, 0, 1, 4, 6);
  const tight = f32x4.shuffle(xy, z, 2, 3, 5, 6);
  const reach = f32x4.add(f32x4.abs(centre), tight);
  const half = f32x4.add(tight, f32x4.mul(reach, v128.load(PADDING)));
  let min = f32x4.sub(centre, half);
  let max = f32x4.add(centre, half);

  const inherited = <u32>load<u8>(flags + row * 2, 1);
  let key = select<u32>(0, (drawable << 1) | (inherited & MIRRORED), inherited & load<u32>(shape, SHAPE_STOP_WORD * 4));
  if (i32x4.bitmask(f32x4.lt(reach, v128.load(LIMIT))) !== 15) {
    min = max = f32x4.splat(0);
    key = 0;
  }
  v128.store32_lane(out, min, 0);
  v128.store32_lane(out + step, min, 1);
  v128.store32_lane(out + step * 2, min, 2);
  v128.store32_lane(out + step * 3, max, 0);
  v128.store32_lane(out + step * 4, max, 1);
  v128.store32_lane(out + step * 5, max, 2);
  return key;
}

export function worldBounds(
  rows: usize,
  count: u32,
  worlds: usize,
  flags: usize,
  drawables: usize,
  shapes: usize,
  origin: usize,
  entries: usize,
  pages: usize,
  headers: usize,
  tick: u32,
): u32 {
  return inline.always(
    writeBoxes(rows, count, worlds, flags, drawables, shapes, origin, entries, pages, headers, tick, true),
  );
}

/** Unless it `queues` the pages, it writes only the rows' own entries, so threads can run it side by side. */
export function writeBoxes(
  rows: usize,
  count: u32,
  worlds: usize,
  flags: usize,
  drawables: usize,
  shapes: usize,
  origin: usize,
  entries: usize,
  pages: usize,
  headers: usize,
  tick: u32,
  queues: bool,
): u32 {
  let written: u32 = 0;
  const originX = v128.load64_zero(origin);
  const originY = v128.load64_zero(origin, 8);
  const originZ = v128.load64_zero(origin, 16);
  for (const end = rows + count * 4; rows < end; rows += 4) {
    const row = load<u32>(rows);
    const entry = load<u32>(entries + row * 4);
    if (entry === 0) continue;
    const out = inline.always(entryAddress(pages, entry));
    const key = inline.always(storeBox(row, worlds, flags, drawables, shapes, originX, originY, originZ, out, 16));
    store<u32>(out, key | (tick << TICK_SHIFT), KEY_OFFSET * 4);
    if (queues) inline.always(enqueue(headers, entry >> 4));
    written++;
  }
  return written;
}

export function looseBounds(
  rows: usize,
  count: u32,
  worlds: usize,
  flags: usize,
  drawables: usize,
  shapes: usize,
  origin: usize,
  out: usize,
): void {
  const originX = v128.load64_zero(origin);
  const originY = v128.load64_zero(origin, 8);
  const originZ = v128.load64_zero(origin, 16);
  for (const end = rows + count * 4; rows < end; rows += 4, out += LOOSE_WORDS * 4) {
    store<u32>(
      out,
      storeBox(load<u32>(rows), worlds, flags, drawables, shapes, originX, originY, originZ, out, 4),
      KEY_OFFSET,
    );
  }
}
