import { clamp } from '../../base/clamp.ts';
import { linearFromSrgb } from '../../base/srgb.ts';
import type { NumberArray } from '../../base/vectors.ts';
import type { RowStyle } from '../../view/bulk-feed.ts';
import type { Rows } from './rows.ts';

/** Multiplies r, g, b, a by a row's own colour and that of the palette, as `colorOfRow` of rows.wgsl does. */
export function tintByRow({ colors, values, classes }: Rows, style: RowStyle, row: number, color: NumberArray): void {
  const { colorBy, palette, range } = style;
  let along = colorBy === 'class' && classes ? classes[row] % palette.length : -1;
  if (colorBy === 'value' && values) {
    const share = range[1] === range[0] ? 0 : (values[row] - range[0]) / (range[1] - range[0]);
    along = clamp(share, 0, 1) * (palette.length - 1);
  }
  for (let channel = 0; channel < 4; channel++) {
    const code = colors ? colors[row * 4 + channel] / 255 : 1;
    color[channel] *= colors && channel < 3 ? linearFromSrgb(code) : code;
    if (along < 0) continue;
    const from = palette[Math.floor(along)][channel];
    color[channel] *= from + (palette[Math.ceil(along)][channel] - from) * (along % 1);
  }
}
