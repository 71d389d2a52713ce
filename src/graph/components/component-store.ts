import type { NodeHandle } from '../../base/handles.ts';

/** The components of one kind in a scene, at most one a node. A component goes when its node does. */
export interface ComponentStore<Options, Value> {
  /** How many nodes have the component. */
  readonly count: number;
  /** Never throws. */
  has(node: NodeHandle): boolean;
  /** The component with every default filled in, or null if the node has none. */
  get(node: NodeHandle): Value | null;
  /** Gives the node the component, in place of any that it had. */
  set(node: NodeHandle, options: Options): void;
  /** Changes the fields that are given, and keeps the others. The node must have the component. */
  update(node: NodeHandle, changes: Partial<Options>): void;
  /** Takes the component from the node, if it has one. */
  destroy(node: NodeHandle): void;
  /** The nodes that have the component. */
  nodes(): Int32Array;
}
