// Rows made together stay together, so whole runs of them are copied at once.
import type { Column } from '../../memory/column.ts';

type Numbers = Int32Array | Float32Array | Float64Array;

export interface Runs {
  readonly rows: Int32Array;
  /** For each run, the index in `rows` after its last. */
  readonly ends: readonly number[];
}

/** Fewer numbers are copied sooner one by one than through a view. */
const FEW = 64;

export const runsOf = (rows: Int32Array): Runs => ({ rows, ends: endsOfRuns(rows) });

function endsOfRuns(rows: Int32Array): number[] {
  const ends: number[] = [];
  for (let end = 1; end <= rows.length; end++)
    if (end === rows.length || rows[end] !== rows[end - 1] + 1) ends.push(end);
  return ends;
}

/** Copies the rows' items out of a column. */
export function gather<T extends Numbers>({ array, width }: Column, { rows, ends }: Runs, out: T): T {
  for (let run = 0, start = 0; run < ends.length; start = ends[run++]) {
    copy(array as Numbers, rows[start] * width, out, start * width, (ends[run] - start) * width);
  }
  return out;
}

/** Copies the rows' items into a column. */
export function scatter(values: Numbers, { rows, ends }: Runs, { array, width }: Column): void {
  for (let run = 0, start = 0; run < ends.length; start = ends[run++]) {
    copy(values, start * width, array as Numbers, rows[start] * width, (ends[run] - start) * width);
  }
}

function copy(source: Numbers, from: number, target: Numbers, to: number, size: number): void {
  if (size > FEW) target.set(source.subarray(from, from + size), to);
  else for (let i = 0; i < size; i++) target[to + i] = source[from + i];
}
