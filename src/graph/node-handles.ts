import { isList } from '../base/arguments.ts';
import { HelioError, invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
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
  /** The row of a live index. For a free one: its last generation, and in place of the index, the next free index. */
  readonly rowOfIndex: Column<Int32Array>;
  readonly handleOfRow: Column<Int32Array>;
  /** One more than the highest index handed out. */
  indexLimit = 1;
  private oldestFree = 0;
  private newestFree = 0;
  private freeCount = 0;

  constructor(heap: Heap, rows: Rows) {
    this.handleOfRow = rows.attach(new Column(heap, Int32Array));
    this.rowOfIndex = new Column(heap, Int32Array);
  }

  /** The node's row, or 0 if the value is no live node. */
  find(node: NodeHandle): number {
    if (typeof node !== 'number') return 0;
    const index = node & INDEX_MASK;
    if (index >= this.indexLimit) return 0;
    const row = this.rowOfIndex.array[index];
    const handles = this.handleOfRow.array;
    return row >>> 0 < handles.length && handles[row] === node ? row : 0;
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
    return this.rowOfIndex.array[node & INDEX_MASK];
  }

  /** Whether this scene has ever handed out the value. */
  wasIssued(node: NodeHandle): boolean {
    const index = Number.isInteger(node) && (node | 0) === node ? node & INDEX_MASK : 0;
    if (index === 0 || index >= this.indexLimit) return false;
    const slot = this.rowOfIndex.array[index];
    const held = this.handleOfRow.array[slot] ?? 0;
    return node >>> INDEX_BITS <= ((held & INDEX_MASK) === index ? held : slot) >>> INDEX_BITS;
  }

  /** Makes sure that `count` more handles can be issued. */
  reserve(count: number): void {
    const needed = this.indexLimit + count - this.freeCount;
    if (needed > INDEX_MASK) {
      throw new HelioError('LIMIT_EXCEEDED', 'this scene has used up its 4.29 billion node handles; make a new one');
    }
    this.rowOfIndex.reserve(needed);
  }

  issue(row: number): NodeHandle {
    const rowOfIndex = this.rowOfIndex.array;
    let node = this.oldestFree;
    if (node === 0) {
      node = this.indexLimit++;
    } else {
      const slot = rowOfIndex[node];
      this.oldestFree = slot & INDEX_MASK;
      this.freeCount--;
      node |= ((slot >>> INDEX_BITS) + 1) << INDEX_BITS;
    }
    rowOfIndex[node & INDEX_MASK] = row;
    this.handleOfRow.array[row] = node;
    return node;
  }

  revoke(row: number): void {
    const rowOfIndex = this.rowOfIndex.array;
    const node = this.handleOfRow.array[row];
    const index = node & INDEX_MASK;
    this.handleOfRow.array[row] = 0;
    rowOfIndex[index] = node & ~INDEX_MASK;
    if (node >>> INDEX_BITS === LAST_GENERATION) return;
    if (this.oldestFree === 0) this.oldestFree = index;
    else rowOfIndex[this.newestFree] |= index;
    this.newestFree = index;
    this.freeCount++;
  }

  /** Tells that the node now in `row` came from another. */
  moved(row: number): void {
    this.rowOfIndex.array[this.handleOfRow.array[row] & INDEX_MASK] = row;
  }

  private refuse(node: NodeHandle, name: string): HelioError {
    if (!Number.isInteger(node)) return invalid(name, 'a node', node);
    let cause = this.wasIssued(node) ? 'was destroyed' : 'is no node of this scene';
    if (this.handleOfRow.bytes === 0) cause = 'cannot be used: the scene was disposed of';
    return new HelioError('STALE_HANDLE', `${name} ${node} ${cause}`);
  }
}
