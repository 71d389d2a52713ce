import { join } from 'node:path';
import { saveScene } from 'helio-scene/file';
import { instanceSetsOf } from 'helio-scene/game';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { folderOf } from '../support/cli-folder.ts';
import { helio, saved } from '../support/cli-run.ts';
import { cubeScene } from '../support/cube-scene.ts';
import { GltfBuilder, sampleFile } from '../support/gltf-builder.ts';

async function inspect(file, ...flags) {
  const { status, stdout, stderr } = await helio('inspect', saved(file), '--json', ...flags);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

const near = (numbers) => numbers.map((value) => expect.closeTo(value, 5));

test("counts, bounds and the tree are in the file's own terms", async () => {
  const file = sampleFile();
  file.json.scenes[0].nodes = [3, 0];
  const found = await inspect(file, '--tree');
  expect(found).toMatchObject({ nodes: 4, meshNodes: 1, triangles: 2, animations: 0, cameras: 2, maxDepth: 1 });
  expect(found.bounds).toEqual({ min: [1.5, 0, -6], max: [3.5, 2, -6] });
  expect(found.tree.map(({ index, name, path }) => [index, name, path])).toEqual([
    [3, 'Plan', 'Plan'],
    [0, 'Café', 'Café'],
    [1, 'Panel', 'Café/Panel'],
    [2, 'Eye', 'Café/Eye'],
  ]);
  expect(found.tree[2].world).toEqual([2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1.5, 0, -6, 1]);
  expect(await inspect(file)).not.toHaveProperty('tree');
});

test('an empty file has no bounds', async () => {
  expect(await inspect(new GltfBuilder(), '--tree')).toMatchObject({ nodes: 0, triangles: 0, bounds: null, tree: [] });
});

test('every copy of a mesh counts, and lines and points are no triangles', async () => {
  const file = new GltfBuilder().show({}, { mode: 2 }, { mode: 0 });
  file.node({ mesh: 0 });
  expect(await inspect(file)).toMatchObject({ meshNodes: 2, triangles: 2, lines: 6, points: 6, meshes: 1 });
});

test('bounds hold the drawn vertices alone, not their turned box or what the file declares', async () => {
  const file = new GltfBuilder();
  const vertices = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 50, 50, 50);
  const POSITION = file.accessor(vertices, 'VEC3', { min: [-9, -9, -9], max: [99, 99, 99] });
  const mesh = file.mesh({ attributes: { POSITION }, indices: file.indices([0, 1, 2]) });
  file.node({ mesh, rotation: [0, 0, Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)] });
  const side = Math.SQRT1_2;
  expect((await inspect(file)).bounds).toEqual({ min: near([-side, 0, 0]), max: near([side, side, 0]) });
});

test('bounds of many turned and mirrored copies are those of a plain scan', async () => {
  let state = 7;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2 ** 30 - 1;
  };
  const points = Array.from({ length: 600 }, () => new Vector3(random(), random(), random()).normalize());
  // Off to one side, so that the geometry has an origin of its own.
  const vertices = new Float32Array(points.flatMap(({ x, y, z }) => [x + 20, y, z]));
  const file = new GltfBuilder();
  const mesh = file.mesh({ mode: 0, attributes: { POSITION: file.positions(vertices) } });
  const [min, max] = [new Vector3().setScalar(Infinity), new Vector3().setScalar(-Infinity)];
  for (let i = 0; i < 300; i++) {
    const turn = new Quaternion(random(), random(), random(), random()).normalize();
    const world = new Matrix4().compose(new Vector3(), turn, new Vector3(i % 2 ? 1 : -1, 1, 1));
    world.multiply(new Matrix4().makeTranslation(-20, 0, 0));
    file.node({ mesh, matrix: world.toArray() });
    for (let at = 0; at < vertices.length; at += 3) {
      const point = new Vector3().fromArray(vertices, at).applyMatrix4(world);
      min.min(point);
      max.max(point);
    }
  }
  expect((await inspect(file)).bounds).toEqual({ min: near(min.toArray()), max: near(max.toArray()) });
});

test('a scene far from the origin keeps its millimetres', async () => {
  const file = new GltfBuilder().show();
  file.json.nodes[0].translation = [8178659.123, 0, 0];
  expect((await inspect(file)).bounds.max).toEqual(near([8178660.123, 1, 0]));
});

