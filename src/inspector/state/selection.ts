import { signal } from '@preact/signals';
import type { NodeHandle } from 'helio-scene';
import { NodeSet } from './node-set.ts';

/** The selected nodes, in the order in which they were selected. A component that reads it follows it. */
export class Selection {
  private readonly members = signal(new NodeSet());

  get nodes(): readonly NodeHandle[] {
    return this.members.value.nodes;
  }

  get size(): number {
    return this.nodes.length;
  }

  /** The node that was selected last, which the panels show. */
  get active(): NodeHandle | null {
    return this.nodes.at(-1) ?? null;
  }

  has(node: NodeHandle): boolean {
    return this.members.value.has(node);
  }

  set(nodes: ArrayLike<NodeHandle>): void {
    if (nodes.length > 0 || this.members.peek().nodes.length > 0) this.members.value = new NodeSet(nodes);
  }

  add(nodes: ArrayLike<NodeHandle>): void {
    const added = new NodeSet(nodes);
    const others = this.members.peek().nodes.filter((node) => !added.has(node));
    this.set(others.concat(added.nodes));
  }

  toggle(node: NodeHandle): void {
    if (this.members.peek().has(node)) this.keep((other) => other !== node);
    else this.add([node]);
  }

  clear(): void {
    this.set([]);
  }

  /** Drops the nodes that fail the test. */
  keep(test: (node: NodeHandle) => boolean): void {
    const { nodes } = this.members.peek();
    if (!nodes.every(test)) this.set(nodes.filter(test));
  }
}
