import type { Machine } from '../kernels/machine.ts';
import type { BitColumn } from '../memory/bit-column.ts';
import type { Graph } from './graph.ts';
import type { Rows } from './rows.ts';

/** Made for the first consumer. */
export function changeSetsOf(graph: Graph): ChangeSets {
  graph.changeSets ??= new ChangeSets(graph.machine, graph.rows);
  return graph.changeSets;
}

/** Gives each consumer its own set of the rows that changed, which it empties at its own pace. */
export class ChangeSets {
  /** Each set, and the rows that it cares about; null for all. */
  private readonly sets = new Map<BitColumn, BitColumn | null>();
  private readonly machine: Machine;
  private readonly rows: Rows;

  constructor(machine: Machine, rows: Rows) {
    this.machine = machine;
    this.rows = rows;
  }

  /** A set with no filter starts with every row in it. */
  open(filter: BitColumn | null): BitColumn {
    const set = this.rows.attachBits();
    if (!filter) set.fillFromOne(this.rows.limit);
    this.sets.set(set, filter);
    return set;
  }

  close(set: BitColumn): void {
    if (this.sets.delete(set)) this.rows.detach(set);
  }

  publish(changed: BitColumn): void {
    if (!changed.touched || this.sets.size === 0) return;
    for (const set of this.sets.keys()) {
      const filter = this.sets.get(set);
      this.machine.kernels.mergeBits(set.address, changed.address, (filter ?? changed).address, this.rows.words);
      set.touched = true;
    }
  }

  /** For a change that only consumers of every row care about. */
  publishRow(row: number): void {
    for (const [set, filter] of this.sets) if (!filter) set.add(row);
  }

  /** For a consumer that keeps data by row, every row has changed when the rows are sorted. */
  publishSorted(): void {
    for (const [set, filter] of this.sets) if (!filter) set.fillFromOne(this.rows.limit);
  }
}
