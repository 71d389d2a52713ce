import type { ComponentStore } from '../../graph/components/component-store.ts';
import type { Graph } from '../../graph/graph.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';
import type { AnimationStore } from './animation-store.ts';
import { animationStore } from './animator.ts';
import type { Constraint, ConstraintOptions } from './constraint.ts';
import { constraintStore } from './constraints.ts';
import { morphStore, skinStore } from './deform-stores.ts';
import type { Morph, MorphOptions, Skin, SkinOptions } from './deform-values.ts';
import type { ANIMATION_KINDS, AnimationStores } from './lazy-stores.ts';
import { type ShotListStore, shotListStore } from './shot-lists.ts';

/** The scene's animations, with the controls that play them. The root of an asset's copy has one if the asset has clips. */
export const animationsOf = (scene: Scene): AnimationStore => animationStore(graphOf(scene));

/** The scene's skins. */
export const skinsOf = (scene: Scene): ComponentStore<SkinOptions, Skin> => skinStore(graphOf(scene));

/** The morph weights of the scene's nodes. */
export const morphsOf = (scene: Scene): ComponentStore<MorphOptions, Morph> => morphStore(graphOf(scene));

/** The scene's constraints. `set` and `scene.setParent` refuse, with `CYCLE`, what would make a node depend on itself. */
export const constraintsOf = (scene: Scene): ComponentStore<ConstraintOptions, Constraint> =>
  constraintStore(graphOf(scene));

/** The scene's lists of shots. */
export const shotListsOf = (scene: Scene): ShotListStore => shotListStore(graphOf(scene));

/** For the reader of saved scenes: what makes each of these stores, by its kind's name. */
export const ANIMATION_STORES = {
  'helio.animation': animationStore,
  'helio.skin': skinStore,
  'helio.morph': morphStore,
  'helio.constraint': constraintStore,
  'helio.shotList': shotListStore,
} satisfies Record<(typeof ANIMATION_KINDS)[number], (graph: Graph) => object> as object as AnimationStores;
