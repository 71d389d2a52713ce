import { clamp } from '../../base/clamp.ts';
import { IntList } from '../../base/int-list.ts';
import type { BulkFeed, RowField } from '../../view/bulk-feed.ts';
import type { Eye } from '../../view/render-feed.ts';

/** The words that differ from one page of rows to the next. row-fields.wgsl names them all. */
export const Header = { COUNT: 1, FIRST_ID: 2 } as const;

const FIELDS: readonly RowField[] = ['position', 'quaternion', 'scale', 'color', 'value', 'tag', 'time', 'class'];
const WHOLE_WORDS = 25;
const PALETTE_AT = 36;
const FLOAT_MAX = 3.4e38;

/** The start of a draw's `list`: all that rows.wgsl needs to know but the rows and the tiles. */
export function rowHeader(bulk: BulkFeed, slot: number, eye: Eye, isTiled: boolean): IntList {
  const { layout, style } = bulk;
  const { fields, stride } = layout;
  const { palette, range } = style;
  const list = new IntList();
  list.length = PALETTE_AT + palette.length * 4;
  list.reserve(list.length);
  const byValue = style.colorBy === 'value' && fields.value !== undefined;
  const byClass = style.colorBy === 'class' && (fields.tag ?? fields.class) !== undefined;
  list.array.set([
    ...[slot, 0, 0, isTiled ? list.length : 0, bulk.tileShift, stride, bulk.labels ? 2 : +style.isLine],
    ...[byValue ? 1 : byClass ? 2 : 0, palette.length],
    ...FIELDS.map((field) => fields[field] ?? -1),
    ...style.classes,
  ]);
  const pixel = [(eye.maxX - eye.minX) / eye.width, (eye.maxY - eye.minY) / eye.height];
  const floats = [
    ...[style.scale, style.pixels / 2, eye.near],
    ...pixel,
    ...style.time,
    ...[range[0], range[0] === range[1] ? 0 : 1 / (range[1] - range[0])],
    ...[eye.minX / pixel[0], eye.maxY / pixel[1]],
    ...palette.flat(),
  ];
  // WGSL may assume that no float is infinite.
  new Float32Array(list.array.buffer).set(
    floats.map((value) => clamp(value, -FLOAT_MAX, FLOAT_MAX)),
    WHOLE_WORDS,
  );
  return list;
}
