import {
  BLOCK_WORDS,
  KEY_MASK,
  KEY_OFFSET,
  MAX_OFFSET,
  PAGE_ENTRIES,
  PAGE_WORDS,
  REF_OFFSET,
  STACK_ITEM,
  WALK_CUT_LANES,
  WALK_FORWARD,
  WALK_PLANES,
  WALK_STACK,
  WALK_TESTED,
} from '../layout';
import { entryAddress } from './pages';

const BLOCK: usize = BLOCK_WORDS * 4;
const TO_MAX: usize = MAX_OFFSET * 4;
const ITEM: usize = STACK_ITEM * 4;

// For each mask of four lanes, the byte shuffle that packs those lanes to the front.
const L0 = 0x03020100;
const L1 = 0x07060504;
const L2 = 0x0b0a0908;
const L3 = 0x0f0e0d0c;
// biome-ignore format: one mask per group of four
const PACKING = memory.data<u32>([
  L0, L0, L0, L0,  L0, L0, L0, L0,  L1, L0, L0, L0,  L0, L1, L0, L0,
  L2, L0, L0, L0,  L0, L2, L0, L0,  L1, L2, L0, L0,  L0, L1, L2, L0,
  L3, L0, L0, L0,  L0, L3, L0, L0,  L1, L3, L0, L0,  L0, L1, L3, L0,
  L2, L3, L0, L0,  L0, L2, L3, L0,  L1, L2, L3, L0,  L0, L1, L2, L3,
], 16);

/** The lanes of a page whose corner is behind a plane: the furthest corner along the normal, or the nearest. */
function lanesBehind(page: usize, plane: usize, furthest: bool): u32 {
  const x = page + select<usize>(TO_MAX, 0, load<f32>(plane) >= 0 === furthest);
  const y = page + 16 + select<usize>(TO_MAX, 0, load<f32>(plane, 4) >= 0 === furthest);
  const z = page + 32 + select<usize>(TO_MAX, 0, load<f32>(plane, 8) >= 0 === furthest);
  const nx = v128.load32_splat(plane);
  const ny = v128.load32_splat(plane, 4);
  const nz = v128.load32_splat(plane, 8);
  const limit = f32x4.neg(v128.load32_splat(plane, 12));
  const a = inline.always(behind(x, y, z, 0, nx, ny, nz, limit));
  const b = inline.always(behind(x, y, z, BLOCK, nx, ny, nz, limit));
  const c = inline.always(behind(x, y, z, BLOCK * 2, nx, ny, nz, limit));
  const d = inline.always(behind(x, y, z, BLOCK * 3, nx, ny, nz, limit));
  return inline.always(laneMask(a, b, c, d));
}

function behind(x: usize, y: usize, z: usize, block: usize, nx: v128, ny: v128, nz: v128, limit: v128): v128 {
  const xy = f32x4.add(f32x4.mul(v128.load(x + block), nx), f32x4.mul(v128.load(y + block), ny));
  return f32x4.lt(f32x4.add(xy, f32x4.mul(v128.load(z + block), nz)), limit);
}

function laneMask(a: v128, b: v128, c: v128, d: v128): u32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
}

function keysOf(block: usize): v128 {
  return v128.and(v128.load(block, KEY_OFFSET * 4), i32x4.splat(KEY_MASK));
}

/** Appends the given lanes of a block, and returns the new count. */
function emit(block: usize, lanes: u32, refs: usize, keys: usize, count: u32): u32 {
  const packing = v128.load(PACKING + (lanes & 15) * 16);
  v128.store(refs + count * 4, i8x16.swizzle(v128.load(block, REF_OFFSET * 4), packing));
  v128.store(keys + count * 4, i8x16.swizzle(inline.always(keysOf(block)), packing));
  return count + popcnt(lanes & 15);
}

/** Twice the depth of an entry's centre. */
function depthOf(entry: usize, forward: usize): f32 {
  const x = (load<f32>(entry) + load<f32>(entry, TO_MAX)) * load<f32>(forward);
  const y = (load<f32>(entry, 16) + load<f32>(entry, TO_MAX + 16)) * load<f32>(forward, 4);
  return x + y + (load<f32>(entry, 32) + load<f32>(entry, TO_MAX + 32)) * load<f32>(forward, 8);
}

