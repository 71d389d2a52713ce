import { computed, signal } from '@preact/signals';
import type { NodeHandle } from 'helio-scene';

/** The selected nodes, in the order in which they were selected. A component that reads it follows it. */
export class Selection {
  private readonly members = signal<ReadonlySet<NodeHandle>>(new Set());
  private readonly list = computed(() => [...this.members.value]);

  get nodes(): readonly NodeHandle[] {
    return this.list.value;
  }

  get size(): number {
    return this.members.value.size;
  }

  /** The node that was selected last, which the panels show. */
  get active(): NodeHandle | null {
    return this.list.value.at(-1) ?? null;
  }

  has(node: NodeHandle): boolean {
    return this.members.value.has(node);
  }

  set(nodes: Iterable<number>): void {
    const members = new Set(nodes as Iterable<NodeHandle>);
    if (members.size > 0 || this.members.peek().size > 0) this.members.value = members;
  }

  add(nodes: Iterable<number>): void {
    const members = new Set(this.members.peek());
    for (const node of nodes as Iterable<NodeHandle>) {
      members.delete(node);
      members.add(node);
    }
    this.members.value = members;
  }

  toggle(node: NodeHandle): void {
    const members = new Set(this.members.peek());
    if (!members.delete(node)) members.add(node);
    this.members.value = members;
  }

  clear(): void {
    this.set([]);
  }

  /** Drops the nodes that fail the test. */
  keep(test: (node: NodeHandle) => boolean): void {
    const nodes = this.list.peek();
    if (!nodes.every(test)) this.set(nodes.filter(test));
  }
}
