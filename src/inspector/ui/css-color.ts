// Between the scene's linear colours and the page's sRGB.
import type { Color } from 'helio-scene';
import { clamp } from './numbers.ts';

/** From `#rrggbb`, or from `rgb(r, g, b)` as a computed style gives it. */
export function linearColor(css: string, alpha = 1): Color {
  const hex = css.startsWith('#');
  const channels = (css.match(hex ? /\w\w/g : /[\d.]+/g) ?? []).map(
    (text) => Number.parseInt(text, hex ? 16 : 10) / 255,
  );
  const [r = 0, g = 0, b = 0] = channels.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
  return [r, g, b, alpha];
}

/** As `#rrggbb`. */
export function hexOf(linear: readonly number[]): string {
  const codes = linear.map((light) => (light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055));
  const bytes = codes.map((code) => Math.round(clamp(code, 0, 1) * 255));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}
