// Finds the closed loops among the segments of a slice. Only those enclose anything, so an open mesh gets no cap, and
// a sheet that is part of a solid's mesh does not spoil the solid's.
import { weldVertices } from '../../spatial/weld.ts';
import { turnByNesting } from './nesting.ts';

/**
 * Loose ends within these shares of the slice's size are joined, the nearest first. Exporters leave cracks between the
 * faces of a solid, and wide ones where two curved faces were tessellated apart.
 */
const CRACKS = [1e-4, 2e-3, 2e-2];
/** A corner within this share of the size from a straight line is none, as where a plane crosses the diagonal of a quad. */
const STRAIGHT = 2 ** -22;
/** No more ways than these are compared at a fork, which keeps the cost linear. */
const WIDEST_FORK = 8;

/** For each corner, x, y and the tag of the side that starts there. */
export type Loop = number[];

/**
 * The segments of one slice. Segment `i` runs from end `2i` to end `2i + 1`, and an end is x, y and 0. A closed surface
 * that is wound one way gives loops that run one way.
 */
export class Segments {
  readonly loops: Loop[] = [];
  private readonly ends: readonly number[];
  private readonly tags: readonly number[];
  /** For each end, the first that lies at its place. */
  private readonly pointOf: Uint32Array;
  private readonly isTaken: boolean[];
  private size = 0;
  /** 1 if the solid lies to the right of most of the way, and −1 if to the left. */
  private readonly outwards: number;

  /** `isWound` tells whether the mesh claims to be wound one way. */
  constructor(ends: readonly number[], tags: readonly number[], isWound: boolean) {
    this.ends = ends;
    this.tags = tags;
    this.pointOf = weldVertices(ends);
    this.isTaken = tags.map(() => false);
    let area = 0;
    for (let at = 0; at < ends.length; at += 6) {
      area += ends[at] * ends[at + 4] - ends[at + 1] * ends[at + 3];
      this.size = Math.max(this.size, Math.abs(ends[at]), Math.abs(ends[at + 1]));
    }
    this.outwards = area > 0 ? -1 : 1;
    for (const share of CRACKS) if (!this.closeCracks(share)) break;
    this.takeCycles(2);
    // What is left may still close, if some triangles are wound the wrong way.
    const { length } = this.loops;
    if (this.isTaken.includes(false)) this.takeCycles(1);
    if (this.loops.length > 1 && (this.loops.length > length || !isWound)) turnByNesting(this.loops);
  }

  /** Visits the sides of the loops, and the segments that are in none. */
  forEachSide(visit: (x0: number, y0: number, x1: number, y1: number, tag: number) => void): void {
    const { ends, tags } = this;
    for (const loop of this.loops) {
      for (let at = 0; at < loop.length; at += 3) {
        const to = (at + 3) % loop.length;
        visit(loop[at], loop[at + 1], loop[to], loop[to + 1], loop[at + 2]);
      }
    }
    for (let i = 0; i < tags.length; i++) {
      if (!this.isTaken[i]) visit(ends[i * 6], ends[i * 6 + 1], ends[i * 6 + 3], ends[i * 6 + 4], tags[i]);
    }
  }

  /** Returns whether there were loose ends. */
  private closeCracks(share: number): boolean {
    const { ends, pointOf } = this;
    const isOdd = new Array<boolean>(pointOf.length).fill(false);
    for (let end = 0; end < pointOf.length; end++) isOdd[pointOf[end]] = !isOdd[pointOf[end]];
    if (!isOdd.includes(true)) return false;
    const loose = [...isOdd.keys()].filter((point) => isOdd[point]);
    const places = loose.flatMap((point) => ends.slice(point * 3, point * 3 + 3));
    const joined = weldVertices(places, this.size * share);
    const moved = new Map(loose.map((point, i) => [point, loose[joined[i]]]));
    for (let end = 0; end < pointOf.length; end++) pointOf[end] = moved.get(pointOf[end]) ?? pointOf[end];
    return true;
  }

