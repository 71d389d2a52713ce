import { INDEX_MASK } from '../layout';

export function tallyKeys(keys: usize, count: u32, tallies: usize, distinct: usize): u32 {
  let found: u32 = 0;
  for (const end = keys + count * 4; keys < end; keys += 4) {
    const key = load<u32>(keys);
    const tally = load<u32>(tallies + key * 4);
    store<u32>(tallies + key * 4, tally + 1);
    if (tally === 0) store<u32>(distinct + found++ * 4, key);
  }
  return found;
}

export function scatterRows(
  refs: usize,
  keys: usize,
  count: u32,
  cursors: usize,
  rowOfIndex: usize,
  slots: usize,
): void {
  for (let at: usize = 0; at < count * 4; at += 4) {
    const cursor = cursors + load<u32>(keys + at) * 4;
    const slot = load<u32>(cursor);
    store<u32>(cursor, slot + 1);
    store<u32>(slots + slot * 4, load<u32>(rowOfIndex + (load<u32>(refs + at) & INDEX_MASK) * 4) & INDEX_MASK);
  }
}
