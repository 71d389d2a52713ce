import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';

export interface Pair {
  name: string;
  plain: string;
  bridged: string;
}

/** In 8-bit steps of a channel. An instance's matrix is rounded to floats before the camera's is applied, not after. */
const ROUNDING = 2;
/** Of the pixels that show anything: that rounding moves some edges, of shapes and of shadows, across a pixel's centre. */
const MOST_DIFFERENT = 0.005;

/** The share of the pixels, among those that either covers, that differ; and how much of the picture those are. */
export function compare(plain: string, bridged: string, rounding = ROUNDING) {
  const [a, b] = [Buffer.from(plain, 'latin1'), Buffer.from(bridged, 'latin1')];
  const isBlank = (image: Buffer, at: number) =>
    [0x20, 0x30, 0x40].every((value, i) => Math.abs(image[at + i] - value) < 2);
  let [covered, different] = [0, 0];
  for (let at = 0; at < a.length; at += 4) {
    if (!isBlank(a, at) || !isBlank(b, at)) covered++;
    if ([0, 1, 2].some((i) => Math.abs(a[at + i] - b[at + i]) > rounding)) different++;
  }
  return { different: different / Math.max(covered, 1), coverage: (covered * 4) / a.length };
}

/** With HELIO_PICTURES=FOLDER, each pair is left there: plain three.js above the bridge. */
export async function expectSame(label: string, pairs: Pair[]): Promise<void> {
  const folder = process.env.HELIO_PICTURES;
  expect(pairs.length).toBeGreaterThan(0);
  for (const { name, plain, bridged } of pairs) {
    const { different, coverage } = compare(plain, bridged);
    if (folder) {
      const width = Math.sqrt(plain.length / 4);
      const file = `${label} ${name} ${(different * 100).toFixed(2)}`.replace(/[^\w.]+/g, '-');
      mkdirSync(folder, { recursive: true });
      const raw = { width, height: width * 2, channels: 4 } as const;
      await sharp(Buffer.from(plain + bridged, 'latin1'), { raw }).toFile(join(folder, `${file}.png`));
    }
    expect.soft(coverage, `${name}: coverage`).toBeGreaterThan(0.005);
    expect.soft(different, name).toBeLessThanOrEqual(MOST_DIFFERENT);
  }
}
