import type { NodeHandle } from '../base/handles.ts';
import { LOOSE_WORDS } from '../kernels/layout.ts';
import type { ChunkFitter } from './chunk-fitter.ts';
import { EntryList, LOOSE_KEY, LOOSE_REF } from './entry-list.ts';
import type { PagePool } from './page-pool.ts';
import { Region, type RegionHost } from './region.ts';

/** The regions of a scene. Each chunk's region is an entry of the region around it. */
export class Regions implements RegionHost {
  readonly pool: PagePool;
  readonly outermost: Region;
  readonly byRoot = new Map<NodeHandle, Region>();
  readonly meshPlaced: RegionHost['meshPlaced'];
  /** Null while the scene has no store of chunks. */
  fitter: ChunkFitter | null = null;
  private readonly scratch = new EntryList(4);

  constructor(pool: PagePool, meshPlaced: RegionHost['meshPlaced']) {
    this.pool = pool;
    this.meshPlaced = meshPlaced;
    this.outermost = new Region(this, 0);
  }

  /** The region of the chunk at `root`, or the outermost for 0. */
  of(root: NodeHandle): Region {
    if (root === 0) return this.outermost;
    let region = this.byRoot.get(root);
    if (!region) {
      region = new Region(this, root);
      this.byRoot.set(root, region);
    }
    return region;
  }

  chunkPlaced(root: NodeHandle, entry: number): void {
    this.of(root).entry = entry;
  }

  regionChanged(region: Region): void {
    this.fitter?.regionChanged(region);
  }

  /** Fits all boxes to their content. The meshes must be in their regions already. */
  settle(origin: ArrayLike<number>): void {
    if (this.fitter) this.fitter.settle(origin);
    else this.pool.refit();
  }

  /** A list whose one entry is the box around the region and its proxy; empty if the region is. */
  summarise(region: Region, origin: ArrayLike<number>): EntryList {
    const list = this.scratch;
    list.length = 0;
    for (let i = 0, { trees } = region; i < trees.length; i++)
      if (trees[i].root !== 0) this.pool.summarise(trees[i].root, list);
    this.fitter?.addProxy(region.node, origin, list);
    const { floats, words } = list;
    for (; list.length > 1; list.length--) {
      const at = (list.length - 1) * LOOSE_WORDS;
      for (let axis = 0; axis < 3; axis++) {
        floats[axis] = Math.min(floats[axis], floats[at + axis]);
        floats[axis + 3] = Math.max(floats[axis + 3], floats[at + axis + 3]);
      }
      words[LOOSE_KEY] |= words[at + LOOSE_KEY];
    }
    words[LOOSE_REF] = region.node;
    return list;
  }
}
