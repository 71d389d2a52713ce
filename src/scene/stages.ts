import { Graph } from '../graph/graph.ts';
import type { Machine } from '../kernels/machine.ts';
import type { IndexedGraph } from '../spatial/indexed-graph.ts';
import { SpatialIndex } from '../spatial/spatial-index.ts';

/** What was done since the `update` before, also on behalf of a query or a cull. Times are in milliseconds. */
export interface UpdateStats {
  /** World matrices computed. */
  transformsUpdated: number;
  /** World boxes of mesh nodes computed. */
  boundsUpdated: number;
  /** Entries that entered, left or changed in a static index. */
  staticChangeCount: number;
  /** For matrices and boxes, which are computed together. */
  transformMs: number;
  /** For the spatial index. */
  indexMs: number;
}

/** The scene's half of a frame, in order: world matrices, world bounds, spatial index. */
export class Stages implements IndexedGraph {
  /** @keepName For the benchmark. */
  readonly graph: Graph;
  readonly index: SpatialIndex;
  private readonly stats: UpdateStats = {
    transformsUpdated: 0,
    boundsUpdated: 0,
    staticChangeCount: 0,
    transformMs: 0,
    indexMs: 0,
  };
  private transformsUpdated = 0;
  private transformMs = 0;
  private indexMs = 0;
  private flushedVersion = 0;

  constructor(machine: Machine) {
    this.graph = new Graph(machine);
    this.index = new SpatialIndex(this.graph);
  }

  update(): UpdateStats {
    const { index, stats } = this;
    if (!this.flush(true)) {
      const start = performance.now();
      index.idle();
      const indexMs = performance.now() - start;
      this.indexMs += indexMs;
      this.graph.plugs.meter?.flushed(0, indexMs, 0, 0);
    }
    stats.transformsUpdated = this.transformsUpdated;
    stats.boundsUpdated = index.boundsUpdated;
    stats.staticChangeCount = index.staticChangeCount;
    stats.transformMs = this.transformMs;
    stats.indexMs = this.indexMs;
    this.transformsUpdated = this.transformMs = this.indexMs = index.boundsUpdated = index.staticChangeCount = 0;
    return stats;
  }

  /** Returns whether there was anything to do. */
  flush(endsFrame: boolean): boolean {
    const { graph, index } = this;
    graph.assertLive();
    if (graph.version === this.flushedVersion && graph.worlds.writes === 0) return false;
    const start = performance.now();
    const transforms = this.transformsUpdated;
    const bounds = index.boundsUpdated;
    this.findChanges();
    this.computeTransforms();
    this.fitDeformed();
    const transformed = performance.now();
    index.settle(endsFrame);
    this.flushedVersion = ++graph.version;
    const transformMs = transformed - start;
    const indexMs = performance.now() - transformed;
    this.transformMs += transformMs;
    this.indexMs += indexMs;
    graph.plugs.meter?.flushed(transformMs, indexMs, this.transformsUpdated - transforms, index.boundsUpdated - bounds);
    return true;
  }

  private findChanges(): void {
    const { order, worlds, changeSets, restyled, drawables, meshRenderers, chunks } = this.graph;
    this.graph.writer.forgetLast();
    if (order.restore()) changeSets?.publishSorted();
    this.graph.rows.tighten();
    worlds.reserve();
    worlds.spread();
    if (drawables.reshaped.size > 0) {
      meshRenderers.restyleReshaped();
      chunks?.restyleReshapedProxies();
      drawables.reshaped.clear();
    }
    changeSets?.publish(worlds.dirty);
    changeSets?.publish(restyled);
    this.graph.plugs.changes?.moved(worlds.dirty);
    this.graph.plugs.deformers?.findMoved();
    this.index.takeRestyled();
  }

  private computeTransforms(): void {
    const { rows, worlds } = this.graph;
    this.transformsUpdated += this.index.pool.split?.computeTransforms() ?? 0;
    for (let count = rows.takeBatch(worlds.dirty, 0); count > 0; count = rows.takeBatch(worlds.dirty, count)) {
      worlds.compute(rows.batch, count);
      this.index.followBatch(count);
      this.transformsUpdated += count;
    }
  }

  /** A skin's box follows joints, which may lie in later rows than its own. */
  private fitDeformed(): void {
    const { deformers } = this.graph.plugs;
    if (!deformers) return;
    for (let count = deformers.fitBatch(); count > 0; count = deformers.fitBatch()) this.index.followBatch(count);
  }
}
