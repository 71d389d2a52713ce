// What instance sets and data layers have in common: a table of rows, each of which places a copy of the node's mesh.

import { checkArray, checkChoice, checkColor, checkNumbers, checkObject } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import type { Color, Vec3 } from '../../base/vectors.ts';
import { VIRIDIS } from '../../base/viridis.ts';
import { bytes, column, copyPositions, copyTimes, floats } from './columns.ts';
import { makeFilter, type RowFilter, type RowFilterOptions } from './filter.ts';
import { type GpuRows, type GpuRowsOptions, makeGpuRows } from './gpu-rows.ts';

/** The columns are copied, and all have as many rows as `positions`. */
export interface RowsOptions {
  /** x, y, z of each row, in the node's space. Doubles keep their precision at any distance. Default: no rows. */
  positions?: ArrayLike<number>;
  /** Added to every position. Default: a point that keeps them precise. */
  origin?: ArrayLike<number> | null;
  /** r, g, b, a of each row, as an image has them: sRGB, from 0 to 255. */
  colors?: ArrayLike<number> | null;
  /** A number for each row, to colour it by. */
  values?: ArrayLike<number> | null;
  /** A time for each row, in any unit; or with `timeSteps`, the index of one of those. */
  times?: ArrayLike<number> | null;
  /** The ascending times that `times` indexes. It is ignored without those. */
  timeSteps?: ArrayLike<number> | null;
  /** A class from 0 to 255 for each row. */
  classes?: ArrayLike<number> | null;
  /** In place of all the columns. */
  gpuRows?: GpuRowsOptions | null;
  /** What picks a row's colour from the `palette`, if the rows have it. Default: `'value'`. */
  colorBy?: 'value' | 'class' | 'none';
  /** Up to 256 linear colours. Values blend between them, and classes take them in turn. Default: violet to yellow. */
  palette?: readonly ArrayLike<number>[];
  /** The values at the two ends of the palette. Default: the least and the greatest; 0 and 1 for `gpuRows`. */
  range?: ArrayLike<number> | null;
  /** Which rows show. Default: all. */
  filter?: RowFilterOptions | null;
}

/** Rows as the scene keeps them. The arrays are the scene's own: read them, and change them with `update`. */
export interface Rows {
  /** The number of rows. */
  readonly count: number;
  /** Relative to `origin`. */
  readonly positions: Float32Array;
  /** Added to every position. */
  readonly origin: Readonly<Vec3>;
  /** r, g, b, a of each row: sRGB, from 0 to 255. */
  readonly colors: Uint8Array | null;
  /** A number for each row. */
  readonly values: Float32Array | null;
  /** Indices into `timeSteps`. */
  readonly times: Uint8Array | Uint16Array | Uint32Array | null;
  /** Ascending times. */
  readonly timeSteps: Float64Array | null;
  /** A class for each row. */
  readonly classes: Uint8Array | null;
  /** Null unless the rows live in a buffer of yours. */
  readonly gpuRows: GpuRows | null;
  /** What picks a row's colour from the `palette`. */
  readonly colorBy: 'value' | 'class' | 'none';
  /** Linear colours. */
  readonly palette: readonly Readonly<Color>[];
  /** The values at the two ends of the palette; null for the default. */
  readonly range: readonly number[] | null;
  /** Which rows show. */
  readonly filter: RowFilter;
}

/** The value of any kind of component that has rows. */
export interface AnyRows extends Rows {
  /** Absent for an instance set. */
  readonly type?: string;
  readonly size?: number;
  readonly quaternions?: Float32Array | null;
  readonly scales?: Float32Array | null;
}

export function makeRows(options: RowsOptions, positionWidth: number): Rows {
  const { positions = [], gpuRows, colorBy = 'value', palette = VIRIDIS, range } = checkObject('options', options);
  const placed = copyPositions(positions, options.origin, positionWidth);
  const { count } = placed;
  if (gpuRows != null && count > 0) throw invalid('positions', 'empty beside gpuRows', positions);
  const colors = checkArray('palette', palette).map((color, i) => Object.freeze(checkColor(`palette[${i}]`, color)));
  if (colors.length < 1 || colors.length > 256) throw invalid('palette', '1 to 256 colours', palette);
  const onGpu = gpuRows == null ? null : makeGpuRows(gpuRows, positionWidth);
  return {
    ...placed,
    count: onGpu?.count ?? count,
    colors: column('colors', options.colors, [count, 4], bytes),
    values: column('values', options.values, [count, 1], floats),
    ...copyTimes(options.times, options.timeSteps, count),
    classes: column('classes', options.classes, [count, 1], bytes),
    gpuRows: onGpu,
    colorBy: checkChoice('colorBy', colorBy, ['value', 'class', 'none']),
    palette: Object.freeze(colors),
    range: range == null ? null : Object.freeze(checkNumbers('range', range, 2)),
    filter: makeFilter(options.filter),
  };
}

export const positionWidthOf = ({ type }: { type?: string }): number => (type === 'lines' ? 6 : 3);
