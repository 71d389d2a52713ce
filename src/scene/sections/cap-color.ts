import { linearFromSrgb } from '../../base/srgb.ts';
import type { Color } from '../../base/vectors.ts';
import type { Drawable, Part } from '../../graph/drawable.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import type { NodeBulk } from '../bulk/node-bulk.ts';

const WHITE = [1, 1, 1, 1];

/** The base colour of a part, times that of a corner of one of its triangles, and that of its row if it has one. */
export function capColorOf({ bulk }: Drawable, part: Part, triangle: number, instance: number | null): Color {
  const { colors, indices } = part.geometry.value as Geometry;
  const vertex = indices ? indices[triangle * 3] : triangle * 3;
  const factors: ArrayLike<number>[] = [
    part.material?.value?.baseColor ?? WHITE,
    colors?.subarray(vertex * 4) ?? WHITE,
  ];
  if (instance !== null) factors.push(...colorsOfRow(bulk as NodeBulk, instance));
  return WHITE.map((_, channel) => factors.reduce((product, factor) => product * factor[channel], 1)) as Color;
}

/** The two factors of `colorOfRow` in the shaders. */
function colorsOfRow({ rows: { colors, classes, values }, style }: NodeBulk, row: number): (readonly number[])[] {
  const { colorBy, palette, range } = style;
  const own =
    colors && WHITE.map((_, i) => (i < 3 ? linearFromSrgb(colors[row * 4 + i] / 255) : colors[row * 4 + i] / 255));
  if (colorBy === 'class' && classes) return [own ?? WHITE, palette[classes[row] % palette.length]];
  if (colorBy !== 'value' || !values) return [own ?? WHITE];
  const share = range[1] === range[0] ? 0 : (values[row] - range[0]) / (range[1] - range[0]);
  const along = Math.min(Math.max(share, 0), 1) * (palette.length - 1);
  const [from, to] = [palette[Math.floor(along)], palette[Math.ceil(along)]];
  return [own ?? WHITE, from.map((channel, i) => channel + (to[i] - channel) * (along % 1))];
}
