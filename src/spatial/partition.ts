/** The spread of a range is judged from this many of its points, so that a few outliers do not pick the axis. */
const SAMPLES = 16;
const MOST_BUCKETS = 256;

/** A cut may misplace this share of the points of a slab, or this many. */
const LOOSE_SHARE = 1 / 8;
const LOOSE_POINTS = 3;

/** Cuts sets of points into slabs along their longest axis, by counting into buckets: two passes, and no comparison. */
export class Partitioner {
  /** The points' numbers, which a cut reorders. */
  readonly order: Int32Array;
  /** x, y, z of each point, for the caller to fill. */
  readonly points: Float32Array;
  private readonly spare: Int32Array;
  private readonly buckets: Uint8Array;
  /** After a sort, where each bucket ends. */
  private readonly ends = new Int32Array(MOST_BUCKETS);
  // What `measure` found: the least coordinate and the spread along each axis, and the longest axis.
  private readonly lows = new Float64Array(3);
  private readonly spreads = new Float64Array(3);
  private axis = 0;

  constructor(count: number) {
    this.order = new Int32Array(count);
    this.points = new Float32Array(count * 3);
    this.spare = new Int32Array(count);
    this.buckets = new Uint8Array(count);
    this.reset();
  }

  reset(): void {
    const { order } = this;
    for (let i = 0; i < order.length; i++) order[i] = i;
  }

  /** Reorders `order[from..to)` so that the points before `at` lie, but for a few, to one side of the others. */
  cut(from: number, at: number, to: number): void {
    this.refine(from, at, to, Math.max(((to - from) / 2) * LOOSE_SHARE, LOOSE_POINTS));
  }

  /** Into how many slabs to cut a range first, so that the `cells` that it ends up as are near to cubes (Leutenegger et al. 1997). */
  slabsFor(from: number, to: number, cells: number): number {
    if (!this.measure(from, to)) return cells;
    const { spreads, axis } = this;
    const first = spreads[(axis + 1) % 3] / spreads[axis];
    const second = spreads[(axis + 2) % 3] / spreads[axis];
    const slabs = Math.min(cells, Math.sqrt(cells / Math.max(first, second)), Math.cbrt(cells / (first * second)));
    return Math.max(Math.round(slabs), 2);
  }

  /** As `cut`, at each of the ascending `places`, in one sort. */
  cutAll(from: number, places: readonly number[], to: number): void {
    if (!this.measure(from, to)) return;
    this.sortIntoBuckets(from, to);
    const tolerated = Math.max(((to - from) / (places.length + 1)) * LOOSE_SHARE, LOOSE_POINTS);
    const crowded: number[] = [];
    for (let i = 0, bucket = 0, start = from; i < places.length; i++) {
      while (this.ends[bucket] <= places[i]) start = this.ends[bucket++];
      if (this.ends[bucket] - start > tolerated)
        crowded.push(Math.max(start, places[i - 1] ?? from), places[i], this.ends[bucket]);
    }
    for (let i = 0; i < crowded.length; i += 3) this.refine(crowded[i], crowded[i + 1], crowded[i + 2], tolerated);
  }

  /** Points cluster, so the bucket that a cut falls in may hold too many to cut blindly. It is then sorted in turn. */
  private refine(from: number, at: number, to: number, tolerated: number): void {
    for (let start = from, end = to; end - start > tolerated && start < at && this.measure(start, end); ) {
      this.sortIntoBuckets(start, end);
      let bucket = 0;
      while (this.ends[bucket] <= at) start = this.ends[bucket++];
      end = this.ends[bucket];
    }
  }

  /** Returns false if all the points are one. */
  private measure(from: number, to: number): boolean {
    return this.sample(from, to, Math.ceil((to - from) / SAMPLES)) || this.sample(from, to, 1);
  }

  private sample(from: number, to: number, step: number): boolean {
    const { order, points, lows, spreads } = this;
    this.axis = 0;
    for (let axis = 0; axis < 3; axis++) {
      let min = points[order[from] * 3 + axis];
      let max = min;
      for (let i = from + step; i < to; i += step) {
        const value = points[order[i] * 3 + axis];
        if (value < min) min = value;
        if (value > max) max = value;
      }
      lows[axis] = min;
      spreads[axis] = max - min;
      if (max - min > spreads[this.axis]) this.axis = axis;
    }
    return spreads[this.axis] > 0;
  }

  // Each loop is a function of its own, so that the first large sort of a cold start is not compiled three times over.
  private sortIntoBuckets(from: number, to: number): void {
    const count = Math.min(MOST_BUCKETS, to - from);
    this.ends.fill(0, 0, count);
    this.countBuckets(from, to, count - 1);
    this.sumBuckets(from, count);
    this.scatter(from, to);
  }

  private countBuckets(from: number, to: number, last: number): void {
    const { order, points, spare, buckets, ends, axis } = this;
    // The least and the greatest sample land in the first and the last bucket, so every sort makes progress.
    const scale = (last - 0.5) / this.spreads[axis];
    const low = this.lows[axis];
    for (let i = from; i < to; i++) {
      const point = order[i];
      const bucket = Math.min(Math.max((points[point * 3 + axis] - low) * scale + 0.75, 0), last) | 0;
      spare[i] = point;
      buckets[i] = bucket;
      ends[bucket]++;
    }
  }

  private sumBuckets(from: number, count: number): void {
    const { ends } = this;
    for (let bucket = 0, sum = from; bucket < count; bucket++) {
      sum += ends[bucket];
      ends[bucket] = sum - ends[bucket];
    }
  }

  private scatter(from: number, to: number): void {
    const { order, spare, buckets, ends } = this;
    for (let i = from; i < to; i++) order[ends[buckets[i]]++] = spare[i];
  }
}
