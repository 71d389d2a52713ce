import { isList } from '../base/arguments.ts';
import { HelioError, invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { IntQueue } from '../base/int-queue.ts';
import { INDEX_BITS, INDEX_MASK } from '../kernels/layout.ts';
import { Column } from '../memory/column.ts';
import type { Heap } from '../memory/heap.ts';
import type { Rows } from './rows.ts';

const LAST_GENERATION = 2 ** (32 - INDEX_BITS) - 1;

/**
 * Maps handles to rows and back. An index is reused oldest first, with the next generation, and
 * retired after its last. Indices 0 and `INDEX_MASK` are never used, so no handle is 0 or −1.
 */
export class NodeHandles {
  /** For each index, a handle's generation and in place of its index, its row: 0 if the node is gone. */
  readonly rowOfIndex: Column<Int32Array>;
  readonly handleOfRow: Column<Int32Array>;
  /** One more than the highest index handed out. */
  indexLimit = 1;
  private readonly free = new IntQueue();
  /** Handles that an undo may bring back, and how many steps hold each. */
  readonly parked = new Map<NodeHandle, number>();

  constructor(heap: Heap, rows: Rows) {
    this.handleOfRow = rows.attach(new Column(heap, Int32Array));
    this.rowOfIndex = new Column(heap, Int32Array);
  }

  /** The node's row, or 0 if the value is no live node. */
  find(node: NodeHandle): number {
    const { array } = this.rowOfIndex;
    if (typeof node !== 'number' || (node | 0) !== node || (node & INDEX_MASK) >= array.length) return 0;
    const slot = array[node & INDEX_MASK];
    return (slot ^ node) >>> INDEX_BITS === 0 ? slot & INDEX_MASK : 0;
  }

  /** The node's row. */
  row(node: NodeHandle, name = 'node'): number {
    const row = this.find(node);
    if (row === 0) throw this.refuse(node, name);
    return row;
  }

  /** Throws unless every one is a live node. */
  checkAll(nodes: ArrayLike<NodeHandle>): void {
    if (!isList(nodes)) throw invalid('nodes', 'a list of nodes', nodes);
    for (let i = 0; i < nodes.length; i++) if (this.find(nodes[i]) === 0) throw this.refuse(nodes[i], `nodes[${i}]:`);
  }

  /** The row of a node that is known to be live. */
  rowOfLive(node: NodeHandle): number {
    return this.rowOfIndex.array[node & INDEX_MASK] & INDEX_MASK;
  }

  /** Whether this scene has ever handed out the value. */
  wasIssued(node: NodeHandle): boolean {
    const index = Number.isInteger(node) && (node | 0) === node ? node & INDEX_MASK : 0;
    if (index === 0 || index >= this.indexLimit) return false;
    return node >>> INDEX_BITS <= this.rowOfIndex.array[index] >>> INDEX_BITS;
  }

  /** Makes sure that `count` more handles can be issued. */
  reserve(count: number): void {
    const needed = this.indexLimit + count - this.free.length;
    if (needed > INDEX_MASK) {
      throw new HelioError('LIMIT_EXCEEDED', 'this scene has used up its 4.29 billion node handles; make a new one');
    }
    this.rowOfIndex.reserve(needed);
  }

  issue(row: number): NodeHandle {
    const reuses = this.free.length > 0;
    const index = reuses ? this.free.shift() : this.indexLimit++;
    const node = reuses ? (((this.rowOfIndex.array[index] >>> INDEX_BITS) + 1) << INDEX_BITS) | index : index;
    this.bind(node, row);
    return node;
  }

  /** Gives a row to a new handle, to one that changes rows, or to a parked one. */
  bind(node: NodeHandle, row: number): void {
    this.rowOfIndex.array[node & INDEX_MASK] = (node & ~INDEX_MASK) | row;
    this.handleOfRow.array[row] = node;
  }

  /** Makes the row's handle stale. */
  revoke(row: number): void {
    const node = this.handleOfRow.array[row];
    this.handleOfRow.array[row] = 0;
    this.rowOfIndex.array[node & INDEX_MASK] = node & ~INDEX_MASK;
    if (this.parked.size === 0 || !this.parked.has(node)) this.recycle(node);
  }

  /** Tells that the node now in `row` came from another. */
  moved(row: number): void {
    this.bind(this.handleOfRow.array[row], row);
  }

  recycle(node: NodeHandle): void {
    if (node >>> INDEX_BITS !== LAST_GENERATION) this.free.push(node & INDEX_MASK);
  }

  private refuse(node: NodeHandle, name: string): HelioError {
    if (!Number.isInteger(node)) return invalid(name, 'a node', node);
    let cause = this.wasIssued(node) ? 'was destroyed' : 'is no node of this scene';
    if (this.handleOfRow.bytes === 0) cause = 'cannot be used: the scene was disposed of';
    return new HelioError('STALE_HANDLE', `${name} ${node} ${cause}`);
  }
}

/** Keeps the indices of these nodes from being reused, until as many calls of `unpark`. */
export function park(handles: NodeHandles, nodes: Int32Array): void {
  for (const node of nodes) handles.parked.set(node, (handles.parked.get(node) ?? 0) + 1);
}

export function unpark(handles: NodeHandles, nodes: Int32Array): void {
  for (const node of nodes) {
    const holders = (handles.parked.get(node) ?? 1) - 1;
    if (holders > 0) handles.parked.set(node, holders);
    else if (handles.parked.delete(node) && handles.find(node) === 0) handles.recycle(node);
  }
}