  /**
   * Walks along the segments that are not yet taken, and backs out of dead ends. Whenever it meets its own path, it
   * takes the cycle. With a `step` of 2 it enters segments by their starts only. At a fork it keeps to the outside, and
   * so passes by a partition within the solid.
   */
  private takeCycles(step: 1 | 2): void {
    const { pointOf } = this;
    const count = pointOf.length;
    // By point, the ends that lie there, as linked lists.
    const firstAt = new Array<number>(count).fill(-1);
    const next = new Array<number>(count).fill(-1);
    for (let end = 0; end < count; end += step) {
      next[end] = firstAt[pointOf[end]];
      firstAt[pointOf[end]] = end;
    }
    const isWalked = this.isTaken.slice();
    /** The ends by which segments were entered. */
    const path: number[] = [];
    /** One more than the place in `path` of the segment that leaves each point; 0 off the path. */
    const placeOf = new Array<number>(count).fill(0);
    for (let start = 0; start < count; start++) {
      for (let point = start; ; ) {
        while (firstAt[point] >= 0 && isWalked[firstAt[point] >> 1]) firstAt[point] = next[firstAt[point]];
        let from = firstAt[point];
        if (from < 0) {
          if (path.length === 0) break;
          point = pointOf[path.pop() as number];
          placeOf[point] = 0;
          continue;
        }
        const entered = path.length > 0 ? path[path.length - 1] : from;
        for (let other = next[from], looks = 0; other >= 0 && looks < WIDEST_FORK; other = next[other], looks++) {
          if (!isWalked[other >> 1] && this.turn(entered, other) > this.turn(entered, from)) from = other;
        }
        isWalked[from >> 1] = true;
        placeOf[point] = path.push(from);
        point = pointOf[from ^ 1];
        if (placeOf[point] === 0) continue;
        const cycle = path.splice(placeOf[point] - 1);
        for (const end of cycle) placeOf[pointOf[end]] = 0;
        this.take(cycle);
      }
    }
  }

  /** How far a walk turns away from the solid, if it enters a segment by one end after it entered the last by another. */
  private turn(last: number, next: number): number {
    const { ends } = this;
    const wayFrom = (end: number, axis: number) => ends[(end ^ 1) * 3 + axis] - ends[end * 3 + axis];
    const [x0, y0, x1, y1] = [wayFrom(last, 0), wayFrom(last, 1), wayFrom(next, 0), wayFrom(next, 1)];
    return Math.atan2(x0 * y1 - y0 * x1, x0 * x1 + y0 * y1) * this.outwards;
  }

  private take(cycle: readonly number[]): void {
    const { ends, tags, pointOf } = this;
    for (const end of cycle) this.isTaken[end >> 1] = true;
    const loop: Loop = [];
    for (const end of cycle) {
      const [at, to] = [pointOf[end] * 3, pointOf[end ^ 1] * 3];
      const last = loop.length - 3;
      if (last >= 0 && loop[last + 2] === tags[end >> 1]) {
        if (this.isStraight(loop[last], loop[last + 1], ends[at], ends[at + 1], ends[to], ends[to + 1])) continue;
      }
      loop.push(ends[at], ends[at + 1], tags[end >> 1]);
    }
    const last = loop.length - 3;
    if (last > 6 && loop[last + 2] === loop[2]) {
      if (this.isStraight(loop[last], loop[last + 1], loop[0], loop[1], loop[3], loop[4])) loop.splice(0, 3);
    }
    if (last > 0) this.loops.push(loop);
  }

  /** Whether the second point lies on the way from the first to the third. */
  private isStraight(x0: number, y0: number, x1: number, y1: number, x2: number, y2: number): boolean {
    const aside = (x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0);
    const goesOn = (x1 - x0) * (x2 - x1) + (y1 - y0) * (y2 - y1) > 0;
    return goesOn && aside * aside <= (this.size * STRAIGHT) ** 2 * ((x2 - x0) ** 2 + (y2 - y0) ** 2);
  }
}
