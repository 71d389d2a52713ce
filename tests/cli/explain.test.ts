import { expect, test } from 'vitest';
import { helio, saved } from '../support/cli-run.ts';
import { GltfBuilder } from '../support/gltf-builder.ts';

/** `Front` looks along −Z and `Back` along +Z, both from the origin and 90° high. */
function street() {
  const file = new GltfBuilder();
  const mesh = file.mesh();
  const camera = () => file.add('cameras', { type: 'perspective', perspective: { yfov: Math.PI / 2, znear: 0.1 } });
  const [front, back] = [camera(), camera()];
  file.node({ name: 'Back', camera: back, rotation: [0, 1, 0, 0] });
  file.node({ name: 'Front', camera: front });
  const children = [
    file.node({ name: 'Ahead', mesh, translation: [0, 0, -10] }),
    file.node({ name: 'Behind', mesh, translation: [0, 0, 10] }),
    file.node({ name: 'Aside', mesh, translation: [25, 0, -10] }),
  ];
  file.node({ name: 'Street', children });
  return saved(file);
}

async function explain(...args) {
  const { status, stdout, stderr } = await helio('explain', '--json', ...args);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test("the file's first camera is used unless another is named", async () => {
  const file = street();
  expect(await explain(file, 'Street/Ahead')).toMatchObject({ drawn: true, camera: 'Front' });
  expect(await explain(file, 'Street/Behind')).toMatchObject({ drawn: false, stage: 'visibility' });
  expect(await explain(file, 'Street/Behind', '--camera', 'Back')).toMatchObject({ drawn: true, camera: 'Back' });
});

test('a wider picture shows more', async () => {
  const file = street();
  expect((await explain(file, 'Street/Aside', '--size', '200x100')).drawn).toBe(false);
  expect((await explain(file, 'Street/Aside', '--size', '300x100')).drawn).toBe(true);
});

test('the text names the verdict, the stage and each step, and a node that is not drawn is no failure', async () => {
  const { status, stdout } = await helio('explain', street(), 'Street/Behind');
  expect(status).toBe(0);
  expect(stdout).toMatch(/^"Street\/Behind" is not drawn.*\nstage +visibility\nreason +outside-frustum\ncamera +Front/);
  expect(stdout).toMatch(/pass +world[\s\S]+STOP +visibility/);
});

test('an unknown path or camera is bad input, and the message offers what is there', async () => {
  const file = street();
  const refusal = (text) => ({ status: 1, stdout: '', stderr: expect.stringContaining(text) });
  expect(await helio('explain', file, 'ahead')).toEqual(refusal('did you mean "Street/Ahead"?'));
  expect(await helio('explain', file, 'model/Nothing')).toEqual(refusal('no node has the path "model/Nothing"'));
  expect(await helio('explain', file, 'Street', '--camera', 'Top')).toEqual(refusal('the file has "Front", "Back"'));
});

test('every path that inspect prints leads to its node, whatever the names', async () => {
  const file = new GltfBuilder();
  const mesh = file.mesh();
  const names = ['Wheel', 'Wheel', undefined, undefined, 'a/b', '--json', 'Wheel[1]', 'line\nbreak'];
  for (const [i, name] of names.entries()) file.node({ name, mesh: i % 2 ? mesh : undefined });
  const path = saved(file);
  const { tree } = JSON.parse((await helio('inspect', path, '--json', '--tree')).stdout);
  const verdicts = [];
  for (const node of tree) verdicts.push((await explain(path, '--', node.path)).drawn);
  expect(verdicts).toEqual(names.map((_, i) => i % 2 === 1));
});

test('a name that only one node has stands for its path', async () => {
  expect(await explain(street(), 'Behind')).toMatchObject({ path: 'Street/Behind', drawn: false });
  const file = new GltfBuilder();
  for (const name of ['A', 'B']) file.node({ name, children: [file.node({ name: 'Wheel' })] });
  expect((await helio('explain', saved(file), 'Wheel')).stderr).toContain('did you mean "A/Wheel" or "B/Wheel"?');
});

test('the text goes on from a group to its first mesh, and not from a leaf to the next node', async () => {
  const file = street();
  expect((await helio('explain', file, 'Street')).stdout).toMatch(/with a mesh:\n"Street\/Ahead" is drawn/);
  expect((await helio('explain', file, 'Front')).stdout).not.toContain('descendant');
});