export function cull(
  pages: usize,
  root: u32,
  rootLevel: u32,
  walk: usize,
  planeCount: u32,
  refs: usize,
  keys: usize,
  count: u32,
  capacity: u32,
): i32 {
  v128.store(walk, i32x4(root, (1 << planeCount) - 1, rootLevel, 0), WALK_STACK * 4);
  return inline.always(walkDown(pages, root, walk, refs, keys, count, capacity, -1));
}

/**
 * Walks from the one item on the stack. With a `frontier` of 0 or more, it stops at pages of that level, and lists
 * their stack items at `refs`, in the order in which it would have entered them.
 */
export function walkDown(
  pages: usize,
  root: u32,
  walk: usize,
  refs: usize,
  keys: usize,
  count: u32,
  capacity: u32,
  frontier: i32,
): i32 {
  const planes = walk + WALK_PLANES * 4;
  const bottom = walk + WALK_STACK * 4;
  let tested = load<u32>(walk, WALK_TESTED * 4);
  let top = bottom + ITEM;

  while (top > bottom) {
    top -= ITEM;
    const id = load<u32>(top);
    const active = load<u32>(top, 4);
    const level = load<u32>(top, 8);
    if (frontier >= 0 && level === <u32>frontier) {
      v128.store(refs + count++ * ITEM, v128.load(top));
      continue;
    }
    const page = pages + id * (PAGE_WORDS * 4);
    const zero = i32x4.splat(0);
    let lanes = inline.always(
      laneMask(
        i32x4.gt_s(inline.always(keysOf(page)), zero),
        i32x4.gt_s(inline.always(keysOf(page + BLOCK)), zero),
        i32x4.gt_s(inline.always(keysOf(page + BLOCK * 2)), zero),
        i32x4.gt_s(inline.always(keysOf(page + BLOCK * 3)), zero),
      ),
    );
    if (active !== 0) tested += popcnt(lanes);
    for (let left = active; left !== 0; left &= left - 1) {
      lanes &= ~inline.always(lanesBehind(page, planes + ctz(left) * 16, true));
    }

    if (level === 0) {
      if (count + PAGE_ENTRIES > capacity) return -1;
      count = inline.always(emit(page, lanes, refs, keys, count));
      count = inline.always(emit(page + BLOCK, lanes >> 4, refs, keys, count));
      count = inline.always(emit(page + BLOCK * 2, lanes >> 8, refs, keys, count));
      count = inline.always(emit(page + BLOCK * 3, lanes >> 12, refs, keys, count));
      continue;
    }

    for (let left = active; left !== 0; left &= left - 1) {
      const cut = inline.always(lanesBehind(page, planes + ctz(left) * 16, false));
      store<u32>(walk + ctz(left) * 4, cut, WALK_CUT_LANES * 4);
    }
    // Leaves are not worth ordering, unless the tree has nothing else to order.
    const ordered = level > 1 || id === root;
    const first = top;
    for (; lanes !== 0; lanes &= lanes - 1) {
      const lane = ctz(lanes);
      const entry = inline.always(entryAddress(page, lane));
      let cutting: u32 = 0;
      for (let left = active; left !== 0; left &= left - 1) {
        cutting |= ((load<u32>(walk + ctz(left) * 4, WALK_CUT_LANES * 4) >> lane) & 1) << ctz(left);
      }
      let at = top;
      if (ordered) {
        const depth = depthOf(entry, walk + WALK_FORWARD * 4);
        for (; at > first && load<f32>(at - 4) < depth; at -= ITEM) v128.store(at, v128.load(at - ITEM));
        store<f32>(at, depth, 12);
      }
      store<u32>(at, load<u32>(entry, REF_OFFSET * 4));
      store<u32>(at, cutting, 4);
      store<u32>(at, level - 1, 8);
      top += ITEM;
    }
  }
  store<u32>(walk, tested, WALK_TESTED * 4);
  return count;
}
