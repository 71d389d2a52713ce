import type { NodeHandle } from '../../base/handles.ts';
import { Store } from './store.ts';

/** A store for components that few nodes have. */
export class SparseStore<Options extends object, Value extends Options> extends Store<Options, Value> {
  readonly values = new Map<NodeHandle, Value>();

  get count(): number {
    return this.values.size;
  }

  has(node: NodeHandle): boolean {
    return this.values.has(node);
  }

  nodes(): Int32Array {
    return Int32Array.from(this.values.keys());
  }

  peek(node: NodeHandle): Value | null {
    return this.values.get(node) ?? null;
  }

  override clear(): void {
    super.clear();
    this.values.clear();
  }

  protected put(node: NodeHandle, value: Value | null): void {
    if (value === null) this.values.delete(node);
    else this.values.set(node, value);
  }
}
