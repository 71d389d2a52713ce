import { emptyBox, widenByMapped } from '../base/affine.ts';
import type { NodeHandle } from '../base/handles.ts';
import { PriorityQueue } from '../base/priority-queue.ts';
import type { ChunkStore } from '../graph/components/chunk-store.ts';
import type { Graph } from '../graph/graph.ts';
import { Watch } from '../graph/watch.ts';
import { WORLD } from '../kernels/layout.ts';
import { addBox, type EntryList } from './entry-list.ts';
import type { Region } from './region.ts';
import type { Regions } from './regions.ts';

/** Keeps each chunk's entry in the region around it, and fitted to its content. */
export class ChunkFitter {
  /** Highest row first, and so each chunk before the one around it. */
  private readonly changed = new PriorityQueue<Region>();
  /** Those whose chunks are gone, during `settle`. */
  private readonly ended: Region[] = [];
  private readonly proxyRoots: Watch;
  private readonly graph: Graph;
  private readonly chunks: ChunkStore;
  private readonly regions: Regions;

  constructor(graph: Graph, chunks: ChunkStore, regions: Regions) {
    this.graph = graph;
    this.chunks = chunks;
    this.regions = regions;
    this.proxyRoots = new Watch(graph);
  }

  regionChanged(region: Region): void {
    if (region.queued || !this.chunks.has(region.node)) return;
    region.queued = true;
    this.changed.push(region, -this.graph.handles.rowOfLive(region.node));
  }

  /** Has the next `settle` place every chunk, as when the origin has moved. */
  placeAnew(): void {
    for (const root of this.chunks.values.keys()) this.chunks.changed.add(root);
  }

  settle(origin: ArrayLike<number>): void {
    const { chunks, ended } = this;
    const { pool, byRoot } = this.regions;
    this.proxyRoots.collect(chunks, chunks.changed);
    if (chunks.changed.size > 0) this.takeChangedChunks();

    for (pool.refit(); this.changed.size > 0; pool.refit()) {
      const region = this.changed.pop();
      region.queued = false;
      if (chunks.has(region.node)) this.place(region, origin);
    }
    for (let region = ended.pop(); region; region = ended.pop()) {
      for (const tree of region.trees) pool.unregister(tree);
      byRoot.delete(region.node);
    }
  }

  /** Adds the box of the chunk's proxy, if it has one. */
  addProxy(root: NodeHandle, origin: ArrayLike<number>, list: EntryList): void {
    const { handles, worlds, drawables, poses } = this.graph;
    const proxy = this.chunks.proxyOf(root);
    if (!proxy?.bounds) return;
    const row = handles.rowOfLive(root);
    const box = emptyBox();
    widenByMapped(worlds.values.array, row * WORLD, proxy.bounds, box, 0);
    addBox(list, box, origin, root, poses.flags.array[row * 2 + 1] & drawables.stopMask(proxy) ? 0 : 1);
  }

  private takeChangedChunks(): void {
    const { chunks } = this;
    for (const root of chunks.changed) {
      const region = this.regions.of(root);
      if (chunks.values.get(root)?.proxy) this.proxyRoots.add(this.graph.handles.rowOfLive(root));
      if (chunks.has(root)) {
        this.regionChanged(region);
      } else {
        leaveHolder(region);
        this.ended.push(region);
      }
    }
    chunks.changed.clear();
  }

  private place(region: Region, origin: ArrayLike<number>): void {
    const { chunks, regions } = this;
    const summary = regions.summarise(region, origin);
    const present = summary.length > 0 && chunks.values.get(region.node)?.attached;
    const holder = present ? regions.of(chunks.around(region.node)) : null;
    if (holder === region.holder) {
      holder?.chunks.replace(region.entry, summary);
      return;
    }
    leaveHolder(region);
    region.holder = holder;
    holder?.chunks.insert(summary, 0);
  }
}

function leaveHolder(region: Region): void {
  region.holder?.chunks.remove(region.entry);
  region.holder = null;
}
