import type { AnyStore } from '../../graph/components/store.ts';
import type { Graph } from '../../graph/graph.ts';
import type { Resources } from '../../graph/resources/resources.ts';
import { instanceStore } from '../prefabs/instance.ts';
import { prefabTable } from '../prefabs/prefab-table.ts';
import { assetRootStore, importTable } from './import.ts';

/** For the reader of saved scenes: what makes the stores that tie copies to their sources, by their kinds' names. */
export const COPY_STORES = { 'helio.asset': assetRootStore, 'helio.instance': instanceStore } as object as Readonly<
  Record<string, (graph: Graph) => AnyStore>
>;

/** Likewise the tables of those sources. */
export const COPY_TABLES = /* @__PURE__ */ new Map<string, (graph: Graph) => object>([
  ['import', importTable],
  ['prefab', prefabTable],
]) as ReadonlyMap<string, (graph: Graph) => Resources<object, object>>;