test('transforms that overflow are refused, not printed as null', async () => {
  const file = new GltfBuilder();
  for (let i = 0; i < 12; i++) file.node({ scale: [1e30, 1, 1], children: i < 11 ? [i + 1] : undefined });
  expect(await helio('inspect', saved(file), '--json', '--tree')).toMatchObject({ status: 1, stdout: '' });
});

test('warnings go to stderr, and leave the JSON whole', async () => {
  const file = new GltfBuilder().show();
  file.json.animations = [{}, { extensions: { ACME_beat: {} } }];
  const { stdout, stderr } = await helio('inspect', saved(file), '--json');
  expect(JSON.parse(stdout).animations).toBe(2);
  expect(stderr).toMatch(/^warning: model.glb: \/animations\/1\/extensions: [^\n]+\n$/);
});

test('the text form has a table and an outline', async () => {
  const { stdout } = await helio('inspect', saved(sampleFile()), '--tree');
  expect(stdout).toMatch(/^triangles +2$/m);
  expect(stdout).toMatch(/^bounds +\(1.5, 0, -6\) to \(3.5, 2, -6\)$/m);
  expect(stdout).toContain(
    'Café  (node 0)\n  Panel  (node 1, mesh)\n  Eye  (node 2, camera)\nPlan  (node 3, camera)\n',
  );
});

test('names stay text in a terminal, and survive in JSON', async () => {
  const name = '\u001b]0;title\u0007\u009b2J\r\n\u202egpj.exe';
  const file = new GltfBuilder().show();
  file.json.nodes[0].name = file.json.meshes[0].name = name;
  for (const flags of [[], ['--json']]) {
    expect((await helio('inspect', saved(file), '--tree', ...flags)).stdout).toMatch(/^[ -~\n]+$/);
  }
  expect((await inspect(file, '--tree')).tree[0].name).toBe(name);
});

test('a chain 100,000 deep is measured, and its outline grows with its length alone', async () => {
  const count = 100_000;
  const file = new GltfBuilder().show();
  file.json.nodes[0].translation = [1, 0, 0];
  for (let i = 1; i < count; i++) file.node({ name: 'Link', translation: [1, 0, 0], children: [i - 1] });
  expect(await inspect(file)).toMatchObject({ maxDepth: count - 1, bounds: { min: [count, 0, 0] } });
  expect((await helio('inspect', saved(file), '--tree')).stdout.length).toBeLessThan(count * 100);
});

test('counts and bounds take in each row that a saved instance set shows, and tiling refuses it', async () => {
  const { scene, cube } = cubeScene();
  const rows = { positions: [-5, 0, 0, 5, 2, 0, 99, 0, 0], classes: [0, 0, 1], filter: { classes: [0] } };
  instanceSetsOf(scene).set(cube([0, 0, 1]), rows);
  const file = join(folderOf({ 'rows.helio': await saveScene(scene) }), 'rows.helio');
  const found = JSON.parse((await helio('inspect', file, '--json')).stdout);
  expect(found).toMatchObject({
    meshNodes: 1,
    triangles: 24,
    bounds: { min: [-5.5, -0.5, 0.5], max: [5.5, 2.5, 1.5] },
  });
  expect((await helio('tile', file, `${file}.tiles`)).stderr).toMatch(/UNSUPPORTED: .*cannot be tiled/);
});

test("paths that would outgrow the limit are refused before any output, and a shorter chain's are whole", async () => {
  const chainOf = (count) => {
    const file = new GltfBuilder();
    for (let i = 0; i < count; i++) file.node({ name: 'L'.repeat(999), children: i > 0 ? [i - 1] : undefined });
    file.node({ name: 'Beside' });
    return file;
  };
  // 1,000 × (1 + 2 + … + 1,500), less a slash for each, and the 6 of the other node.
  expect(await helio('inspect', saved(chainOf(1500)), '--json', '--tree')).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^helio: LIMIT_EXCEEDED: .* 1,125,748,506 characters.*leave out --json/),
  });
  const { tree } = await inspect(chainOf(3), '--tree');
  expect(tree.map(({ path }) => path.replaceAll('L'.repeat(999), 'L'))).toEqual(['L', 'L/L', 'L/L/L', 'Beside']);
});
