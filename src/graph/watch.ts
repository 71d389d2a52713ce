import type { NodeHandle } from '../base/handles.ts';
import type { BitColumn } from '../memory/bit-column.ts';
import { changeSetsOf } from './change-sets.ts';
import type { Graph } from './graph.ts';

/** Finds which of a few chosen nodes changed, at a cost that follows those alone. It takes no memory until one is chosen. */
export class Watch {
  private bits: { chosen: BitColumn; changed: BitColumn } | null = null;
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
  }

  add(row: number): void {
    if (!this.bits) {
      const chosen = this.graph.rows.attachBits();
      this.bits = { chosen, changed: changeSetsOf(this.graph).open(chosen) };
    }
    this.bits.chosen.add(row);
  }

  /** Adds the nodes that changed to `into`, and stops watching those that are no longer in `wanted`. */
  collect(wanted: { has(node: NodeHandle): boolean }, into: { add(node: NodeHandle): void }): void {
    if (!this.bits) return;
    const { rows, handles } = this.graph;
    const { chosen, changed } = this.bits;
    for (let count = rows.takeBatch(changed, 0); count > 0; count = rows.takeBatch(changed, count)) {
      for (let i = 0; i < count; i++) {
        const row = rows.batch.array[i];
        const node = handles.handleOfRow.array[row];
        if (wanted.has(node)) into.add(node);
        else chosen.delete(row);
      }
    }
  }
}
