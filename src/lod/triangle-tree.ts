import type { Vec3 } from '../base/vectors.ts';

const LEAF_SIZE = 4;

/** Finds the triangle nearest to a point: a binary tree of boxes, each split at the middle of its longest side. */
export class TriangleTree {
  private readonly positions: Float32Array;
  private readonly indices: Uint32Array;
  /** The triangles, ordered so that each node owns a range. */
  private readonly order: Uint32Array;
  /** Per node: min x, y, z, then max x, y, z. */
  private readonly boxes: Float32Array;
  /** Per node: the start and the end of its range. */
  private readonly ranges: Uint32Array;
  /** Per node: its first child, which is odd and which the second follows; 0 for a leaf. */
  private readonly children: Uint32Array;
  private readonly parents: Uint32Array;
  /** Per triangle: its node. */
  private readonly leaves: Uint32Array;
  private readonly stack: number[] = [];

  /** There must be a triangle. */
  constructor(positions: Float32Array, indices: Uint32Array) {
    const count = indices.length / 3;
    this.positions = positions;
    this.indices = indices;
    this.order = new Uint32Array(count).map((_, i) => i);
    this.boxes = new Float32Array(count * 2 * 6);
    this.ranges = new Uint32Array(count * 2 * 2);
    this.children = new Uint32Array(count * 2);
    this.parents = new Uint32Array(count * 2);
    this.leaves = new Uint32Array(count);
    this.ranges[1] = count;
    for (let node = 0, used = 1; node < used; node++) {
      const start = this.ranges[node * 2];
      const end = this.ranges[node * 2 + 1];
      this.fit(node, start, end);
      if (end - start <= LEAF_SIZE) {
        for (let i = start; i < end; i++) this.leaves[this.order[i]] = node;
        continue;
      }
      const middle = this.partition(node, start, end);
      this.children[node] = used;
      this.parents.fill(node, used, used + 2);
      this.ranges.set([start, middle, middle, end], used * 2);
      used += 2;
    }
  }

  get triangleCount(): number {
    return this.order.length;
  }

  corners(triangle: number): Vec3[] {
    const p = this.positions;
    return [0, 1, 2].map((corner) => {
      const at = this.indices[triangle * 3 + corner] * 3;
      return [p[at], p[at + 1], p[at + 2]];
    });
  }

  /** The nearest triangle, or the first found within `nearEnough`. A good `guess` makes the search shorter. */
  nearest(point: Vec3, guess: number, nearEnough = 0): number {
    const stack = this.stack;
    let best = guess;
    let bestSquared = this.distanceSquared(point, guess);
    // Outwards from the guess: its leaf, then the sibling of that and of each ancestor.
    let searched = this.leaves[guess];
    let depth = 0;
    stack[depth++] = searched;
    while (bestSquared > nearEnough * nearEnough) {
      if (depth === 0) {
        if (searched === 0) break;
        stack[depth++] = searched & 1 ? searched + 1 : searched - 1;
        searched = this.parents[searched];
      }
      const node = stack[--depth];
      if (this.boxDistanceSquared(point, node) >= bestSquared) continue;
      const child = this.children[node];
      if (child !== 0) {
        const nearer = this.boxDistanceSquared(point, child) < this.boxDistanceSquared(point, child + 1) ? 0 : 1;
        stack[depth++] = child + 1 - nearer;
        stack[depth++] = child + nearer;
        continue;
      }
      for (let i = this.ranges[node * 2]; i < this.ranges[node * 2 + 1]; i++) {
        const squared = this.distanceSquared(point, this.order[i]);
        if (squared >= bestSquared) continue;
        best = this.order[i];
        bestSquared = squared;
      }
    }
    return best;
  }

  distanceSquared(point: Vec3, triangle: number): number {
    const positions = this.positions;
    const a = this.indices[triangle * 3] * 3;
    const b = this.indices[triangle * 3 + 1] * 3;
    const c = this.indices[triangle * 3 + 2] * 3;
    // Dot products of u = b − a, v = c − a and p = point − a.
    let uu = 0;
    let uv = 0;
    let vv = 0;
    let pu = 0;
    let pv = 0;
    let pp = 0;
    for (let axis = 0; axis < 3; axis++) {
      const u = positions[b + axis] - positions[a + axis];
      const v = positions[c + axis] - positions[a + axis];
      const p = point[axis] - positions[a + axis];
      uu += u * u;
      uv += u * v;
      vv += v * v;
      pu += p * u;
      pv += p * v;
      pp += p * p;
    }
    // The foot of the perpendicular is a + s · u + t · v. With no area, s and t fail the test below.
    const determinant = uu * vv - uv * uv;
    const s = (vv * pu - uv * pv) / determinant;
    const t = (uu * pv - uv * pu) / determinant;
    const squared =
      s >= 0 && t >= 0 && s + t <= 1
        ? pp - 2 * (s * pu + t * pv) + s * s * uu + 2 * s * t * uv + t * t * vv
        : Math.min(
            edgeDistanceSquared(pp, pu, uu),
            edgeDistanceSquared(pp, pv, vv),
            edgeDistanceSquared(pp - 2 * pu + uu, pv - pu - uv + uu, uu - 2 * uv + vv),
          );
    return Math.max(squared, 0);
  }

  private boxDistanceSquared(point: Vec3, node: number): number {
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const below = this.boxes[node * 6 + axis] - point[axis];
      const above = point[axis] - this.boxes[node * 6 + 3 + axis];
      if (below > 0) squared += below * below;
      else if (above > 0) squared += above * above;
    }
    return squared;
  }

  private coordinate(triangle: number, corner: number, axis: number): number {
    return this.positions[this.indices[triangle * 3 + corner] * 3 + axis];
  }

  private fit(node: number, start: number, end: number): void {
    for (let axis = 0; axis < 3; axis++) {
      let min = Infinity;
      let max = -Infinity;
      for (let i = start; i < end; i++) {
        for (let corner = 0; corner < 3; corner++) {
          const value = this.coordinate(this.order[i], corner, axis);
          if (value < min) min = value;
          if (value > max) max = value;
        }
      }
      this.boxes[node * 6 + axis] = min;
      this.boxes[node * 6 + 3 + axis] = max;
    }
  }

  /** Returns where the second half starts. */
  private partition(node: number, start: number, end: number): number {
    const order = this.order;
    const sides = [0, 1, 2].map((axis) => this.boxes[node * 6 + 3 + axis] - this.boxes[node * 6 + axis]);
    const axis = sides.indexOf(Math.max(...sides));
    const split = this.boxes[node * 6 + axis] + sides[axis] / 2;
    let middle = start;
    for (let i = start; i < end; i++) {
      const triangle = order[i];
      let sum = 0;
      for (let corner = 0; corner < 3; corner++) sum += this.coordinate(triangle, corner, axis);
      if (sum >= 3 * split) continue;
      order[i] = order[middle];
      order[middle++] = triangle;
    }
    return middle === start || middle === end ? (start + end) >>> 1 : middle;
  }
}

/** From a point p to an edge e, both from the edge's start, given their dot products. */
function edgeDistanceSquared(pp: number, pe: number, ee: number): number {
  if (pe <= 0) return pp;
  return pe >= ee ? pp - 2 * pe + ee : pp - (pe * pe) / ee;
}
