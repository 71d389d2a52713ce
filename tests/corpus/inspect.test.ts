import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { helio } from '../support/cli-run.ts';

const CORPUS = join(import.meta.dirname, '../../../shared/corpus');
const READ = [
  'KHR_lights_punctual',
  'KHR_materials_emissive_strength',
  'KHR_materials_unlit',
  'KHR_mesh_quantization',
  'KHR_texture_transform',
];

const files = Object.entries(JSON.parse(readFileSync(join(CORPUS, 'expected.json'), 'utf8'))).filter(([path]) =>
  path.startsWith('gltf/'),
);
const unread = (names) => names.filter((name) => !READ.includes(name));
const refused = files.filter(([, { extensionsRequired }]) => unread(extensionsRequired).length > 0);
const inspect = (path) => helio('inspect', join(CORPUS, path), '--json', '--tree');

function expectClose(found, expected, tolerance) {
  expect(found).toHaveLength(expected.length);
  for (const [i, value] of expected.entries()) expect(Math.abs(found[i] - value)).toBeLessThanOrEqual(tolerance);
}

test.each(files.filter((file) => !refused.includes(file)))('%s agrees with the reference', async (path, expected) => {
  const { status, stdout, stderr } = await inspect(path);
  expect(status, stderr).toBe(0);
  const found = JSON.parse(stdout);
  const { nodes, meshNodes, cameras, animations, maxDepth, triangles, bounds, boundsNull, samples } = expected;
  expect(found).toMatchObject({ nodes, meshNodes, cameras, animations, maxDepth });
  // GPU instances are not read, which the warning about their extension says.
  if (boundsNull !== 'instancing') expect(found.triangles).toBe(triangles);

  const size = bounds ? Math.hypot(...bounds.max.map((high, axis) => high - bounds.min[axis])) : 1;
  if (bounds) expectClose([...found.bounds.min, ...found.bounds.max], [...bounds.min, ...bounds.max], 1e-5 * size);
  expect(new Set(found.tree.map((node) => node.path)).size).toBe(nodes);
  for (const { index, name, world } of samples) {
    const node = found.tree.find((each) => each.index === index);
    expect(node.name).toBe(name ?? '');
    expectClose(node.world, world, 1e-5 * Math.max(1, ...world.map(Math.abs)));
  }

  const leftOut = unread(expected.extensionsUsed).map((name) => `"${name}"`);
  if (animations > 0) leftOut.push('animations are');
  if (boundsNull === 'skin' || boundsNull === 'morph')
    leftOut.push(boundsNull === 'skin' ? 'skins are' : 'morph targets');
  for (const topic of leftOut) expect(found.warnings.filter((each) => each.includes(topic))).toHaveLength(1);
  if (leftOut.length === 0) expect(stderr).toBe('');
});

test.each(refused)('%s is refused by the name of its extension', async (path, { extensionsRequired }) => {
  const { status, stdout, stderr } = await inspect(path);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/^helio: UNSUPPORTED: /);
  for (const name of unread(extensionsRequired)) expect(stderr).toContain(name);
});
