import { CORNERS, elementCount, type Geometry } from '../../graph/resources/geometry.ts';
import { Partitioner } from '../partition.ts';

export const LEAF_ELEMENTS = 12;

let built: WeakMap<Geometry, ElementBvh> | undefined;

/**
 * A binary tree of boxes over a geometry's triangles, segments or points. Each node halves its
 * range of `order`, so it needs no links: node 1 is the root, and `2n` and `2n + 1` are below `n`.
 */
export class ElementBvh {
  readonly order: Int32Array;
  /** Min x, y, z and max x, y, z of each node, relative to the geometry's origin. */
  readonly boxes: Float32Array;

  /** Built on first use, and kept for as long as the geometry is. */
  static of(geometry: Geometry): ElementBvh {
    built ??= new WeakMap();
    const bvh = built.get(geometry) ?? new ElementBvh(geometry);
    built.set(geometry, bvh);
    return bvh;
  }

  private constructor(geometry: Geometry) {
    const { positions, indices } = geometry;
    const count = elementCount(geometry);
    const corners = CORNERS[geometry.topology];
    const partitioner = new Partitioner(count);
    const { points, order } = partitioner;
    for (let corner = 0; corner < count * corners; corner++) {
      const vertex = (indices ? indices[corner] : corner) * 3;
      const point = Math.floor(corner / corners) * 3;
      for (let axis = 0; axis < 3; axis++) points[point + axis] += positions[vertex + axis] / corners;
    }
    let leaves = 1;
    while (Math.ceil(count / leaves) > LEAF_ELEMENTS) leaves *= 2;
    const boxes = new Float32Array(leaves * 2 * 6);
    fitBoxes(geometry, positions, order, boxes, (from, middle, to) => partitioner.cut(from, middle, to));
    this.order = order;
    this.boxes = boxes;
  }
}

/** Fills in a tree's boxes around `positions`. `cut` orders each range before it is halved; without it, the order stands. */
export function fitBoxes(
  { indices, topology }: Geometry,
  positions: ArrayLike<number>,
  order: Int32Array,
  boxes: Float32Array | Float64Array,
  cut?: (from: number, middle: number, to: number) => void,
): void {
  const corners = CORNERS[topology];
  const widen = (node: number, from: ArrayLike<number>, min: number, max: number): void => {
    for (let axis = 0; axis < 3; axis++) {
      boxes[node * 6 + axis] = Math.min(boxes[node * 6 + axis], from[min + axis]);
      boxes[node * 6 + axis + 3] = Math.max(boxes[node * 6 + axis + 3], from[max + axis]);
    }
  };

  // The depth of calls is the logarithm of the count.
  const build = (node: number, from: number, to: number): void => {
    boxes.fill(Infinity, node * 6, node * 6 + 3).fill(-Infinity, node * 6 + 3, node * 6 + 6);
    if (to - from > LEAF_ELEMENTS) {
      const middle = (from + to) >> 1;
      cut?.(from, middle, to);
      build(node * 2, from, middle);
      build(node * 2 + 1, middle, to);
      widen(node, boxes, node * 12, node * 12 + 3);
      widen(node, boxes, node * 12 + 6, node * 12 + 9);
      return;
    }
    for (let i = from; i < to; i++) {
      for (let corner = order[i] * corners, end = corner + corners; corner < end; corner++) {
        const vertex = (indices ? indices[corner] : corner) * 3;
        widen(node, positions, vertex, vertex);
      }
    }
  };
  build(1, 0, order.length);
}
