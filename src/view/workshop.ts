import { RadixSort } from '../base/radix-sort.ts';
import type { Graph } from '../graph/graph.ts';
import { cutsOf } from '../spatial/cuts.ts';
import { FrustumWalk } from '../spatial/frustum-walk.ts';
import type { IndexedGraph } from '../spatial/indexed-graph.ts';
import type { SpatialIndex } from '../spatial/spatial-index.ts';
import { Bins } from './bins.ts';
import type { ChunkFeed } from './chunk-feed.ts';
import type { CutFeed } from './cut-feed.ts';
import type { DisplayFeed } from './display-feed.ts';
import { KeyTally } from './key-tally.ts';

/** What the views of one scene share. They cull one at a time, so one set of scratch serves all. */
export class Workshop {
  readonly scene: IndexedGraph;
  readonly graph: Graph;
  readonly index: SpatialIndex;
  readonly bins: Bins;
  readonly walk: FrustumWalk;
  readonly tally: KeyTally;
  readonly sorter = new RadixSort();

  constructor(scene: IndexedGraph) {
    const { graph, index } = scene;
    this.scene = scene;
    this.graph = graph;
    this.index = index;
    this.bins = new Bins(graph);
    this.walk = new FrustumWalk(index);
    this.tally = new KeyTally(graph);
  }

  get cuts(): CutFeed | null {
    return cutsOf(this.graph) as CutFeed | null;
  }

  get chunks(): ChunkFeed | null {
    return this.graph.plugs.chunkFeed as ChunkFeed | null;
  }

  get display(): DisplayFeed | null {
    return this.graph.plugs.display as DisplayFeed | null;
  }
}
