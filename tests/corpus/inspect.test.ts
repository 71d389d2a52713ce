import { join } from 'node:path';
import { expect, test } from 'vitest';
import { helio } from '../support/cli-run.ts';
import { CORPUS, EXPECTED } from './corpus.ts';

const READ =
  /^(EXT_|KHR_(draco|lights|mesh|texture)_|KHR_node_visibility|KHR_materials_(unlit|variants|emissive_strength|clearcoat|sheen))/;

const files = Object.entries(EXPECTED).filter(([path]) => path.startsWith('gltf/'));
const unread = (names) => names.filter((name) => !READ.test(name));
const inspect = (path) => helio('inspect', join(CORPUS, path), '--json', '--tree');

function expectClose(found, expected, tolerance) {
  expect(found).toHaveLength(expected.length);
  for (const [i, value] of expected.entries()) expect(Math.abs(found[i] - value)).toBeLessThanOrEqual(tolerance);
}

test.each(files)('%s agrees with the reference', async (path, expected) => {
  const { status, stdout, stderr } = await inspect(path);
  expect(status, stderr).toBe(0);
  const found = JSON.parse(stdout);
  const { nodes, meshNodes, cameras, animations, maxDepth, triangles, bounds, samples } = expected;
  expect(found).toMatchObject({ nodes, meshNodes, cameras, animations, maxDepth, triangles });

  const size = bounds ? Math.hypot(...bounds.max.map((high, axis) => high - bounds.min[axis])) : 1;
  if (bounds) expectClose([...found.bounds.min, ...found.bounds.max], [...bounds.min, ...bounds.max], 1e-5 * size);
  expect(new Set(found.tree.map((node) => node.path)).size).toBe(nodes);
  for (const { index, name, world } of samples) {
    const node = found.tree.find((each) => each.index === index);
    expect(node.name).toBe(name ?? '');
    expectClose(node.world, world, 1e-5 * Math.max(1, ...world.map(Math.abs)));
  }

  const leftOut = unread(expected.extensionsUsed).map((name) => `"${name}"`);
  for (const topic of leftOut) expect(found.warnings.filter((each) => each.includes(topic))).toHaveLength(1);
  if (leftOut.length === 0) expect(stderr).toBe('');
});
