// One tree of world boxes over many parts, down to single triangles. A branch is made only when a search reaches it.

import { emptyBox, widenByMapped } from '../../base/affine.ts';
import { widenBox } from '../../base/boxes.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { Vec3 } from '../../base/vectors.ts';
import type { ElementTree } from '../../graph/plugs.ts';
import { type Copy, loadCorners, polygonOf, type Shape, shapesOf, visitCopies } from '../../scene/parts/copies.ts';
import { bladesThrough, clipByAll } from '../../scene/parts/cuts.ts';
import type { Sight } from '../../scene/parts/drawn.ts';
import type { Polygon } from '../../scene/parts/polygons.ts';
import { forEachRow } from '../../scene/parts/subtrees.ts';
import { Partitioner } from '../../spatial/partition.ts';
import { LEAF_ELEMENTS } from '../../spatial/queries/element-bvh.ts';

export interface Leaf {
  readonly box: number[];
  /** x, y, z of each corner. */
  readonly points: number[];
  readonly node: NodeHandle;
  readonly polygon: Polygon;
}

export class Fork {
  readonly box: number[];
  /** The corners of all that is below it, before any cut; null if they are many. */
  readonly points: number[] | null;
  private readonly grow: () => Branch[];
  private grown: Branch[] | null = null;

  constructor(box: number[], points: number[] | null, grow: () => Branch[]) {
    this.box = box;
    this.points = points;
    this.grow = grow;
  }

  get branches(): Branch[] {
    this.grown ??= this.grow();
    return this.grown;
  }
}

export type Branch = Fork | Leaf;

/** A fork keeps the corners of up to this many elements. A test reads them all, so this is only two levels above the leaves. */
const MOST_WITH_POINTS = 48;

/** Over what is drawn of some subtrees, but for those of `fences`; null if that is nothing. */
export function treeOver(sight: Sight, tops: ReadonlySet<number>, fences: ReadonlySet<number>): Fork | null {
  // Few of the parts are ever opened, so only the row of each is kept. A row of an instance set could not be found again so quickly.
  const parts: (number | Copy)[] = [];
  const boxes: number[] = [];
  let row = 0;
  const add = (copy: Copy): void => {
    parts.push(copy.instance === null ? row : copy);
    for (let i = 0; i < 6; i++) boxes.push(copy.box[i]);
  };
  const addRow = (next: number): void => {
    row = next;
    visitCopies(sight, row, add);
  };
  forEachRow(sight.graph, tops, addRow, fences);
  if (parts.length === 0) return null;

  const partitioner = new Partitioner(parts.length);
  const { points, order } = partitioner;
  for (let i = 0; i < parts.length; i++) {
    for (let axis = 0; axis < 3; axis++) {
      points[i * 3 + axis] = (boxes[i * 6 + axis] + boxes[i * 6 + axis + 3]) / 2 - boxes[axis];
    }
  }
  const open = (part: number | Copy): Branch[] => {
    const copies = typeof part === 'number' ? [] : [part];
    if (typeof part === 'number') visitCopies(sight, part, (copy) => copies.push(copy));
    return shapesOf(copies[0].drawable, copies[0].worldFromLocal).flatMap((shape) =>
      branchesOf(copies[0], shape, shape.count > LEAF_ELEMENTS ? shape.tree() : null, [1, 0, shape.count]),
    );
  };
  const forkOver = (from: number, to: number): Fork => {
    const box = emptyBox();
    for (let i = from; i < to; i++) widenBox(box, 0, boxes, order[i] * 6);
    return new Fork(box, null, () => {
      if (to - from === 1) return open(parts[order[from]]);
      const middle = (from + to) >> 1;
      partitioner.cut(from, middle, to);
      return [forkOver(from, middle), forkOver(middle, to)];
    });
  };
  return forkOver(0, parts.length);
}

/** Below a node of a geometry's tree, which holds a range of its elements. */
function branchesOf(copy: Copy, shape: Shape, tree: ElementTree | null, [at, from, to]: number[]): Branch[] {
  if (tree && to - from > LEAF_ELEMENTS) {
    const middle = (from + to) >> 1;
    return [
      ...forksOf(copy, shape, tree, [at * 2, from, middle]),
      ...forksOf(copy, shape, tree, [at * 2 + 1, middle, to]),
    ];
  }
  const leaves: Leaf[] = [];
  for (let i = from; i < to; i++) {
    const polygon = clipByAll(polygonOf(shape, tree ? tree.order[i] : i), copy.blades);
    const points: number[] = [];
    for (const [x, y, z] of polygon) points.push(x, y, z);
    if (polygon.length > 0) leaves.push({ box: boxAround(points), points, node: copy.node, polygon });
  }
  return leaves;
}

/** The node's fork, unless it is cut away. */
function forksOf(copy: Copy, shape: Shape, { order, boxes }: ElementTree, range: number[]): Fork[] {
  const [at, from, to] = range;
  const points: number[] | null = to - from <= MOST_WITH_POINTS ? [] : null;
  for (let i = from; points && i < to; i++) loadCorners(shape, order[i], points, points.length);
  const box = boxAround(points ?? []);
  const corner = (first: number): Vec3 => [boxes[first], boxes[first + 1], boxes[first + 2]];
  if (!points) widenByMapped(shape.map, 0, { min: corner(at * 6), max: corner(at * 6 + 3) }, box, 0);
  const grow = (): Branch[] => branchesOf(copy, shape, { order, boxes }, range);
  return bladesThrough(copy.blades, box) ? [new Fork(box, points, grow)] : [];
}

function boxAround(points: readonly number[]): number[] {
  const box = emptyBox();
  for (let at = 0; at < points.length; at += 3) widenBox(box, 0, points, at, at);
  return box;
}
