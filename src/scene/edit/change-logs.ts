import type { NodeHandle } from '../../base/handles.ts';
import { IntList } from '../../base/int-list.ts';
import type { Graph } from '../../graph/graph.ts';
import type { ChangeListener } from '../../graph/plugs.ts';
import type { BitColumn } from '../../memory/bit-column.ts';

/** What happened between two polls. In the first three lists, a parent comes before its children. */
export interface Changes {
  /** A new node is in no other list, unless an undo brought it back: then it is in `destroyed` too. */
  created: Int32Array;
  /** Nodes whose own transform or parent was set, and their descendants. */
  moved: Int32Array;
  /** Nodes whose name, parent, place among siblings, visibility, colour, tags or components were set. */
  changed: Int32Array;
  /** Stale handles. A node that came and went between the polls is not listed. */
  destroyed: Int32Array;
  /** The handles of resources that were created, changed or destroyed. */
  resources: Int32Array;
}

/** What one consumer has yet to be told. */
export interface ChangeLog {
  readonly created: BitColumn;
  readonly moved: BitColumn;
  readonly changed: BitColumn;
  readonly destroyed: IntList;
  readonly resources: Set<number>;
}

/** The logs of a scene's change trackers. It is plugged in only while one is open. */
export class ChangeLogs implements ChangeListener {
  private logs: readonly ChangeLog[] = [];
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
  }

  open(): ChangeLog {
    const [created, moved, changed] = [0, 1, 2].map(() => this.graph.rows.attachBits());
    const log = { created, moved, changed, destroyed: new IntList(), resources: new Set<number>() };
    this.logs = [...this.logs, log];
    this.graph.plugs.changes = this;
    return log;
  }

  close(log: ChangeLog): void {
    this.logs = this.logs.filter((each) => each !== log);
    if (this.logs.length === 0) this.graph.plugs.changes = null;
    for (const bits of [log.created, log.moved, log.changed]) this.graph.rows.detach(bits);
  }

  created(row: number): void {
    for (let i = 0; i < this.logs.length; i++) this.logs[i].created.add(row);
  }

  changed(row: number): void {
    for (let i = 0; i < this.logs.length; i++) this.logs[i].changed.add(row);
  }

  moved(rows: BitColumn): void {
    if (!rows.touched) return;
    for (const { moved } of this.logs) {
      this.graph.machine.kernels.mergeBits(moved.address, rows.address, rows.address, this.graph.rows.words);
      moved.touched = true;
    }
  }

  destroyed(row: number, node: NodeHandle): void {
    for (let i = 0; i < this.logs.length; i++) {
      const { created, moved, changed, destroyed } = this.logs[i];
      if (!created.has(row)) destroyed.push(node);
      created.delete(row);
      moved.delete(row);
      changed.delete(row);
    }
  }

  resourceChanged(handle: number): void {
    for (const { resources } of this.logs) resources.add(handle);
  }

  /** Empties a log. The world matrices must be up to date. */
  drain(log: ChangeLog): Changes {
    const moved = this.takeNodes(log.moved, log.created);
    const changed = this.takeNodes(log.changed, log.created);
    const destroyed = log.destroyed.array.slice(0, log.destroyed.length);
    const resources = Int32Array.from(log.resources);
    log.destroyed.trim();
    log.resources.clear();
    return { created: this.takeNodes(log.created, null), moved, changed, destroyed, resources };
  }

  private takeNodes(bits: BitColumn, except: BitColumn | null): Int32Array {
    const { rows, handles } = this.graph;
    const nodes = new IntList();
    for (let count = rows.takeBatch(bits, 0); count > 0; count = rows.takeBatch(bits, count)) {
      const batch = rows.batch.array;
      for (let i = 0; i < count; i++) if (!except?.has(batch[i])) nodes.push(handles.handleOfRow.array[batch[i]]);
    }
    return nodes.array.subarray(0, nodes.length);
  }
}
