import type { Loop } from './loops.ts';

/** Each is compared with all the others, so a slice with more is left as it is. */
const MOST_LOOPS = 2048;
/** How many sides of a loop vote on whether it lies in another. One alone might lie on the other's outline. */
const VOTES = 5;

interface Measured {
  readonly loop: Loop;
  /** Positive if it runs anticlockwise. */
  readonly area: number;
  readonly box: readonly number[];
}

/** For a mesh whose winding cannot be trusted: a loop becomes a hole if it lies within an odd number of others. */
export function turnByNesting(loops: Loop[]): void {
  if (loops.length > MOST_LOOPS) return;
  const all = loops.map(measure);
  for (const [i, inner] of all.entries()) {
    const isHole = all.filter((outer) => holds(outer, inner)).length % 2 === 1;
    if (isHole === inner.area > 0) loops[i] = reversed(inner.loop);
  }
}

function measure(loop: Loop): Measured {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  let area = 0;
  for (let from = loop.length - 3, to = 0; to < loop.length; from = to, to += 3) {
    area += (loop[from] * loop[to + 1] - loop[from + 1] * loop[to]) / 2;
    for (let axis = 0; axis < 2; axis++) {
      box[axis] = Math.min(box[axis], loop[to + axis]);
      box[axis + 2] = Math.max(box[axis + 2], loop[to + axis]);
    }
  }
  return { loop, area, box };
}

function holds(outer: Measured, { loop, area, box }: Measured): boolean {
  const [x0, y0, x1, y1] = outer.box;
  if (Math.abs(outer.area) <= Math.abs(area) || box[0] < x0 || box[1] < y0 || box[2] > x1 || box[3] > y1) return false;
  let votes = 0;
  for (let i = 0; i < VOTES; i++) {
    const from = Math.floor((i * loop.length) / 3 / VOTES) * 3;
    const to = (from + 3) % loop.length;
    if (encloses(outer.loop, (loop[from] + loop[to]) / 2, (loop[from + 1] + loop[to + 1]) / 2)) votes++;
  }
  return votes * 2 > VOTES;
}

function encloses(loop: Loop, x: number, y: number): boolean {
  let isInside = false;
  for (let from = loop.length - 3, to = 0; to < loop.length; from = to, to += 3) {
    if (loop[from + 1] > y === loop[to + 1] > y) continue;
    if (loop[from] + ((loop[to] - loop[from]) * (y - loop[from + 1])) / (loop[to + 1] - loop[from + 1]) > x)
      isInside = !isInside;
  }
  return isInside;
}

function reversed(loop: Loop): Loop {
  const other: Loop = [];
  for (let at = loop.length - 3; at >= 0; at -= 3) other.push(loop[at], loop[at + 1], loop.at(at - 1) as number);
  return other;
}
