import { checkChoice, checkObject, checkPositive } from '../../base/arguments.ts';
import { makeRows, positionWidthOf, type Rows, type RowsOptions } from '../bulk/rows.ts';

export type LayerType = 'points' | 'lines' | 'voxels';

/** A table of rows that one node draws. A line's row has two positions: six numbers. */
export interface DataLayerOptions extends RowsOptions {
  type: LayerType;
  /** The width of a point or a line, in pixels, or the side of a voxel, in the node's units. Default: 3, 1 and 1. */
  size?: number;
}

export interface DataLayer extends Rows {
  readonly type: LayerType;
  readonly size: number;
}

const SIZES: Record<LayerType, number> = { points: 3, lines: 1, voxels: 1 };

export function makeDataLayer(options: DataLayerOptions): DataLayer {
  const type = checkChoice('type', checkObject('options', options).type, Object.keys(SIZES) as LayerType[]);
  const size = checkPositive('size', options.size ?? SIZES[type]);
  return { type, size, ...makeRows(options, positionWidthOf(options)) };
}
