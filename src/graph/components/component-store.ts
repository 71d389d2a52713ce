import { merged } from '../../base/arguments.ts';
import { HelioError } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { HAS_COMPONENT } from '../../kernels/layout.ts';
import type { Graph } from '../graph.ts';

/** The components of one kind in a scene, at most one a node. A component goes when its node does. */
export interface ComponentStore<Options, Value> {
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

export interface ComponentKind<Options, Value> {
  readonly name: string;
  /** Checks and copies. */
  make(options: Options): Value;
  /** Called after a node gained, changed or lost the component; `value` is then null. */
  changed?(node: NodeHandle, value: Value | null): void;
}

/** The options that `update` passes on to `set`. */
export function updatedOptions<Options extends object>(
  graph: Graph,
  kind: string,
  node: NodeHandle,
  value: Options | null,
  changes: Partial<Options>,
): Options {
  if (value !== null) return merged(value, changes);
  throw new HelioError('INVALID_ARGUMENT', `${graph.label(graph.handles.row(node))} has no ${kind} to update`);
}

/** A store for components that few nodes have. */
export class SparseStore<Options extends object, Value extends Options> implements ComponentStore<Options, Value> {
  readonly values = new Map<NodeHandle, Value>();
  private readonly graph: Graph;
  private readonly kind: ComponentKind<Options, Value>;

  constructor(graph: Graph, kind: ComponentKind<Options, Value>) {
    this.graph = graph;
    this.kind = kind;
  }

  get count(): number {
    return this.values.size;
  }

  has(node: NodeHandle): boolean {
    return this.values.has(node);
  }

  get(node: NodeHandle): Value | null {
    this.graph.handles.row(node);
    return this.values.get(node) ?? null;
  }

  set(node: NodeHandle, options: Options): void {
    this.graph.handles.row(node);
    this.adopt(node, this.kind.make(options));
  }

  /** Stores a value that is already checked. */
  adopt(node: NodeHandle, value: Value): void {
    const { graph } = this;
    graph.poses.flags.array[graph.handles.rowOfLive(node) * 2] |= HAS_COMPONENT;
    this.values.set(node, Object.freeze(value));
    graph.version++;
    this.kind.changed?.(node, value);
  }

  update(node: NodeHandle, changes: Partial<Options>): void {
    this.set(node, updatedOptions<Options>(this.graph, this.kind.name, node, this.get(node), changes));
  }

  destroy(node: NodeHandle): void {
    this.graph.handles.row(node);
    if (!this.values.delete(node)) return;
    this.graph.version++;
    this.kind.changed?.(node, null);
  }

  nodes(): Int32Array {
    return Int32Array.from(this.values.keys());
  }
}
