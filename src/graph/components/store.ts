import { merged } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { HAS_COMPONENT } from '../../kernels/layout.ts';
import type { Graph } from '../graph.ts';
import { mapNodes, type References, type Referring } from '../references.ts';
import { Hold, type Resource } from '../resources/resource.ts';
import type { ComponentStore } from './component-store.ts';

/** The names of the built-in kinds start with this, and no user's may. */
export const BUILT_IN = 'helio.';

export interface ComponentKind<Options, Value> extends Referring<Value> {
  /** What files and overrides call it. */
  readonly name: string;
  /** Checks and copies. */
  make(options: Options): Value;
  /** Called after a node gained, changed or lost the component. */
  changed?(node: NodeHandle, value: Value | null, old: Value | null): void;
}

export type AnyStore = Store<object, object>;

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

/**
 * What all stores do, wherever they keep their values: check, record for undo, tell the change
 * logs, and count as users of resources. A value is frozen, plain data, and valid as options.
 */
export abstract class Store<Options extends object, Value extends Options> implements ComponentStore<Options, Value> {
  readonly kind: ComponentKind<Options, Value>;
  /** Rises whenever a node gains or loses the component. */
  revision = 0;
  protected readonly graph: Graph;
  private readonly holds = new Map<NodeHandle, Hold>();

  constructor(graph: Graph, kind: ComponentKind<Options, Value>) {
    this.graph = graph;
    this.kind = kind;
    graph.stores.set(kind.name, this as AnyStore);
  }

  abstract get count(): number;
  abstract has(node: NodeHandle): boolean;
  abstract nodes(): Int32Array;
  /** `get` for a node that is known to be live. */
  abstract peek(node: NodeHandle): Value | null;
  protected abstract put(node: NodeHandle, value: Value | null): void;

  get(node: NodeHandle): Value | null {
    this.graph.handles.row(node);
    return this.peek(node);
  }

  set(node: NodeHandle, options: Options): void {
    const { handles } = this.graph;
    handles.row(node);
    const value = this.kind.make(options);
    // A node that was destroyed may still be referred to: an undo can bring it back.
    const checkNode = (target: NodeHandle): NodeHandle => {
      if (handles.wasIssued(target)) return target;
      throw invalid('a reference to a node', 'a node of this scene, or null', target);
    };
    this.kind.mapReferences?.(value, mapNodes(checkNode));
    this.adopt(node, value);
  }

  update(node: NodeHandle, changes: Partial<Options>): void {
    const name = this.kind.name.replace(BUILT_IN, '');
    this.set(node, updatedOptions<Options>(this.graph, name, node, this.get(node), changes));
  }

  destroy(node: NodeHandle): void {
    this.graph.handles.row(node);
    if (this.has(node)) this.adopt(node, null);
  }

  /** Stores a value that is already checked, or with null, takes the component away. Throws if a resource is gone. */
  adopt(node: NodeHandle, value: Value | null): void {
    const { graph } = this;
    const row = graph.handles.rowOfLive(node);
    const uses = this.usesOf(value);
    const old = this.peek(node);
    if (graph.journal.recording) graph.record(row, () => this.adopt(node, old), this.usesOf(old));
    graph.plugs.changes?.changed(row);
    graph.poses.flags.array[row * 2] |= HAS_COMPONENT;
    if ((old === null) !== (value === null)) this.revision++;
    this.put(node, value && Object.freeze(value));
    const oldHold = this.holds.get(node);
    if (uses.length > 0) this.holds.set(node, new Hold(uses, false));
    else if (oldHold) this.holds.delete(node);
    this.kind.changed?.(node, value, old);
    oldHold?.release();
  }

  usesOf(value: Value | null): Resource[] {
    return this.graph.library.usesOf(this.kind, value);
  }

  clear(): void {
    this.holds.clear();
  }
}

/** A value of the store with other handles in it. */
export function remap<Options extends object, Value extends Options>(
  { kind }: Store<Options, Value>,
  value: Value,
  to: References,
): Value {
  return kind.mapReferences ? kind.make(kind.mapReferences(value, to) as Options) : value;
}
