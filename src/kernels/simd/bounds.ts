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

/** The centre and the half size, along one world axis, of a box that is turned and scaled by that row of a matrix. */
function along(world: usize, x: v128, y: v128, z: v128, absoluteHigh: v128): v128 {
  // Loads that splat cost no shuffle, of which a core runs one a cycle.
  const fromX = f64x2.mul(v128.and(v128.load64_splat(world), absoluteHigh), x);
  const fromY = f64x2.mul(v128.and(v128.load64_splat(world, 8), absoluteHigh), y);
  const fromZ = f64x2.mul(v128.and(v128.load64_splat(world, 16), absoluteHigh), z);
  return f64x2.add(f64x2.add(fromX, fromY), fromZ);
}

/** Writes a row's box to `out`, which is an entry of a page or a loose one, and returns its key. */
function storeBox(
  row: u32,
  worlds: usize,
  flags: usize,
  drawables: usize,
  shapes: usize,
  origin: usize,
  out: usize,
  isLoose: bool,
): u32 {
  const drawable = load<u32>(drawables + row * 4);
  const shape = shapes + drawable * (SHAPE * 8);
  const world = worlds + row * (WORLD * 8);
  const shapeX = v128.load(shape);
  const shapeY = v128.load(shape, 16);
  const shapeZ = v128.load(shape, 32);
  const absoluteHigh = v128.load(ABSOLUTE_HIGH);
  const x = inline.always(along(world, shapeX, shapeY, shapeZ, absoluteHigh));
  const y = inline.always(along(world + 32, shapeX, shapeY, shapeZ, absoluteHigh));
  const z = inline.always(along(world + 64, shapeX, shapeY, shapeZ, absoluteHigh));
  const shiftXY = f64x2.sub(f64x2.shuffle(v128.load(world, 16), v128.load(world, 48), 1, 3), v128.load(origin));
  const shiftZ = f64x2.sub(v128.load64_zero(world + 88), v128.load64_zero(origin + 16));
  const centreXY = f32x4.demote_f64x2_zero(f64x2.add(f64x2.shuffle(x, y, 0, 2), shiftXY));
  const tightXY = f32x4.demote_f64x2_zero(f64x2.shuffle(x, y, 1, 3));
  const alongZ = f32x4.demote_f64x2_zero(f64x2.add(z, shiftZ));
  const centre = f32x4.shuffle(centreXY, alongZ, 0, 1, 4, 6);
  const tight = f32x4.shuffle(tightXY, alongZ, 0, 1, 5, 6);
  const reach = f32x4.add(f32x4.abs(centre), tight);

  let min = f32x4.splat(0);
  let max = min;
  let key: u32 = 0;
  if (i32x4.bitmask(f32x4.lt(reach, v128.load(LIMIT))) === 15) {
    const half = f32x4.add(tight, f32x4.mul(reach, v128.load(PADDING)));
    min = f32x4.sub(centre, half);
    max = f32x4.add(centre, half);
    const inherited = <u32>load<u8>(flags + row * 2, 1);
    key = select<u32>(0, (drawable << 1) | (inherited & MIRRORED), inherited & load<u32>(shape, SHAPE_STOP_WORD * 4));
  }
  if (isLoose) {
    v128.store(out, min);
    v128.store64_lane(out, max, 0, 12);
    v128.store32_lane(out, max, 2, 20);
  } else {
    store<f32>(out, f32x4.extract_lane(min, 0));
    store<f32>(out, f32x4.extract_lane(min, 1), 16);
    store<f32>(out, f32x4.extract_lane(min, 2), 32);
    store<f32>(out, f32x4.extract_lane(max, 0), 48);
    store<f32>(out, f32x4.extract_lane(max, 1), 64);
    store<f32>(out, f32x4.extract_lane(max, 2), 80);
  }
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
  for (const end = rows + count * 4; rows < end; rows += 4) {
    const row = load<u32>(rows);
    const entry = load<u32>(entries + row * 4);
    if (entry === 0) continue;
    const out = inline.always(entryAddress(pages, entry));
    const key = inline.always(storeBox(row, worlds, flags, drawables, shapes, origin, out, false));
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
  for (const end = rows + count * 4; rows < end; rows += 4, out += LOOSE_WORDS * 4) {
    store<u32>(out, storeBox(load<u32>(rows), worlds, flags, drawables, shapes, origin, out, true), KEY_OFFSET);
  }
}
