import type { Color } from '../base/vectors.ts';
import { Column } from '../memory/column.ts';
import type { Heap } from '../memory/heap.ts';
import type { Rows } from './rows.ts';

export const WHITE: Readonly<Color> = [1, 1, 1, 1];

/** A colour for each row, which multiplies its materials' base colour. It takes no memory until one is set. */
export class Colors {
  readonly values: Column<Float32Array>;
  inUse = false;
  private readonly rows: Rows;

  constructor(heap: Heap, rows: Rows) {
    this.rows = rows;
    this.values = new Column(heap, Float32Array, 4);
  }

  reserve(): void {
    if (this.inUse) return;
    this.rows.attach(this.values).array.fill(1);
    this.inUse = true;
  }

  set(row: number, color: Readonly<Color>): void {
    this.reserve();
    const { array } = this.values;
    for (let channel = 0; channel < 4; channel++) array[row * 4 + channel] = color[channel];
  }

  get(row: number): Color {
    return (this.inUse ? this.values.item(row) : [...WHITE]) as Color;
  }
}
