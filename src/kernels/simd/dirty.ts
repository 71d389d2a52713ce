import { BATCH, FIRST_CHILD, LINKS, NEXT, PARENT } from '../layout';

/** The first word from `word` on that is not zero, or `words`. */
function skipZeros(bits: usize, word: u32, words: u32): u32 {
  while (word < words && load<u32>(bits + word * 4) === 0) {
    word++;
    if ((word & 3) === 0) while (word < words && !v128.any_true(v128.load(bits + word * 4))) word += 4;
  }
  return word;
}

export function spreadByLinks(dirty: usize, words: u32, links: usize): void {
  let reached: u32 = 0;
  let furthest: u32 = 0;
  for (let word = skipZeros(dirty, 0, words); word < words; word = skipZeros(dirty, word + 1, words)) {
    // A few writes may move most of a scene. With a sixteenth of the rows reached and a quarter ahead, a sweep is quicker.
    if (reached > words * 2 && furthest >> 5 > word + (words >> 2)) {
      spreadBySweep(dirty, words, links);
      return;
    }
    let left = load<u32>(dirty + word * 4);
    while (left !== 0) {
      const bit = ctz(left);
      let child = load<u32>(links + (word * 32 + bit) * (LINKS * 4), FIRST_CHILD * 4);
      while (child !== 0) {
        const at = dirty + (child >> 5) * 4;
        store<u32>(at, load<u32>(at) | (1 << child));
        reached++;
        furthest = max(furthest, child);
        child = load<u32>(links + child * (LINKS * 4), NEXT * 4);
      }
      left = load<u32>(dirty + word * 4) & ((<u32>-2) << bit);
    }
  }
}

export function spreadBySweep(dirty: usize, words: u32, links: usize): void {
  for (let word: u32 = 0; word < words; word++) {
    let bits = load<u32>(dirty + word * 4);
    for (let clean = ~bits; clean !== 0; clean &= clean - 1) {
      const bit = ctz(clean);
      const parent = load<u32>(links + (word * 32 + bit) * (LINKS * 4), PARENT * 4);
      const parentBits = select<u32>(bits, load<u32>(dirty + (parent >> 5) * 4), parent >> 5 === word);
      bits |= ((parentBits >> parent) & 1) << bit;
    }
    store<u32>(dirty + word * 4, bits);
  }
}

export function mergeBits(target: usize, source: usize, mask: usize, words: u32): void {
  for (let at: usize = 0; at < words * 4; at += 16) {
    v128.store(target + at, v128.or(v128.load(target + at), v128.and(v128.load(source + at), v128.load(mask + at))));
  }
}

export function takeRows(bits: usize, fromWord: u32, words: u32, rows: usize): u32 {
  let count: u32 = 0;
  for (let word = skipZeros(bits, fromWord, words); word < words; word = skipZeros(bits, word + 1, words)) {
    if (count > <u32>BATCH - 32) break;
    let left = load<u32>(bits + word * 4);
    store<u32>(bits + word * 4, 0);
    if (left === <u32>-1) {
      let four = i32x4.add(i32x4.splat(word * 32), i32x4(0, 1, 2, 3));
      for (const end = count + 32; count < end; count += 4) {
        v128.store(rows + count * 4, four);
        four = i32x4.add(four, i32x4.splat(4));
      }
    } else {
      for (; left !== 0; left &= left - 1) store<u32>(rows + count++ * 4, word * 32 + ctz(left));
    }
  }
  return count;
}
