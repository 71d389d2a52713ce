import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf } from '../support/cli-folder.ts';
import { helio } from '../support/cli-run.ts';
import { CORPUS, EXPECTED } from './corpus.ts';

const files = Object.entries(EXPECTED).filter(([path]) => path.startsWith('gltf/'));

test.each(files)('%s, as a .helio file, agrees with the reference', async (path, expected) => {
  const saved = join(folderOf({}), 'saved.helio');
  expect((await helio('convert', join(CORPUS, path), saved)).status).toBe(0);
  const { stdout, stderr } = await helio('inspect', saved, '--json');
  const found = JSON.parse(stdout);
  const { nodes, meshNodes, cameras, animations, maxDepth, triangles, bounds } = expected;
  expect([found, stderr]).toMatchObject([{ nodes, meshNodes, cameras, animations, maxDepth, triangles }, '']);
  if (!bounds) return;
  const size = Math.hypot(...bounds.max.map((high, axis) => high - bounds.min[axis]));
  const errors = ['min', 'max'].flatMap((end) => bounds[end].map((value, i) => Math.abs(value - found.bounds[end][i])));
  expect(Math.max(...errors)).toBeLessThanOrEqual(1e-5 * size);
});
