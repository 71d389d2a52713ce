import { expect, test } from 'vitest';
import { fuzz } from '../support/fuzz/fuzz.ts';

const COUNTS = { gltf: 300, helio: 250, tiles: 200, image: 200, hdr: 400, viewpoint: 100 };

test('mutated files are refused in plain words, or give scenes that work', async () => {
  const tallies = await fuzz(Object.entries(COUNTS).map(([name, to]) => ({ name, from: 0, to })));
  for (const [name, { loaded, refused, findings }] of Object.entries(tallies)) {
    expect(findings).toEqual([]);
    // Mutations that all stop at the door, or all do nothing, would test little.
    expect(Math.min(loaded, refused), name).toBeGreaterThan(COUNTS[name] / 5);
  }
}, 600_000);
