import { ABOVE, HEADER, LEVEL, QUEUE_NEXT } from '../../layout';
import { JOB_HEADERS, JOB_LIMIT, JOB_PAGES, JOB_SHIFT } from '../../threads/layout';
import { emptyQueue, enqueue, fitEntry } from '../pages';
import { field } from './job';

export function queueLeaves(dirty: usize, words: u32, entries: usize, headers: usize): u32 {
  let count: u32 = 0;
  let last: u32 = 0;
  for (let word: u32 = 0; word < words; word++) {
    for (let left = load<u32>(dirty + word * 4); left !== 0; left &= left - 1) {
      const page = load<u32>(entries + (word * 32 + ctz(left)) * 4) >> 4;
      count += <u32>(page !== 0);
      if (page === last || page === 0) continue;
      last = page;
      inline.always(enqueue(headers, page));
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
