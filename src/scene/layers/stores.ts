import type { AnyStore } from '../../graph/components/store.ts';
import type { Graph } from '../../graph/graph.ts';
import { DATA_LAYER, INSTANCE_SET } from '../bulk/bulks.ts';
import { instanceSetStore } from '../game/instance-set.ts';
import { dataLayerStore } from './layer-store.ts';

/** For readers of files: what makes each store of rows, by its kind's name. */
export const ROW_STORES = { [INSTANCE_SET]: instanceSetStore, [DATA_LAYER]: dataLayerStore } as object as Readonly<
  Record<string, (graph: Graph) => AnyStore>
>;
