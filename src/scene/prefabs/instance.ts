import { checkArray, checkInteger, checkObject, checkString } from '../../base/arguments.ts';
import type { NodeHandle, PrefabHandle } from '../../base/handles.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { nodeOrNull } from '../../graph/references.ts';

/** Something in which an instance differs from its prefab, and which a change of the prefab leaves alone. */
export interface Override {
  /** The instance's node that differs. */
  node: NodeHandle;
  /** The kind of component, such as `'helio.light'`; null for the node itself. */
  component: string | null;
  /**
   * Null if the whole component was added or taken away. A node's own fields are `name`, `position`,
   * `quaternion`, `scale`, `shear`, `visible`, `enabled`, `color`, `highlight`, `parent`, `order` (of its
   * children) and `children` (one is gone).
   */
  field: string | null;
}

/** An override, by the index of its node in the prefab. */
export type Pin = readonly [index: number, component: string | null, field: string | null];

/** On the root of an instance. The instances that its prefab nests have none: the prefab holds those. */
export interface Instance {
  readonly prefab: PrefabHandle;
  /** The instance's node for each of the prefab's. One that is gone, or has left the subtree, stays out. */
  readonly nodes: readonly (NodeHandle | null)[];
  /**
   * An override is whatever differs from the prefab, so setters need not watch for them. These were
   * found at earlier changes, and hold even if the prefab has come to agree with them.
   */
  readonly pins: readonly Pin[];
}

export type InstanceStore = SparseStore<Instance, Instance>;

export const instanceStore = /* @__PURE__ */ perGraph(
  (graph): InstanceStore =>
    new SparseStore<Instance, Instance>(graph, {
      name: 'helio.instance',
      make: makeInstance,
      mapReferences: ({ prefab, nodes, pins }, to) => ({
        prefab: to.resource(prefab, 'prefab'),
        nodes: nodes.map((node) => nodeOrNull(to, node)),
        pins,
      }),
    }),
);

function makeInstance(options: Instance): Instance {
  const { prefab, nodes, pins } = checkObject('instance', options);
  const text = (name: string, value: string | null) => (value === null ? null : checkString(name, value));
  return {
    prefab,
    nodes: checkArray('nodes', nodes).map((node) => (node === null ? null : checkInteger('a node', node))),
    pins: checkArray('pins', pins).map((pin): Pin => {
      checkArray('a pin', pin);
      return [
        checkInteger("a pin's index", pin[0], 0),
        text("a pin's component", pin[1]),
        text("a pin's field", pin[2]),
      ];
    }),
  };
}
