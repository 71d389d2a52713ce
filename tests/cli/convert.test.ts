import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Scene } from 'helio-scene';
import { loadScene, saveScene } from 'helio-scene/file';
import { expect, test } from 'vitest';
import { folderOf } from '../support/cli-folder.ts';
import { helio } from '../support/cli-run.ts';
import { GltfBuilder, sampleFile, splitGlb } from '../support/gltf-builder.ts';

function shop(files = {}) {
  const folder = folderOf({ 'shop.glb': sampleFile().glb(), ...files });
  return (name = '') => join(folder, name);
}

async function inspected(path) {
  const { status, stdout, stderr } = await helio('inspect', path, '--json', '--tree');
  expect(status, stderr).toBe(0);
  const { tree, warnings: _, ...summary } = JSON.parse(stdout);
  return { ...summary, tree: tree.map(({ index: _, ...node }) => node) };
}

test.each(['shop.helio', 'SHOP.helio.jsonl', 'copy.glb'])(
  '%s is inspected and explained as its source is',
  async (name) => {
    const at = shop();
    expect(await helio('convert', at('shop.glb'), at(name))).toMatchObject({ status: 0, stdout: '' });
    const source = await inspected(at('shop.glb'));
    expect(source.triangles).toBeGreaterThan(0);
    expect(await inspected(at(name))).toEqual(source);
    for (const { path } of source.tree) {
      const [before, after] = [await helio('explain', at('shop.glb'), path), await helio('explain', at(name), path)];
      expect(after.stdout).toBe(before.stdout);
    }
    copyFileSync(at(name), at('renamed.bin'));
    expect(await inspected(at('renamed.bin'))).toEqual(source);
  },
);

test('a .glb keeps its first camera, its extras and its animation, and is the same each time', async () => {
  const file = new GltfBuilder();
  for (const yfov of [1, 2]) file.add('cameras', { type: 'perspective', perspective: { yfov, znear: 1 } });
  file.add('scenes', { nodes: [1, 0].map((camera) => file.node({ camera })), extras: { unit: 'm' } });
  const samplers = [{ input: file.accessor(Float32Array.of(0, 1, 2), 'SCALAR'), output: file.positions() }];
  file.add('animations', {
    name: 'Pan',
    samplers,
    channels: [{ sampler: 0, target: { node: 1, path: 'translation' } }],
  });
  const at = shop({ 'film.glb': file.glb() });
  for (const [from, to] of [
    ['film.glb', 'a.glb'],
    ['a.glb', 'b.glb'],
  ]) {
    expect(await helio('convert', at(from), at(to))).toEqual({ status: 0, stdout: '', stderr: '' });
  }
  expect(readFileSync(at('b.glb'))).toEqual(readFileSync(at('a.glb')));
  expect(splitGlb(readFileSync(at('a.glb'))).json).toMatchObject({
    scenes: [{ extras: { unit: 'm' } }],
    nodes: [{ camera: 1 }, { camera: 0 }],
    animations: [{ name: 'Pan', channels: [{ target: { node: 1 } }] }],
  });
});

test('binary to text and back gives the same bytes', async () => {
  const at = shop();
  for (const [from, to] of [
    ['shop.glb', 'a.helio'],
    ['a.helio', 'b.helio.jsonl'],
    ['b.helio.jsonl', 'c.helio'],
  ]) {
    expect((await helio('convert', at(from), at(to))).status).toBe(0);
  }
  expect(readFileSync(at('b.helio.jsonl'), 'utf8')).toMatch(/^\{"format":"helio-scene","version":1,/);
  expect(readFileSync(at('c.helio')).equals(readFileSync(at('a.helio')))).toBe(true);
});

test('a failure leaves no file, and an old one as it was', async () => {
  const cut = (await saveScene(new Scene())).subarray(0, -1);
  const at = shop({ 'cut.helio': cut, 'old.helio': 'old' });
  const broken = await helio('convert', at('cut.helio'), at('old.helio'));
  expect(broken).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^helio: INVALID_FILE: cut.helio: .*cut short.*\n$/),
  });
  const nowhere = await helio('convert', at('shop.glb'), at('absent/new.helio'));
  expect(nowhere).toMatchObject({ status: 1, stderr: expect.stringContaining('no such file or directory') });
  const unknown = await helio('convert', at('shop.glb'), at('new.obj'));
  expect(unknown).toMatchObject({ status: 2, stderr: expect.stringContaining('.helio.jsonl') });
  expect(readdirSync(at()).sort()).toEqual(['cut.helio', 'old.helio', 'shop.glb']);
  expect(readFileSync(at('old.helio'), 'utf8')).toBe('old');
});

test('--accept-edits takes an edited text file, and converting it in place renews its checksums', async () => {
  const scene = new Scene();
  scene.createNode({ name: 'Old' });
  const path = shop()('edited.helio.jsonl');
  writeFileSync(
    path,
    Buffer.from(await saveScene(scene, { encoding: 'text' }))
      .toString()
      .replace('Old', 'New'),
  );
  expect((await helio('inspect', path)).stderr).toMatch(/line 2: .*add --accept-edits/);
  expect((await helio('convert', path, path, '--accept-edits')).status).toBe(0);
  expect((await loadScene(path)).find('New')).not.toBeNull();
});

test('resources that a file only refers to are warned of, and draw nothing', async () => {
  const scene = new Scene();
  const geometry = scene.geometries.reserve({ uri: 'rock.bin' });
  scene.createNode({ name: 'Rock', mesh: scene.meshes.create({ primitives: [{ geometry }] }) });
  scene.createNode({ name: 'Tree', mesh: scene.meshes.reserve({ uri: 'tree' }) });
  const path = shop({ 'far.helio': await saveScene(scene) })('far.helio');
  const { status, stdout, stderr } = await helio('inspect', path, '--tree');
  expect([status, stderr]).toEqual([
    0,
    'warning: the geometry "rock.bin" is not embedded in the file (and 1 more like it)\n',
  ]);
  expect(stdout).toMatch(/mesh nodes +2\n.*triangles +0\n.*Tree {2}\(node 1, pending mesh\)/s);
});

test("the file's first camera stays the first, wherever it is in the tree", async () => {
  const lens = { type: 'perspective', perspective: { yfov: 1, znear: 1 } };
  const nodes = [
    { name: 'Second', camera: 1 },
    { name: 'First', camera: 0 },
  ];
  const gltf = { asset: { version: '2.0' }, scenes: [{ nodes: [0, 1] }], nodes, cameras: [lens, lens] };
  const at = shop({ 'two.gltf': JSON.stringify(gltf) });
  await helio('convert', at('two.gltf'), at('two.helio'));
  expect(JSON.parse((await helio('explain', at('two.helio'), 'Second', '--json')).stdout).camera).toBe('First');
});
