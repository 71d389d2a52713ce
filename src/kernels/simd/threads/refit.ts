import { ABOVE, HEADER, LEVEL, QUEUE_NEXT } from '../../layout';
import { JOB_HEADERS, JOB_LIMIT, JOB_PAGES, JOB_SHIFT } from '../../threads/layout';
import { emptyQueue, enqueue, fitEntry } from '../pages';
import { field } from './job';

export function queueLeaves(dirty: usize, words: u32, entries: usize, headers: usize): u32 {
  const zero = i32x4.splat(0);
  let count: u32 = 0;
  for (let word: u32 = 0; word < words; word++, entries += 128) {
    const bits = load<u32>(dirty + word * 4);
    if (bits === 0) continue;
    // Of these 32 rows: those that have an entry, and those whose page is that of the row before.
    let placed: u32 = 0;
    let repeats: u32 = 0;
    let before = zero;
    for (let row: u32 = 0; row < 32; row += 4) {
      const pages = i32x4.shr_u(v128.load(entries + row * 4), 4);
      placed |= i32x4.bitmask(i32x4.gt_s(pages, zero)) << row;
      repeats |= i32x4.bitmask(i32x4.eq(pages, i32x4.shuffle(before, pages, 3, 4, 5, 6))) << row;
      before = pages;
    }
    count += popcnt(bits & placed);
    for (let left = bits & placed & ~(repeats & (bits << 1)); left !== 0; left &= left - 1) {
      inline.always(enqueue(headers, load<u32>(entries + ctz(left) * 4) >> 4));
    }
  }
  return count;
}

export function fitLeaves(job: usize, task: u32): void {
  const pages = field(job, JOB_PAGES);
  const headers = field(job, JOB_HEADERS);
  const shift = field(job, JOB_SHIFT);
  const end = min((task + 1) << shift, field(job, JOB_LIMIT));
  for (let page = max<u32>(task << shift, 1); page < end; page++) {
    const header = headers + page * (HEADER * 4);
    if (load<u32>(header, QUEUE_NEXT * 4) === 0 || load<u32>(header, LEVEL * 4) > 0) continue;
    const above = load<u32>(header, ABOVE * 4);
    if (above !== 0) inline.always(fitEntry(pages, page, above));
  }
}

export function refitAboveLeaves(pages: usize, headers: usize, roots: usize): u32 {
  return inline.always(emptyQueue(pages, headers, roots, false));
}
