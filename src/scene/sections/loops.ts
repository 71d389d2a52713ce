// Finds the closed loops among the segments of a slice. Only those enclose anything, so an open mesh gets no cap, and
// a sheet that is part of a solid's mesh does not spoil the solid's.
import { weldVertices } from '../../spatial/weld.ts';

/** x and y of the start and of the end, and a tag. A closed surface that is wound one way gives loops that run one way. */
export const SEGMENT = 5;

/** Loose ends within this share of the slice's size are joined: exporters leave such cracks between the faces of a solid. */
const WIDEST_CRACK = 1e-3;

/** No more ways than these are compared at a fork, which keeps the cost linear. */
const WIDEST_FORK = 8;

/** The segments that form loops, with their ends joined exactly, and each loop running one way. */
export function closedLoopsOf(segments: readonly number[]): number[] {
  const count = segments.length / SEGMENT;
  const points: number[] = [];
  for (let at = 0; at < segments.length; at += SEGMENT)
    points.push(segments[at], segments[at + 1], 0, segments[at + 2], segments[at + 3], 0);
  /** The point at each end; segment `i` runs from end `2i` to end `2i + 1`. */
  const pointOf = weldVertices(points);
  const loops: number[] = [];
  const keep = (from: number): void => {
    const [a, b] = [pointOf[from] * 3, pointOf[from ^ 1] * 3];
    if (a !== b) loops.push(points[a], points[a + 1], points[b], points[b + 1], segments[(from >> 1) * SEGMENT + 4]);
  };

  const surplus = new Int32Array(count * 2);
  for (let end = 0; end < count * 2; end++) surplus[pointOf[end]] += end & 1 ? -1 : 1;
  if (surplus.every((value) => value === 0)) {
    for (let i = 0; i < count; i++) keep(i * 2);
    return loops;
  }

  closeCracks(points, pointOf, surplus);
  const isTaken = new Uint8Array(count);
  const outwards = outwardTurns(points);
  takeCycles(pointOf, isTaken, 2, outwards, (cycle) => cycle.forEach(keep));
  // What is left may still close, if some triangles are wound the wrong way. Most of the loop's segments then decide.
  takeCycles(pointOf, isTaken, 1, outwards, (cycle) => {
    const turn = cycle.filter((from) => from & 1).length * 2 > cycle.length ? 1 : 0;
    for (const from of cycle) keep(from ^ turn);
  });
  return loops;
}

function closeCracks(points: readonly number[], pointOf: Uint32Array, surplus: Int32Array): void {
  const loose = [...surplus.keys()].filter((point) => surplus[point] !== 0);
  const size = points.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const joined = weldVertices(
    loose.flatMap((point) => points.slice(point * 3, point * 3 + 3)),
    size * WIDEST_CRACK,
  );
  const moved = new Map(loose.map((point, i) => [point, loose[joined[i]]]));
  for (let end = 0; end < pointOf.length; end++) pointOf[end] = moved.get(pointOf[end]) ?? pointOf[end];
}

/** How far a walk turns away from the solid, if it goes on from the segment that it entered by one end, by another. */
type Turn = (entered: number, next: number) => number;

function outwardTurns(points: readonly number[]): Turn {
  let area = 0;
  for (let at = 0; at < points.length; at += 6) area += points[at] * points[at + 4] - points[at + 1] * points[at + 3];
  const wayFrom = (end: number) => [0, 1].map((axis) => points[(end ^ 1) * 3 + axis] - points[end * 3 + axis]);
  return (entered, next) => {
    const [[x0, y0], [x1, y1]] = [wayFrom(entered), wayFrom(next)];
    return Math.atan2(x0 * y1 - y0 * x1, x0 * x1 + y0 * y1) * (area > 0 ? -1 : 1);
  };
}

/**
 * Walks along the segments that are not yet taken, and backs out of dead ends. Whenever it meets its own path, it takes
 * the cycle, as the ends by which it entered each segment. With a `step` of 2 it enters by starts only. At a fork it
 * keeps to the outside, and so passes by a partition within the solid.
 */
function takeCycles(
  pointOf: Uint32Array,
  isTaken: Uint8Array,
  step: 1 | 2,
  turn: Turn,
  take: (cycle: number[]) => void,
): void {
  const ends = pointOf.length;
  const firstAt = new Int32Array(ends).fill(-1);
  const next = new Int32Array(ends);
  for (let end = 0; end < ends; end += step) {
    next[end] = firstAt[pointOf[end]];
    firstAt[pointOf[end]] = end;
  }
  const isWalked = isTaken.slice();
  /** One more than the place in `path` of the segment that leaves each point; 0 off the path. */
  const placeOf = new Int32Array(ends);
  const path: number[] = [];
  for (let start = 0; start < ends; start++) {
    for (let point = start; ; ) {
      while (firstAt[point] >= 0 && isWalked[firstAt[point] >> 1]) firstAt[point] = next[firstAt[point]];
      let from = firstAt[point];
      if (from < 0) {
        if (path.length === 0) break;
        point = pointOf[path.pop() as number];
        placeOf[point] = 0;
        continue;
      }
      const entered = path.at(-1) ?? from;
      for (let other = next[from], looks = 0; other >= 0 && looks < WIDEST_FORK; other = next[other], looks++) {
        if (!isWalked[other >> 1] && turn(entered, other) > turn(entered, from)) from = other;
      }
      isWalked[from >> 1] = 1;
      placeOf[point] = path.push(from);
      point = pointOf[from ^ 1];
      if (placeOf[point] === 0) continue;
      const cycle = path.splice(placeOf[point] - 1);
      for (const end of cycle) {
        placeOf[pointOf[end]] = 0;
        isTaken[end >> 1] = 1;
      }
      take(cycle);
    }
  }
}
