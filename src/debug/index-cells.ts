import { emptyBox } from '../base/affine.ts';
import { checkInteger, checkObject } from '../base/arguments.ts';
import { widenBox } from '../base/boxes.ts';
import type { NodeHandle } from '../base/handles.ts';
import { IntList } from '../base/int-list.ts';
import { COUNT, LEVEL, PAGE_ENTRIES } from '../kernels/layout.ts';
import { liveStagesOf } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';
import type { BoxTree } from '../spatial/box-tree.ts';
import { type Frustum, frustumVolume } from '../spatial/queries/volumes.ts';
import type { SpatialIndex } from '../spatial/spatial-index.ts';

/** For `getIndexCells`. */
export interface IndexCellsOptions {
  /** 0, the default, gives the cells that hold nodes; 1 those that hold such cells; and so on. */
  level?: number;
  /** Leaves out the cells that are wholly outside. */
  within?: Frustum;
}

/** Cells of the spatial indexes, each of which holds up to 16 nodes or cells. */
export interface IndexCells {
  /** For each cell: min x, y, z, max x, y, z, in world space. */
  boxes: Float64Array;
  /** For each cell: 1 in a static index, 2 in a dynamic one. */
  kinds: Uint8Array;
  /** The number of levels of the tallest index. */
  levelCount: number;
}

const kindOf = (tree: BoxTree | null): number => (tree === null ? 0 : tree.kind === 'static' ? 1 : 2);

/** For each node: 1 if it is in a static index now, 2 if in a dynamic one, and 0 if it has no mesh. */
export function getIndexKinds(scene: Scene, nodes: ArrayLike<NodeHandle>): Uint8Array {
  const { graph, index } = settled(scene, nodes);
  const kinds = new Uint8Array(nodes.length);
  for (let i = 0; i < nodes.length; i++) kinds[i] = kindOf(index.treeOf(graph.handles.rowOfLive(nodes[i])));
  return kinds;
}

/** For each node, the box that it is culled by: min x, y, z, max x, y, z. With no mesh, min is `Infinity`. */
export function getCullingBoxes(scene: Scene, nodes: ArrayLike<NodeHandle>): Float64Array {
  const { graph, index } = settled(scene, nodes);
  const boxes = new Float64Array(nodes.length * 6);
  const box = new Float64Array(6);
  const empty = new Float64Array(emptyBox());
  for (let i = 0; i < nodes.length; i++) {
    const entry = index.entries.array[graph.handles.rowOfLive(nodes[i])];
    const own = entry === 0 ? empty : index.worldBox(entry, box);
    for (let k = 0; k < 6; k++) boxes[i * 6 + k] = own[k];
  }
  return boxes;
}

/** The cells at one level of every index, those of detached chunks too. */
export function getIndexCells(scene: Scene, options: IndexCellsOptions = {}): IndexCells {
  const { level = 0, within } = checkObject('options', options);
  checkInteger('level', level, 0);
  const volume = within === undefined ? null : frustumVolume(within);
  const { index } = settled(scene, []);
  const { pool, regions } = index;
  const boxes: number[] = [];
  const kinds: number[] = [];
  const box = new Float64Array(6);
  const waiting = new IntList();
  let levels = 0;
  /** `box` is the page's. */
  const meet = (page: number, tree: BoxTree): void => {
    if (!(box[0] <= box[3]) || volume?.touchesBox(box) === false) return;
    if (pool.header(page, LEVEL) > level) {
      waiting.push(page);
    } else {
      for (let k = 0; k < 6; k++) boxes.push(box[k]);
      kinds.push(kindOf(tree));
    }
  };
  for (const { still, moving } of [regions.outermost, ...regions.byRoot.values()]) {
    for (const tree of [still, moving]) {
      if (tree.root === 0) continue;
      const top = pool.header(tree.root, LEVEL);
      levels = Math.max(levels, top + 1);
      if (top < level) continue;
      fitToPage(index, tree.root, box);
      meet(tree.root, tree);
      while (waiting.length > 0) {
        const page = waiting.pop();
        for (let lane = 0; lane < pool.header(page, COUNT); lane++) {
          index.worldBox(page * PAGE_ENTRIES + lane, box);
          meet(pool.ref(page * PAGE_ENTRIES + lane), tree);
        }
      }
    }
  }
  return { boxes: new Float64Array(boxes), kinds: new Uint8Array(kinds), levelCount: levels };
}

/** A root has no entry above it that would hold its box. */
function fitToPage(index: SpatialIndex, page: number, box: Float64Array): void {
  const each = new Float64Array(6);
  box.set(emptyBox());
  for (let lane = 0; lane < index.pool.header(page, COUNT); lane++) {
    widenBox(box, 0, index.worldBox(page * PAGE_ENTRIES + lane, each), 0);
  }
}

function settled(scene: Scene, nodes: ArrayLike<NodeHandle>) {
  const stages = liveStagesOf(scene);
  stages.graph.handles.checkAll(nodes);
  stages.flush(false);
  return stages;
}
