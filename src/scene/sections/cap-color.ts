import type { Color } from '../../base/vectors.ts';
import type { Drawable, Part } from '../../graph/drawable.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import type { NodeBulk } from '../bulk/node-bulk.ts';
import { tintByRow } from '../bulk/row-color.ts';

const WHITE = [1, 1, 1, 1];

/** The base colour of a part, times that of a corner of one of its triangles, and that of its row if it has one. */
export function capColorOf({ bulk }: Drawable, part: Part, triangle: number, instance: number | null): Color {
  const { colors, indices } = part.geometry.value as Geometry;
  const vertex = indices ? indices[triangle * 3] : triangle * 3;
  const base = part.material?.value?.baseColor ?? WHITE;
  const color = base.map((value, channel) => value * (colors?.[vertex * 4 + channel] ?? 1)) as Color;
  if (instance !== null) tintByRow((bulk as NodeBulk).rows, (bulk as NodeBulk).style, instance, color);
  return color;
}
