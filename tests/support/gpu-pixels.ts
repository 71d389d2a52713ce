import sharp from 'sharp';
import { expect } from 'vitest';

export const BLACK = [0, 0, 0, 255];
export const WHITE = [255, 255, 255, 255];
export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];

export function pixelAt({ width, pixels }, x: number, y: number): number[] {
  const at = (y * width + x) * 4;
  return Array.from(pixels.slice(at, at + 4));
}

/** Drivers round differently by up to one step. */
export function expectPixel(image, x: number, y: number, expected: number[], tolerance = 1) {
  const actual = pixelAt(image, x, y);
  const snapped = actual.map((value, i) => (Math.abs(value - expected[i]) <= tolerance ? expected[i] : value));
  expect(snapped, `pixel (${x}, ${y})`).toEqual(expected);
}

/** The [x, y] of the pixels that pass `test`, by default those that are not black, row by row. */
export function findPixels({ width, pixels }, test = (r: number, g: number, b: number) => r + g + b > 0) {
  const found: number[][] = [];
  for (let i = 0; i < pixels.length / 4; i++) {
    if (test(pixels[i * 4], pixels[i * 4 + 1], pixels[i * 4 + 2])) found.push([i % width, Math.floor(i / width)]);
  }
  return found;
}

/** [left, top, right, bottom] around pixels, with the right and bottom edges outside. */
export function boxAround(pixels: number[][]): number[] {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const pixel of pixels) {
    for (const axis of [0, 1]) {
      box[axis] = Math.min(box[axis], pixel[axis]);
      box[axis + 2] = Math.max(box[axis + 2], pixel[axis] + 1);
    }
  }
  return box;
}

export async function readPng(file: string | Uint8Array) {
  const { data, info } = await sharp(file).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, pixels: data };
}
