import { boundsFromBox, emptyBox, widenByMapped } from '../base/affine.ts';
import type { Bounds } from '../base/vectors.ts';
import type { Graph } from './graph.ts';

/** A subtree that took this many steps is remembered, so that asking every node of a chain is linear. */
const WORTH_KEEPING = 64;
/** A frame of the walk's stack: a box, and the steps that it took. */
const FRAME = 7;

/** The box around the meshes of a subtree, in doubles. */
export class SubtreeBounds {
  private readonly kept = new Map<number, number[]>();
  private keptVersion = -1;
  private keptWrites = -1;
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
  }

  get(root: number): Bounds | null {
    const { hierarchy, worlds, version } = this.graph;
    const { kept } = this;
    if (version !== this.keptVersion || worlds.writes !== this.keptWrites) kept.clear();
    this.keptVersion = version;
    this.keptWrites = worlds.writes;

    const stack: number[] = [];
    let row = root;
    for (let top = 0; ; ) {
      const child = this.enter(row, stack, top) ? hierarchy.firstChild(row) : 0;
      if (child !== 0) {
        row = child;
        top += FRAME;
        continue;
      }
      for (; ; row = hierarchy.parent(row), top -= FRAME) {
        if (stack[top + 6] >= WORTH_KEEPING) {
          kept.set(row, stack.slice(top, top + 6));
          stack[top + 6] = 1;
        }
        if (row === root) return boundsFromBox(stack);
        addToFrameBelow(stack, top);
        if (hierarchy.nextSibling(row) !== 0) break;
      }
      row = hierarchy.nextSibling(row);
    }
  }

  /** Starts the row's frame, and returns whether its children still have to be added. */
  private enter(row: number, stack: number[], top: number): boolean {
    const { worlds, meshRenderers } = this.graph;
    const known = this.kept.get(row);
    const box = known ?? emptyBox();
    for (let i = 0; i < 6; i++) stack[top + i] = box[i];
    stack[top + 6] = 1;
    const drawable = known || row === 0 ? null : meshRenderers.drawableAt(row);
    drawable?.deformer?.refresh();
    const bounds = drawable?.bounds;
    if (bounds) {
      const at = worlds.resolve(row);
      widenByMapped(worlds.values.array, at, bounds, stack, top);
    }
    return !known;
  }
}

function addToFrameBelow(stack: number[], top: number): void {
  const below = top - FRAME;
  for (let axis = 0; axis < 3; axis++) {
    stack[below + axis] = Math.min(stack[below + axis], stack[top + axis]);
    stack[below + axis + 3] = Math.max(stack[below + axis + 3], stack[top + axis + 3]);
  }
  stack[below + 6] += stack[top + 6];
}
