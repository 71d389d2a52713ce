import {
  checkBoolean,
  checkChoice,
  checkName,
  checkNumber,
  checkNumbers,
  checkObject,
  checkPositive,
  checkString,
} from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import { column, floats } from '../bulk/columns.ts';
import { makeRows, positionWidthOf, type Rows, type RowsOptions } from '../bulk/rows.ts';

/** What each row of a data layer is drawn as. */
export type DataLayerType = 'points' | 'lines' | 'voxels' | 'labels';

/** A table of rows that one node draws. A line's row has two positions: six numbers. */
export interface DataLayerOptions extends RowsOptions {
  /** What each row is drawn as. */
  type: DataLayerType;
  /**
   * In pixels, the width of a point (default: 3) or a line (1), or the size of a label's font (14).
   * In the node's units, the side of a voxel (1).
   */
  size?: number;
  /** One line of text for each label. */
  texts?: ArrayLike<string> | null;
  /** Of two labels that would overlap, the one with the higher priority shows, or else the earlier row. */
  priorities?: ArrayLike<number> | null;
  /** The labels' font families, as CSS lists them. Default: `'sans-serif'`. */
  font?: string;
  /** From a row's position to the middle of its label, in pixels to the right and down. Default: 0, 0. */
  offset?: ArrayLike<number>;
  /** Whether labels have a dark rim, to stand out on any ground. Default: true. */
  outline?: boolean;
}

/** A data layer as the scene keeps it. */
export interface DataLayer extends Rows {
  /** What each row is drawn as. */
  readonly type: DataLayerType;
  /** In pixels; for a voxel, in the node's units. */
  readonly size: number;
  /** One for each label. */
  readonly texts: readonly string[] | null;
  /** One for each label. */
  readonly priorities: Float32Array | null;
  /** The labels' font families. */
  readonly font: string;
  /** From a row's position to the middle of its label, in pixels. */
  readonly offset: readonly number[];
  /** Whether labels have a dark rim. */
  readonly outline: boolean;
}

const SIZES: Record<DataLayerType, number> = { points: 3, lines: 1, voxels: 1, labels: 14 };

/** As many as fit one GPU buffer, whatever columns they have. */
const MAX_LABELS = 2 ** 22;
const MAX_FONT_SIZE = 256;

const strings = (name: string, given: ArrayLike<string>): readonly string[] =>
  Object.freeze(Array.from(given, (text, i) => checkString(`${name}[${i}]`, text)));

export function makeDataLayer(options: DataLayerOptions): DataLayer {
  const { font = 'sans-serif', offset = [0, 0], outline = true } = checkObject('options', options);
  const type = checkChoice('type', options.type, Object.keys(SIZES) as DataLayerType[]);
  const size = checkPositive('size', options.size ?? SIZES[type]);
  const rows = makeRows(options, positionWidthOf(options));
  const { count } = rows;
  if (type === 'labels') {
    checkNumber('size', size, 1, MAX_FONT_SIZE);
    if (rows.gpuRows) throw new HelioError('UNSUPPORTED', 'labels are chosen on the CPU, so they cannot have gpuRows');
    if (count > MAX_LABELS) throw new HelioError('LIMIT_EXCEEDED', `a layer holds up to ${MAX_LABELS} labels`);
    if (count > 0 && options.texts == null) throw invalid('texts', 'a string for each label', options.texts);
  }
  return {
    type,
    size,
    ...rows,
    texts: column('texts', options.texts, [count, 1], strings),
    priorities: column('priorities', options.priorities, [count, 1], floats),
    font: checkName('font', font),
    offset: Object.freeze(checkNumbers('offset', offset, 2)),
    outline: checkBoolean('outline', outline),
  };
}
