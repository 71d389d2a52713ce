import type { RowField, RowTable } from '../../view/bulk-feed.ts';
import { spanOf } from './columns.ts';
import { type AnyRows, positionWidthOf } from './rows.ts';

/** The columns of a table as a renderer takes them: side by side, and in the order of their tiles. */
export class PackedRows implements RowTable {
  readonly count: number;
  readonly stride: number;
  readonly fields: Partial<Record<RowField, number>> = {};
  readonly order: Int32Array;
  readonly tileShift: number;
  /** The least and the greatest value. */
  readonly range: readonly number[];
  private readonly rows: AnyRows;
  /** Each column that is copied word for word, with its width. */
  private readonly columns: [words: Int32Array, width: number][] = [];

  constructor(rows: AnyRows, order: Int32Array, tileShift: number) {
    const { positions, quaternions, scales, colors, values, times, classes } = rows;
    this.rows = rows;
    this.count = rows.count;
    this.order = order;
    this.tileShift = tileShift;
    this.range = values ? spanOf(values) : [0, 1];
    let stride = 0;
    for (const [field, column, width] of [
      ['position', positions, positionWidthOf(rows)],
      ['quaternion', quaternions, 4],
      ['scale', scales, 3],
      ['color', colors, 1],
      ['value', values, 1],
    ] as const) {
      if (!column) continue;
      this.columns.push([new Int32Array(column.buffer), width]);
      this.fields[field] = stride;
      stride += width;
    }
    if (times || classes) this.fields.tag = stride++;
    this.stride = stride;
  }

  pack(first: number, count: number, out: Int32Array): void {
    const { order, stride } = this;
    const { times, classes } = this.rows;
    let offset = 0;
    for (const [words, width] of this.columns) {
      for (let i = 0; i < count; i++) {
        const from = order[first + i] * width;
        for (let word = 0; word < width; word++) out[i * stride + offset + word] = words[from + word];
      }
      offset += width;
    }
    for (let i = 0; offset < stride && i < count; i++) {
      const row = order[first + i];
      out[i * stride + offset] = (times ? times[row] << 8 : 0) | (classes ? classes[row] : 0);
    }
  }
}
