// One tree of world boxes over many parts, down to single triangles. A branch is made only when a search reaches it.
import { emptyBox, widenByMapped } from '../../base/affine.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { ElementTree } from '../../graph/plugs.ts';
import { Partitioner } from '../../spatial/partition.ts';
import { LEAF_ELEMENTS } from '../../spatial/queries/element-bvh.ts';
import { type Copy, polygonOf, type Shape, shapesOf } from './copies.ts';
import { bladesThrough, clipByAll } from './cuts.ts';
import type { Polygon } from './polygons.ts';

export interface Leaf {
  readonly box: number[];
  readonly node: NodeHandle;
  readonly polygon: Polygon;
}

export class Fork {
  readonly box: number[];
  private readonly grow: () => Branch[];
  private grown: Branch[] | null = null;

  constructor(box: number[], grow: () => Branch[]) {
    this.box = box;
    this.grow = grow;
  }

  get branches(): Branch[] {
    this.grown ??= this.grow();
    return this.grown;
  }
}

export type Branch = Fork | Leaf;

/** There must be at least one copy. */
export function treeOver(copies: readonly Copy[]): Fork {
  const partitioner = new Partitioner(copies.length);
  const { points, order } = partitioner;
  const origin = copies[0].box;
  copies.forEach(({ box }, i) => {
    for (let axis = 0; axis < 3; axis++) points[i * 3 + axis] = (box[axis] + box[axis + 3]) / 2 - origin[axis];
  });
  const forkOver = (from: number, to: number): Fork => {
    if (to - from === 1) return forkOfCopy(copies[order[from]]);
    const box = emptyBox();
    for (let i = from; i < to; i++) widen(box, copies[order[i]].box, 3);
    return new Fork(box, () => {
      const middle = (from + to) >> 1;
      partitioner.cut(from, middle, to);
      return [forkOver(from, middle), forkOver(middle, to)];
    });
  };
  return forkOver(0, copies.length);
}

function forkOfCopy(copy: Copy): Fork {
  return new Fork(copy.box, () =>
    shapesOf(copy.drawable, copy.worldFromLocal).flatMap((shape) =>
      branchesOf(copy, shape, shape.count > LEAF_ELEMENTS ? shape.tree() : null, [1, 0, shape.count]),
    ),
  );
}

/** Below a node of a geometry's tree, which holds a range of its elements. */
function branchesOf(copy: Copy, shape: Shape, tree: ElementTree | null, [at, from, to]: number[]): Branch[] {
  if (tree && to - from > LEAF_ELEMENTS) {
    const middle = (from + to) >> 1;
    return [
      [at * 2, from, middle],
      [at * 2 + 1, middle, to],
    ].flatMap((half) => {
      const corner = (start: number): [number, number, number] => {
        const first = half[0] * 6 + start;
        return [tree.boxes[first], tree.boxes[first + 1], tree.boxes[first + 2]];
      };
      const box = emptyBox();
      widenByMapped(shape.map, 0, { min: corner(0), max: corner(3) }, box, 0);
      return bladesThrough(copy.blades, box) ? new Fork(box, () => branchesOf(copy, shape, tree, half)) : [];
    });
  }
  const leaves: Leaf[] = [];
  for (let i = from; i < to; i++) {
    const polygon = clipByAll(polygonOf(shape, tree ? tree.order[i] : i), copy.blades);
    const box = emptyBox();
    for (const point of polygon) widen(box, point, 0);
    if (polygon.length > 0) leaves.push({ box, node: copy.node, polygon });
  }
  return leaves;
}

/** `by` has its least corner first, and its greatest at `max`. */
function widen(box: number[], by: readonly number[], max: number): void {
  for (let axis = 0; axis < 3; axis++) {
    if (by[axis] < box[axis]) box[axis] = by[axis];
    if (by[max + axis] > box[axis + 3]) box[axis + 3] = by[max + axis];
  }
}
