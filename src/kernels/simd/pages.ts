import {
  ABOVE,
  BLOCK_WORDS,
  GROWTH_WEIGHT,
  HEADER,
  KEY_MASK,
  KEY_OFFSET,
  LEVEL,
  MAX_OFFSET,
  PAGE_WORDS,
  QUEUE_LAST,
  QUEUE_NEXT,
  REF_OFFSET,
} from '../layout';

const BLOCK: usize = BLOCK_WORDS * 4;

export function entryAddress(pages: usize, entry: u32): usize {
  return pages + <usize>(entry >> 2) * BLOCK + (entry & 3) * 4;
}

export function enqueue(headers: usize, page: u32): void {
  const header = headers + page * (HEADER * 4);
  if (load<i32>(header, QUEUE_NEXT * 4) !== 0) return;
  store<i32>(header, -1, QUEUE_NEXT * 4);
  store<u32>(headers + load<u32>(headers, QUEUE_LAST * 4) * (HEADER * 4), page, QUEUE_NEXT * 4);
  store<u32>(headers, page, QUEUE_LAST * 4);
}

function least(at: usize): v128 {
  const first = f32x4.pmin(v128.load(at), v128.load(at + BLOCK));
  let all = f32x4.pmin(first, f32x4.pmin(v128.load(at + BLOCK * 2), v128.load(at + BLOCK * 3)));
  all = f32x4.pmin(all, f32x4.shuffle(all, all, 2, 3, 0, 1));
  return f32x4.pmin(all, f32x4.shuffle(all, all, 1, 0, 3, 2));
}

function greatest(at: usize): v128 {
  const first = f32x4.pmax(v128.load(at), v128.load(at + BLOCK));
  let all = f32x4.pmax(first, f32x4.pmax(v128.load(at + BLOCK * 2), v128.load(at + BLOCK * 3)));
  all = f32x4.pmax(all, f32x4.shuffle(all, all, 2, 3, 0, 1));
  return f32x4.pmax(all, f32x4.shuffle(all, all, 1, 0, 3, 2));
}

/** Fits the entry `above` to the page that it stands for. */
export function fitEntry(pages: usize, page: u32, above: u32): void {
  const from = pages + page * (PAGE_WORDS * 4);
  const out = inline.always(entryAddress(pages, above));
  for (let axis: usize = 0; axis < 48; axis += 16) {
    v128.store32_lane(out + axis, inline.always(least(from + axis)), 0);
    v128.store32_lane(out + axis, inline.always(greatest(from + axis + MAX_OFFSET * 4)), 0, MAX_OFFSET * 4);
  }
  const keys = from + KEY_OFFSET * 4;
  const first = v128.or(v128.load(keys), v128.load(keys + BLOCK));
  const all = v128.or(first, v128.or(v128.load(keys + BLOCK * 2), v128.load(keys + BLOCK * 3)));
  store<u32>(out, <u32>v128.any_true(v128.and(all, i32x4.splat(KEY_MASK))), KEY_OFFSET * 4);
}

export function refit(pages: usize, headers: usize, roots: usize): u32 {
  return inline.always(emptyQueue(pages, headers, roots, true));
}

/** Unless it `fitsLeaves`, the entries above the queued leaves must be fitted already. */
export function emptyQueue(pages: usize, headers: usize, roots: usize, fitsLeaves: bool): u32 {
  let rootCount: u32 = 0;
  for (let page = load<i32>(headers, QUEUE_NEXT * 4); page > 0; ) {
    const header = headers + page * (HEADER * 4);
    const above = load<u32>(header, ABOVE * 4);
    if (above === 0) {
      store<u32>(roots + rootCount++ * 4, page);
    } else {
      if (fitsLeaves || load<u32>(header, LEVEL * 4) > 0) inline.always(fitEntry(pages, page, above));
      inline.always(enqueue(headers, above >> 4));
    }
    page = load<i32>(header, QUEUE_NEXT * 4);
    store<i32>(header, 0, QUEUE_NEXT * 4);
  }
  store<i32>(headers, 0, QUEUE_NEXT * 4);
  store<i32>(headers, 0, QUEUE_LAST * 4);
  return rootCount;
}

/** For four entries, the cost along one axis of taking in a loose entry. */
function costAlong(at: usize, loose: usize): v128 {
  const below = f32x4.sub(v128.load(at), v128.load32_splat(loose));
  const beyond = f32x4.sub(v128.load32_splat(loose, 12), v128.load(at, MAX_OFFSET * 4));
  const zero = f32x4.splat(0);
  const growth = f32x4.add(f32x4.pmax(zero, below), f32x4.pmax(zero, beyond));
  return f32x4.add(f32x4.abs(f32x4.sub(below, beyond)), f32x4.mul(growth, f32x4.splat(<f32>GROWTH_WEIGHT)));
}

export function descend(pages: usize, page: u32, steps: u32, loose: usize): u32 {
  for (; steps > 0; steps--) {
    // A cost is never negative, so its bits order as it does. The lane rides in the low four.
    // An unused lane's cost is NaN, whose bits order last.
    let best = i32x4.splat(-1);
    let lanes = i32x4(0, 1, 2, 3);
    for (let at = pages + page * (PAGE_WORDS * 4), end = at + PAGE_WORDS * 4; at < end; at += BLOCK) {
      const x = inline.always(costAlong(at, loose));
      const y = inline.always(costAlong(at + 16, loose + 4));
      const z = inline.always(costAlong(at + 32, loose + 8));
      best = i32x4.min_u(best, v128.or(v128.and(f32x4.add(f32x4.add(x, y), z), i32x4.splat(~15)), lanes));
      lanes = i32x4.add(lanes, i32x4.splat(4));
    }
    best = i32x4.min_u(best, i32x4.shuffle(best, best, 2, 3, 0, 1));
    best = i32x4.min_u(best, i32x4.shuffle(best, best, 1, 0, 3, 2));
    const chosen = inline.always(entryAddress(pages, page * 16 + (i32x4.extract_lane(best, 0) & 15)));
    for (let axis: usize = 0; axis < 3; axis++) {
      const at = chosen + axis * 16;
      const from = loose + axis * 4;
      v128.store32_lane(at, f32x4.pmin(v128.load32_zero(at), v128.load32_zero(from)), 0);
      const max = f32x4.pmax(v128.load32_zero(at, MAX_OFFSET * 4), v128.load32_zero(from, 12));
      v128.store32_lane(at, max, 0, MAX_OFFSET * 4);
    }
    page = load<u32>(chosen, REF_OFFSET * 4);
  }
  return page;
}
