import { checkArray, checkInteger, checkObject, isList } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { stepsBelow } from './columns.ts';
import type { Rows } from './rows.ts';

/** Which rows show. A part of it is ignored by rows that lack its column. */
export interface RowFilterOptions {
  /** From and to, both included. Either may be infinite. */
  time?: ArrayLike<number> | null;
  /** The classes that show. Default: null, for all. */
  classes?: ArrayLike<number> | null;
}

/** A filter with every default filled in. */
export interface RowFilter extends Readonly<Required<RowFilterOptions>> {
  readonly time: readonly number[] | null;
  readonly classes: readonly number[] | null;
}

export function makeFilter(options: RowFilterOptions | null = null): RowFilter {
  const { time, classes } = checkObject('filter', options ?? {});
  const isRange = isList(time) && time.length === 2 && typeof time[0] === 'number' && typeof time[1] === 'number';
  if (time != null && !(isRange && time[0] <= time[1])) throw invalid('filter.time', '[from, to], in order', time);
  const list = classes == null ? null : checkArray('filter.classes', classes);
  for (const each of list ?? []) checkInteger('a class of the filter', each, 0, 255);
  return Object.freeze({ time: time ? Object.freeze([time[0], time[1]]) : null, classes: list && Object.freeze(list) });
}

/** A filter in the terms of one table's columns. */
export class Sieve {
  /** The first and the last of the time steps that pass. */
  readonly first: number = 0;
  readonly last: number = 2 ** 24;
  /** A bit for each class that passes. */
  readonly classes = new Int32Array(8).fill(-1);
  /** The same, with class `c` at bit `c % 32`. */
  readonly folded: number;
  private readonly rows: Rows;

  constructor(rows: Rows, { time, classes }: RowFilter) {
    const { timeSteps } = rows;
    this.rows = rows;
    if (time && timeSteps) {
      const below = stepsBelow(timeSteps, time[1]);
      this.first = stepsBelow(timeSteps, time[0]);
      this.last = timeSteps[below] === time[1] ? below : below - 1;
    }
    if (classes && (rows.classes || rows.gpuRows?.fields.class !== undefined)) {
      this.classes.fill(0);
      for (const each of classes) this.classes[each >> 5] |= 1 << each;
    }
    this.folded = this.classes.reduce((all, word) => all | word);
  }

  passes(row: number): boolean {
    const { times, classes } = this.rows;
    if (times && (times[row] < this.first || times[row] > this.last)) return false;
    return !classes || (this.classes[classes[row] >> 5] & (1 << classes[row])) !== 0;
  }
}
