import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { folderOf } from '../support/cli-folder.ts';
import { helio, saved, spawnHelio } from '../support/cli-run.ts';
import { GltfBuilder, sampleFile } from '../support/gltf-builder.ts';

test.each([
  '',
  'paint a.glb',
  'inspect',
  'inspect a.glb b.glb',
  'inspect a.glb --colour',
  'explain a.glb',
  'explain a.glb Car --size 640',
  'render a.glb',
  'render a.glb -o a.glb',
  'render a.glb -o a.JPG',
  'render a.glb -o a.png --size 0x480',
  'render a.glb -o a.png --size 99999x480',
  'render a.glb -o a.png --time soon',
  'render a.glb -o a.png --time -1',
])('"helio %s" is bad usage', async (line) => {
  const { status, stdout, stderr } = await helio(...line.split(' ').filter(Boolean));
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/usage/i);
});

test('help and the version go to stdout', async () => {
  expect(await helio('--version')).toEqual({ status: 0, stdout: `${manifest.version}\n`, stderr: '' });
  expect(await helio('inspect', '--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('--tree') });
});

test('bad input gets status 1, one line, and no output', async () => {
  const folder = folderOf({ 'cut.glb': sampleFile().glb().subarray(0, 100) });
  for (const name of ['cut.glb', 'gone.glb', '.']) {
    const { status, stdout, stderr } = await helio('inspect', join(folder, name), '--json');
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(/^helio: INVALID_FILE: [^\n]+\n$/);
  }
  expect(await spawnHelio('inspect', join(folder, 'cut.glb')).ended).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^helio: INVALID_FILE: cut.glb: the file is truncated[^\n]+\n$/),
  });
});

test('a file of another format is told which are read, and glTF is read under any name', async () => {
  const folder = folderOf({ 'a.obj': 'v 0 0 0', 'a.vrm': sampleFile().glb() });
  expect((await helio('inspect', join(folder, 'a.obj'))).stderr).toMatch(/a\.obj" is of no format .*\.glb, .*\.ifc, /);
  expect((await helio('inspect', join(folder, 'a.vrm'))).status).toBe(0);
});

test('a file reaches outside its folder only with the flag, which the refusal names', async () => {
  const file = new GltfBuilder().show();
  const path = join(folderOf({ 'car/car.gltf': file.gltf('../car.bin'), 'car.bin': file.binary() }), 'car/car.gltf');
  expect(await helio('inspect', path)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--allow-outside-folder'),
  });
  expect((await helio('inspect', path, '--allow-outside-folder')).status).toBe(0);
});

function manyNodes() {
  const file = new GltfBuilder();
  for (let i = 0; i < 50_000; i++) file.node({ name: 'Lamp' });
  return saved(file);
}

test('output far larger than a pipe arrives whole', async () => {
  const { status, stdout } = await spawnHelio('inspect', manyNodes(), '--json', '--tree').ended;
  expect(status).toBe(0);
  expect(new Set(JSON.parse(stdout).tree.map(({ path }) => path)).size).toBe(50_000);
});

test('a reader that closes the pipe early is no failure', async () => {
  const { child, ended } = spawnHelio('inspect', manyNodes(), '--json', '--tree');
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await ended).toMatchObject({ status: 0, stderr: '' });
});
