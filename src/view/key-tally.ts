import type { Graph } from '../graph/graph.ts';
import { Column, nextCapacity, resizeAll } from '../memory/column.ts';
import type { FoundList } from '../spatial/frustum-walk.ts';

/** How many entries of a list have each key. All that follows works on the distinct keys, not on the entries. */
export class KeyTally {
  /** How many distinct keys there are. */
  size = 0;
  /** In the order in which they were first met, and so roughly near to far. */
  readonly keys: Column<Int32Array>;
  /** By key; 0 for all but `keys`. A queue turns the counts into cursors. */
  readonly counts: Column<Int32Array>;
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
    this.keys = new Column(graph.machine.heap, Int32Array);
    this.counts = new Column(graph.machine.heap, Int32Array);
  }

  count(list: FoundList): void {
    const { machine, drawables } = this.graph;
    const { keys, counts } = this;
    for (let i = 0; i < this.size; i++) counts.array[keys.array[i]] = 0;
    const needed = drawables.byId.length * 2;
    if (needed > counts.capacity) resizeAll(machine.heap, [keys, counts], nextCapacity(counts.capacity, needed));
    this.size = machine.kernels.tallyKeys(list.keys.address, list.count, counts.address, keys.address);
  }
}
