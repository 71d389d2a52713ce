import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openFile } from '../../src/cli/open-file.ts';
import { poseFile } from '../../src/cli/pose.ts';
import { folderOf } from '../support/cli-folder.ts';
import { helio } from '../support/cli-run.ts';
import { GltfBuilder } from '../support/gltf-builder.ts';

/** Two triangles. Walk and Run take the first to x = 8 and 80 in 2 s, and Hop the second to x = 4. */
function walkers() {
  const file = new GltfBuilder().show().show();
  const input = file.accessor(Float32Array.of(0, 2), 'SCALAR');
  for (const [name, node, x] of [
    ['Walk', 0, 8],
    ['Run', 0, 80],
    ['Hop', 1, 4],
  ]) {
    const samplers = [{ input, output: file.positions([0, 0, 0, x, 0, 0]) }];
    file.add('animations', { name, samplers, channels: [{ sampler: 0, target: { node, path: 'translation' } }] });
  }
  return join(folderOf({ 'walkers.glb': file.glb() }), 'walkers.glb');
}

async function posed(path, options) {
  const opened = await openFile(path);
  const { max } = poseFile(opened, options)();
  return [...Array.from(opened.nodes, (node) => opened.scene.getPosition(node)[0]), max[0]];
}

test.each([
  [{ time: 0.5 }, [2, 1, 9]],
  [{ time: 99 }, [8, 4, 9]],
  [{ time: 0.5, animation: 'Run' }, [20, 0, 81]],
  [{ time: 1, animation: '2' }, [0, 2, 5]],
])('%j poses the file, and the frame holds the whole of the motion', async (options, expected) => {
  expect(await posed(walkers(), options)).toEqual(expected);
});

test('an animation that the file lacks is refused, with those that it has', async () => {
  await expect(posed(walkers(), { animation: '3' })).rejects.toThrow(
    'named "3"; the file has 0 "Walk", 1 "Run", 2 "Hop"',
  );
});

test.each(['.helio', '.glb'])('a file that was converted to %s keeps its animations', async (extension) => {
  const path = walkers();
  expect((await helio('convert', path, path + extension)).status).toBe(0);
  expect(await posed(path + extension, { time: 0.5, animation: 'Run' })).toEqual([20, 0, 81]);
});
