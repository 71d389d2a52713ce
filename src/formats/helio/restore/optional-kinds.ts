// The built-in kinds that a scene has only once they are used. A file may hold them, whatever the program has imported.

import type { AnyStore } from '../../../graph/components/store.ts';
import type { Graph } from '../../../graph/graph.ts';
import type { Resources } from '../../../graph/resources/resources.ts';
import { ANIMATION_KINDS, importAnimationStores } from '../../../scene/animation/lazy-stores.ts';
import { assetRootStore, importTable } from '../../../scene/assets/import.ts';
import { DATA_LAYER, INSTANCE_SET } from '../../../scene/bulk/bulks.ts';
import { CHUNK_STORES } from '../../../scene/chunks/chunks.ts';
import { tagIndex } from '../../../scene/components/tags.ts';
import { instanceSetStore } from '../../../scene/game/instance-set.ts';
import { physicsProxyStore } from '../../../scene/game/physics.ts';
import { scriptStore } from '../../../scene/game/scripts.ts';
import { triggerStore } from '../../../scene/game/triggers.ts';
import { dataLayerStore } from '../../../scene/layers/layer-store.ts';
import { instanceStore } from '../../../scene/prefabs/instance.ts';
import { prefabTable } from '../../../scene/prefabs/prefab-table.ts';
import { SECTION, sectionStore } from '../../../scene/sections/section-store.ts';
import type { NodeTable, SceneDocument } from '../document.ts';

type Makers = Readonly<Record<string, (graph: Graph) => object>>;

const STORES: Makers = {
  ...CHUNK_STORES,
  [DATA_LAYER]: dataLayerStore,
  [INSTANCE_SET]: instanceSetStore,
  [SECTION]: sectionStore,
  'helio.asset': assetRootStore,
  'helio.instance': instanceStore,
  'helio.physicsProxy': physicsProxyStore,
  'helio.scripts': scriptStore,
  'helio.tags': (graph) => tagIndex(graph).store,
  'helio.trigger': triggerStore,
};

const TABLES: Makers = { import: importTable, prefab: prefabTable };

const make = (makers: Makers, graph: Graph, name: string): object | null =>
  Object.hasOwn(makers, name) ? makers[name](graph) : null;

/** Fetches the code of the kinds that the document needs, so that they can be added. The document is not checked yet. */
export async function importOptionalKinds(document: SceneDocument): Promise<void> {
  const listOf = <T>(items: readonly T[] | undefined): readonly T[] => (Array.isArray(items) ? items : []);
  const moves = (table?: NodeTable): boolean =>
    listOf(table?.components).some((list) => ANIMATION_KINDS.some((kind) => kind === list?.kind));
  if (moves(document?.nodes) || listOf(document?.resources).some((entry) => moves(entry?.nodes))) {
    Object.assign(STORES, await importAnimationStores());
  }
}

/** Null if this version has no such kind of component. */
export const addOptionalStore = (graph: Graph, name: string) => make(STORES, graph, name) as AnyStore | null;

/** Null if this version has no such kind of resource. */
export const addOptionalTable = (graph: Graph, name: string) =>
  make(TABLES, graph, name) as Resources<object, object> | null;
