import type { Color } from '../base/vectors.ts';
import { Column } from '../memory/column.ts';
import type { Graph } from './graph.ts';

/** A colour for each row. It takes no memory until one is set. */
export class Colors {
  readonly values: Column<Float32Array>;
  inUse = false;
  /** Rises with each `set`, which leaves the graph's own version, and so every cull, standing. */
  revision = 0;
  /** What every channel of a new node is. */
  readonly blank: number;
  private readonly graph: Graph;

  constructor(graph: Graph, blank: number) {
    this.graph = graph;
    this.blank = blank;
    this.values = new Column(graph.machine.heap, Float32Array, 4);
  }

  reserve(): void {
    if (this.inUse) return;
    this.graph.rows.attach(this.values).array.fill(this.blank);
    this.inUse = true;
  }

  get(row: number): Color {
    const { blank } = this;
    return this.inUse ? (this.values.item(row) as Color) : [blank, blank, blank, blank];
  }

  set(row: number, color: ArrayLike<number>): void {
    this.reserve();
    const { graph } = this;
    if (graph.journal.recording) {
      const old = this.get(row);
      graph.record(row, (rowNow) => this.set(rowNow, old));
    }
    this.write(row, color, 0);
    this.revision++;
    graph.plugs.changes?.changed(row);
    graph.changeSets?.publishRow(row);
  }

  /** For a new row, once there is room. */
  write(row: number, from: ArrayLike<number>, at: number): void {
    const { array } = this.values;
    for (let channel = 0; channel < 4; channel++) array[row * 4 + channel] = from[at + channel];
  }

  clear(row: number): void {
    const { array } = this.values;
    array[row * 4] = array[row * 4 + 1] = array[row * 4 + 2] = array[row * 4 + 3] = this.blank;
  }
}
