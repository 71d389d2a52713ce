// The built-in kinds that a scene has only once they are used. A file may hold them, whatever the program has imported.

import type { AnyStore } from '../../../graph/components/store.ts';
import type { Graph } from '../../../graph/graph.ts';
import type { Resources } from '../../../graph/resources/resources.ts';
import { ANIMATION_STORES } from '../../../scene/animation/stores.ts';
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

type Makers = Readonly<Record<string, (graph: Graph) => object>>;

const STORES: Makers = {
  ...ANIMATION_STORES,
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

/** Null if this version has no such kind of component. */
export const addOptionalStore = (graph: Graph, name: string) => make(STORES, graph, name) as AnyStore | null;

/** Null if this version has no such kind of resource. */
export const addOptionalTable = (graph: Graph, name: string) =>
  make(TABLES, graph, name) as Resources<object, object> | null;
