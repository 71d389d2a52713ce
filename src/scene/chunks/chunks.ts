import { type Chunk, type ChunkOptions, ChunkStore } from '../../graph/components/chunk-store.ts';
import type { ComponentStore } from '../../graph/components/component-store.ts';
import type { AnyStore } from '../../graph/components/store.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { ChunkFitter } from '../../spatial/chunk-fitter.ts';
import type { SpatialIndex } from '../../spatial/spatial-index.ts';
import type { ChunkFeed } from '../../view/chunk-feed.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';
import { ChunkWalk } from './chunk-walk.ts';
import { explainIndex, explainLod, explainVisibility } from './explain-chunks.ts';

/** Joins chunks to the graph, to its index and to its views. */
export const chunkStore = /* @__PURE__ */ perGraph((graph): ChunkStore => {
  const { regions } = graph.observer as SpatialIndex;
  const store = new ChunkStore(graph);
  const walk = new ChunkWalk(graph, store);
  graph.chunks = store;
  regions.fitter = new ChunkFitter(graph, store, regions);
  graph.plugs.chunkFeed = {
    gather: (list, eye, settings) => walk.gather(list, eye, settings),
    drawnProxy: (culler, root) => walk.drawnProxy(culler, root),
    explainIndex,
    explainVisibility,
    explainLod,
  } satisfies ChunkFeed;
  return store;
});

/** For the readers of files: what makes the store, by its kind's name. */
export const CHUNK_STORES = { 'helio.chunk': chunkStore } as object as Readonly<
  Record<string, (graph: Graph) => AnyStore>
>;

/** The scene's chunks: subtrees with an index and a box of their own, which a view takes, skips or replaces whole. */
export const chunksOf = (scene: Scene): ComponentStore<ChunkOptions, Chunk> => chunkStore(graphOf(scene));
