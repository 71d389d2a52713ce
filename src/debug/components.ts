import type { ComponentStore } from '../graph/components/component-store.ts';
import { DenseStore } from '../scene/components/dense-store.ts';
import type { Fields } from '../scene/components/fields.ts';
import { liveStagesOf } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';

/** One kind of component, for a tool that does not know it beforehand. */
export interface ComponentKind {
  /** As files and overrides call it, such as `'helio.light'`. */
  name: string;
  /** The components of the kind. Edits through it are like any other. */
  store: ComponentStore<Record<string, unknown>, Record<string, unknown>>;
  /** What `defineComponent`, or a file, declared. Null for a built-in kind. */
  fields: Fields | null;
}

/** Every kind that the scene has a store for, those of loaded files too. */
export function getComponentKinds(scene: Scene): ComponentKind[] {
  const { stores, meshRenderers } = liveStagesOf(scene).graph;
  return [['helio.meshRenderer', meshRenderers] as const, ...stores].map(([name, store]) => ({
    name,
    store: store as object as ComponentKind['store'],
    fields:
      store instanceof DenseStore
        ? Object.fromEntries([...store.columns].map(([field, { type }]) => [field, type]))
        : null,
  }));
}
