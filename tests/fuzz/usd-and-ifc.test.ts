import { expect, test } from 'vitest';
import { fuzz } from '../support/fuzz/fuzz.ts';

const COUNTS = { usda: 120, usdc: 120, usdz: 100, step: 300, ifc: 30 };

test('mutated stages and models are refused in plain words, or give scenes that work', async () => {
  const tallies = await fuzz(Object.entries(COUNTS).map(([name, to]) => ({ name, from: 0, to })));
  for (const [name, { loaded, refused, findings }] of Object.entries(tallies)) {
    expect(findings).toEqual([]);
    // Most of what is wrong with an IFC model is only warned of.
    expect(Math.min(loaded, refused), name).toBeGreaterThan(name === 'ifc' ? 0 : COUNTS[name] / 10);
  }
}, 600_000);
