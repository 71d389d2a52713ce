import type { NodeHandle } from 'helio-scene';

/** 2^32 over the golden ratio, for Fibonacci hashing. */
const SPREAD = 0x9e3779b9;

/** Nodes, each once, in the order in which they came. A `Set` of a million takes several times as long to fill. */
export class NodeSet {
  readonly nodes: NodeHandle[] = [];
  /** Open addressing, at most half full. No handle is 0. */
  private slots = new Int32Array(16);

  constructor(nodes: ArrayLike<NodeHandle> = []) {
    this.reserve(nodes.length);
    for (let i = 0; i < nodes.length; i++) this.add(nodes[i]);
  }

  has(node: NodeHandle): boolean {
    return this.slots[this.slotOf(node)] !== 0;
  }

  add(node: NodeHandle): void {
    const slot = this.slotOf(node);
    if (this.slots[slot] === node) return;
    this.slots[slot] = node;
    this.reserve(this.nodes.push(node));
  }

  private reserve(count: number): void {
    if (count * 2 <= this.slots.length) return;
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(count * 2)));
    for (const node of this.nodes) this.slots[this.slotOf(node)] = node;
  }

  /** Where the node is, or would be put. */
  private slotOf(node: NodeHandle): number {
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = Math.imul(node, SPREAD) >>> Math.clz32(mask);
    while (slots[slot] !== 0 && slots[slot] !== node) slot = (slot + 1) & mask;
    return slot;
  }
}
