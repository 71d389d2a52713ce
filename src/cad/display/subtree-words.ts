// The rows of a subtree, as masks for the words of a bit set.
import { FIRST_CHILD, LINKS, NEXT, PARENT } from '../../kernels/layout.ts';

type Visit = (word: number, mask: number) => void;

/** Visits the subtree of `top`, but for the subtrees of the other rows in the bit set `stops`. A word may come twice. */
export function forSubtreeWords(links: Int32Array, top: number, stops: Int32Array, visit: Visit): void {
  const last = lastOfRun(links, top, stops);
  if (last === 0) walk(links, top, stops, visit);
  else for (let word = top >> 5; word <= last >> 5; word++) visit(word, maskOf(word, top, last));
}

/**
 * The subtree's last row if it is one run of rows with no stop in it, as an import leaves it, and else 0. A scan tells
 * that sooner than following the links would. It ends at the first row that does not belong.
 */
function lastOfRun(links: Int32Array, top: number, stops: Int32Array): number {
  const first = links[top * LINKS + FIRST_CHILD];
  if (first <= top) return first === 0 ? top : 0;
  // The run holds only descendants if each row's parent is in it, and all of them if no link leads out of it.
  let last = first;
  for (let row = top + 1; row <= last; row++) {
    const parent = links[row * LINKS + PARENT];
    const child = links[row * LINKS + FIRST_CHILD];
    const next = links[row * LINKS + NEXT];
    // Unsigned, so that 0, which is no link, comes out large.
    const leadsBack = (child - 1) >>> 0 < top || (next - 1) >>> 0 < top;
    if (parent < top || parent >= row || leadsBack || (stops[row >> 5] & (1 << row)) !== 0) return 0;
    last = Math.max(last, child, next);
  }
  return last;
}

/** The bits of a word that lie from `first` to `last`. */
function maskOf(word: number, first: number, last: number): number {
  return (word === first >> 5 ? -1 << first : -1) & (word === last >> 5 ? -1 >>> (31 - (last & 31)) : -1);
}

function walk(links: Int32Array, top: number, stops: Int32Array, visit: Visit): void {
  let [word, mask] = [top >> 5, 0];
  for (let row = top; ; ) {
    if (row === top || (stops[row >> 5] & (1 << row)) === 0) {
      if (row >> 5 !== word) {
        visit(word, mask);
        word = row >> 5;
        mask = 0;
      }
      mask |= 1 << row;
      if (links[row * LINKS + FIRST_CHILD] !== 0) {
        row = links[row * LINKS + FIRST_CHILD];
        continue;
      }
    }
    while (row !== top && links[row * LINKS + NEXT] === 0) row = links[row * LINKS + PARENT];
    if (row === top) break;
    row = links[row * LINKS + NEXT];
  }
  visit(word, mask);
}
