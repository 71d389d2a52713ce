import { checkChoice, checkInteger, checkObject, checkVec3 } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import type { Bounds, BoundsLike } from '../../base/vectors.ts';
import { MAX_ROWS } from './columns.ts';

/** Where a row keeps each of its fields, in 32-bit words from its start. All but `color` and `class` are floats. */
export interface RowFields {
  /** x, y, z; for a line, those of both ends. */
  position: number;
  /** x, y, z, w, for an instance. */
  quaternion?: number;
  /** x, y, z, for an instance. */
  scale?: number;
  /** sRGB and alpha, as `pack4x8unorm` gives them. */
  color?: number;
  /** A number to colour the row by. */
  value?: number;
  /** What the filter's `time` is compared with. */
  time?: number;
  /** A `u32` up to 255. */
  class?: number;
}

/** Rows that live in a `GPUBuffer` of yours, which `renderer.setRows` hands over. */
export interface GpuRowsOptions {
  /** How many rows the buffer holds. */
  count: number;
  /** Around all that is drawn, in the node's space. */
  bounds: BoundsLike;
  /** The words from one row to the next. */
  stride: number;
  /** Where each field lies in a row. */
  fields: RowFields;
}

/** Rows in a `GPUBuffer`, as the scene keeps their description. */
export interface GpuRows extends Readonly<GpuRowsOptions> {
  readonly bounds: Bounds;
}

const MAX_STRIDE = 1024;

export function makeGpuRows(options: GpuRowsOptions, positionWidth: number): GpuRows {
  const { count, bounds, stride, fields } = checkObject('gpuRows', options);
  const min = checkVec3('gpuRows.bounds.min', checkObject('gpuRows.bounds', bounds).min);
  const max = checkVec3('gpuRows.bounds.max', bounds.max);
  if (min.some((value, axis) => value > max[axis])) throw invalid('gpuRows.bounds.max', 'min or more', max);
  checkInteger('gpuRows.stride', stride, positionWidth, MAX_STRIDE);
  const widths = { position: positionWidth, quaternion: 4, scale: 3, color: 1, value: 1, time: 1, class: 1 };
  const { position } = checkObject('gpuRows.fields', fields);
  const own = { position } as RowFields;
  for (const name of Object.keys({ ...own, ...fields }) as (keyof RowFields)[]) {
    checkChoice('a name in gpuRows.fields', name, Object.keys(widths));
    if (name !== 'position' && fields[name] === undefined) continue;
    own[name] = checkInteger(`gpuRows.fields.${name}`, fields[name] as number, 0, stride - widths[name]);
  }
  return Object.freeze({
    count: checkInteger('gpuRows.count', count, 0, MAX_ROWS),
    bounds: Object.freeze({ min, max }),
    stride,
    fields: Object.freeze(own),
  });
}
