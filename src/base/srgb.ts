// The transfer function of sRGB, for values from 0 to 1.
import type { Vec3 } from './vectors.ts';

export const linearFromSrgb = (code: number): number =>
  code <= 0.04045 ? code / 12.92 : ((code + 0.055) / 1.055) ** 2.4;

export const srgbFromLinear = (light: number): number =>
  light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055;

/** Linear r, g, b from `0xrrggbb`. */
export const colorFromHex = (hex: number): Vec3 =>
  [hex >> 16, (hex >> 8) & 255, hex & 255].map((code) => linearFromSrgb(code / 255)) as Vec3;
