/** The spread of a range is judged from this many of its points, so that a few outliers do not pick the axis. */
const SAMPLES = 16;
const MOST_BUCKETS = 256;

/** Cuts sets of points in two along their longest axis, by counting into buckets: a cut costs two passes and no comparison. */
export class Partitioner {
  /** The points' numbers, which `cut` reorders. */
  readonly order: Int32Array;
  /** x, y, z of each point, for the caller to fill. */
  readonly points: Float32Array;
  private readonly spare: Int32Array;
  private readonly buckets: Uint8Array;
  private readonly starts = new Int32Array(MOST_BUCKETS + 1);
  private axis = 0;
  private low = 0;
  private spread = 0;

  constructor(count: number) {
    this.order = new Int32Array(count);
    this.points = new Float32Array(count * 3);
    this.spare = new Int32Array(count);
    this.buckets = new Uint8Array(count);
    for (let i = 0; i < count; i++) this.order[i] = i;
  }

  /** Reorders `order[from..to)` so that the points before `at` lie, but for a few, to one side of the others. */
  cut(from: number, at: number, to: number): void {
    const tolerated = Math.max(1, (to - from) >> 4);
    for (let start = from, end = to; end - start > tolerated && start < at; ) {
      this.measure(start, end, Math.ceil((end - start) / SAMPLES));
      if (this.spread === 0) this.measure(start, end, 1);
      if (this.spread === 0) return;
      this.sortIntoBuckets(start, end);
      // Points cluster: the bucket that the cut falls in may hold too many to cut blindly.
      let bucket = 0;
      while (this.starts[bucket] <= at) start = this.starts[bucket++];
      end = this.starts[bucket];
    }
  }

  private measure(from: number, to: number, step: number): void {
    const { order, points } = this;
    this.spread = 0;
    for (let axis = 0; axis < 3; axis++) {
      let min = Infinity;
      let max = -Infinity;
      for (let i = from; i < to; i += step) {
        const value = points[order[i] * 3 + axis];
        if (value < min) min = value;
        if (value > max) max = value;
      }
      if (max - min > this.spread) {
        this.spread = max - min;
        this.low = min;
        this.axis = axis;
      }
    }
  }

  /** Leaves the end of each bucket in `starts`. */
  private sortIntoBuckets(from: number, to: number): void {
    const { order, points, spare, buckets, starts, axis, low } = this;
    const last = Math.min(MOST_BUCKETS, to - from) - 1;
    const scale = (last + 0.5) / this.spread;
    for (let bucket = 0; bucket <= last; bucket++) starts[bucket] = 0;
    for (let i = from; i < to; i++) {
      const point = order[i];
      const place = (points[point * 3 + axis] - low) * scale;
      const bucket = place < 0 ? 0 : place > last ? last : place | 0;
      spare[i] = point;
      buckets[i] = bucket;
      starts[bucket]++;
    }
    for (let bucket = 0, sum = from; bucket <= last; bucket++) {
      sum += starts[bucket];
      starts[bucket] = sum - starts[bucket];
    }
    for (let i = from; i < to; i++) order[starts[buckets[i]]++] = spare[i];
  }
}
