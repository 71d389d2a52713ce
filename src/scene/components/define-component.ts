import { checkName } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { BUILT_IN } from '../../graph/components/store.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';
import { type CustomStore, declareStore } from './dense-store.ts';
import type { ComponentOptions, Fields } from './fields.ts';

/**
 * The store for a kind of component of your own, which is copied, undone and saved like the others.
 * If a loaded file had the kind, this gives its store, with the fields that are new added.
 */
export function defineComponent<const F extends Fields>(
  scene: Scene,
  name: string,
  fields: F,
  defaults: ComponentOptions<F> = {},
): CustomStore<F> {
  const graph = graphOf(scene);
  if (checkName('name', name).startsWith(BUILT_IN))
    throw invalid('name', `one that does not start with "${BUILT_IN}"`, name);
  return declareStore(graph, name, fields, defaults, true) as object as CustomStore<F>;
}
