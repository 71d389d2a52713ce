import { emptyBox, widenByMapped } from '../base/affine.ts';
import type { NodeHandle } from '../base/handles.ts';
import { PriorityQueue } from '../base/priority-queue.ts';
import type { Graph } from '../graph/graph.ts';
import { Watch } from '../graph/watch.ts';
import { LOOSE_WORDS, WORLD } from '../kernels/layout.ts';
import { EntryList, LOOSE_KEY, LOOSE_REF } from './entry-list.ts';
import type { PagePool } from './page-pool.ts';
import { Region, type RegionHost } from './region.ts';

/** The regions of a scene. Each chunk's region is an entry of the region around it. */
export class Regions implements RegionHost {
  readonly pool: PagePool;
  readonly outermost: Region;
  readonly byRoot = new Map<NodeHandle, Region>();
  readonly meshPlaced: RegionHost['meshPlaced'];
  /** Highest row first, and so each chunk before the one around it. */
  private readonly changed = new PriorityQueue<Region>();
  /** Those whose chunks are gone, during `settle`. */
  private readonly ended: Region[] = [];
  private readonly proxyRoots: Watch;
  private readonly scratch = new EntryList(4);
  private readonly graph: Graph;

  constructor(graph: Graph, pool: PagePool, meshPlaced: RegionHost['meshPlaced']) {
    this.graph = graph;
    this.pool = pool;
    this.meshPlaced = meshPlaced;
    this.outermost = new Region(this, 0);
    this.proxyRoots = new Watch(graph);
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
    if (region.queued || !this.graph.chunks.has(region.node)) return;
    region.queued = true;
    this.changed.push(region, -this.graph.handles.rowOfLive(region.node));
  }

  /** Fits every changed chunk's entry to its content. The meshes must be in their regions already. */
  settle(origin: ArrayLike<number>): void {
    const { chunks } = this.graph;
    const { ended } = this;
    this.proxyRoots.collect(chunks, chunks.changed);
    if (chunks.changed.size > 0) this.takeChangedChunks();

    for (this.pool.refit(); this.changed.size > 0; this.pool.refit()) {
      const region = this.changed.pop();
      region.queued = false;
      if (chunks.has(region.node)) this.place(region, origin);
    }
    for (let region = ended.pop(); region; region = ended.pop()) {
      for (const tree of region.trees) this.pool.unregister(tree);
      this.byRoot.delete(region.node);
    }
  }

  /** A list whose one entry is the box around the region and its proxy; empty if the region is. */
  summarise(region: Region, origin: ArrayLike<number>): EntryList {
    const list = this.scratch;
    list.length = 0;
    for (let i = 0, { trees } = region; i < trees.length; i++)
      if (trees[i].root !== 0) this.pool.summarise(trees[i].root, list);
    this.addProxy(region.node, origin, list);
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

  private takeChangedChunks(): void {
    const { chunks, handles } = this.graph;
    for (const root of chunks.changed) {
      const region = this.of(root);
      if (chunks.values.get(root)?.proxy) this.proxyRoots.add(handles.rowOfLive(root));
      if (chunks.has(root)) {
        this.regionChanged(region);
      } else {
        region.leaveHolder();
        this.ended.push(region);
      }
    }
    chunks.changed.clear();
  }

  private addProxy(root: NodeHandle, origin: ArrayLike<number>, list: EntryList): void {
    const { chunks, handles, worlds, drawables, poses } = this.graph;
    const proxy = chunks.proxyOf(root);
    if (!proxy?.bounds) return;
    const row = handles.rowOfLive(root);
    const box = emptyBox();
    widenByMapped(worlds.values.array, row * WORLD, proxy.bounds, box, 0);
    list.addBox(box, origin, root, poses.flags.array[row * 2 + 1] & drawables.stopMask(proxy) ? 0 : 1);
  }

  private place(region: Region, origin: ArrayLike<number>): void {
    const { chunks } = this.graph;
    const summary = this.summarise(region, origin);
    const present = summary.length > 0 && chunks.values.get(region.node)?.attached;
    const holder = present ? this.of(chunks.around(region.node)) : null;
    if (holder === region.holder) {
      holder?.chunks.replace(region.entry, summary);
      return;
    }
    region.leaveHolder();
    region.holder = holder;
    holder?.chunks.insert(summary, 0);
  }
}
