import type { NodeHandle } from '../../base/handles.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';

/** A store whose components change in every frame. They do so in place, and become a value again only when one is read. */
export abstract class LiveStore<Options extends object, Value extends Options> extends SparseStore<Options, Value> {
  override peek(node: NodeHandle): Value | null {
    const newer = this.takeNewer(node);
    if (newer) this.values.set(node, Object.freeze(newer));
    return super.peek(node);
  }

  /** Comes before each change in place. */
  willChange(node: NodeHandle): void {
    const { graph } = this;
    if (graph.journal.recording) this.record(node);
    graph.plugs.changes?.changed(graph.handles.rowOfLive(node));
  }

  /** The node's value if it has changed in place since the last call, and else null. It uses the same resources. */
  protected abstract takeNewer(node: NodeHandle): Value | null;

  private record(node: NodeHandle): void {
    const old = this.peek(node);
    this.graph.record(this.graph.handles.rowOfLive(node), () => this.adopt(node, old), this.usesOf(old));
  }
}
