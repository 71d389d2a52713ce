import type { AnyStore } from '../../graph/components/store.ts';
import type { Graph } from '../../graph/graph.ts';
import { physicsProxyStore } from './physics.ts';
import { scriptStore } from './scripts.ts';
import { triggerStore } from './triggers.ts';

/** For the reader of saved scenes: what makes each of these stores, by its kind's name. */
export const GAME_STORES = {
  'helio.scripts': scriptStore,
  'helio.physicsProxy': physicsProxyStore,
  'helio.trigger': triggerStore,
} as object as Readonly<Record<string, (graph: Graph) => AnyStore>>;
