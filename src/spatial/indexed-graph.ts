import type { Graph } from '../graph/graph.ts';
import type { SpatialIndex } from './spatial-index.ts';

/** A graph with its index: what queries and views read. */
export interface IndexedGraph {
  readonly graph: Graph;
  readonly index: SpatialIndex;
  /** Brings matrices, boxes and the index up to date, if anything has changed. A cull `endsFrame`; a query does not. */
  flush(endsFrame: boolean): void;
}
