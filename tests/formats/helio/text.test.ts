import { execFileSync } from 'node:child_process';
import { Scene } from 'helio-scene';
import { tagsOf } from 'helio-scene/components';
import { loadScene, saveScene } from 'helio-scene/file';
import { expect, test } from 'vitest';
import { folderOf } from '../../support/cli-folder.ts';
import { describeScene } from '../../support/describe-scene.ts';
import { sampleAsset } from '../../support/document-edits.ts';
import { editedScene, handWritten, joinLines, linesOf, refusalOf } from '../../support/saved-files.ts';

const asset = await sampleAsset();
const textOf = async (scene) => Buffer.from(await saveScene(scene, { encoding: 'text' })).toString();

function street() {
  const scene = new Scene();
  const road = scene.createNode({ id: 'road', name: 'Road' });
  for (let i = 0; i < 8; i++) scene.createNode({ id: `lamp ${i}`, parent: road, position: [i, 0, 0] });
  return scene;
}

test('a node is one line, with only what differs from a new one', async () => {
  const scene = new Scene();
  const parent = scene.createNode({ id: 'a', name: 'Car', position: [1, 0.1, 0] });
  scene.createNode({ id: 'b', parent, visible: false, color: [0.1, 0.2, 0.3] });
  tagsOf(scene).add(scene.findById('b'), 'wheel');
  expect((await textOf(scene)).replace(/,"crc":"[\da-f]{8}"/g, '')).toBe(
    `{"format":"helio-scene","version":1}
{"node":"a","name":"Car","position":[1,0.1,0]}
{"node":"b","parent":"a","color":[0.1,0.2,0.3,1],"visible":false,"components":{"helio.tags":{"wheel":true}}}
{"end":true}
`,
  );
});

test('after a load, an edit changes its own line and no other', async () => {
  const before = await textOf(editedScene(3, asset, 150).scene);
  const scene = await loadScene(Buffer.from(before));
  const [first] = scene.getRoots();
  scene.setPosition(first, [7, 7, 7]);
  const added = scene.createNode({ parent: first });
  scene.raycast({ origin: [0, 0, 9], direction: [0, 0, -1] });
  const old = new Set(before.split('\n'));
  const lines = (await textOf(scene)).split('\n');
  expect(lines.filter((line) => !old.has(line)).map((line) => JSON.parse(line).node)).toEqual(
    [first, added].map((node) => scene.getId(node)),
  );
  expect(lines.filter((line) => old.has(line))).toEqual([...old].filter((line) => lines.includes(line)));
  expect(lines).toHaveLength(old.size + 1);
});

test("git merges two people's edits, and the result loads as it is", async () => {
  const base = await textOf(street());
  const [ours, theirs] = [await loadScene(Buffer.from(base)), await loadScene(Buffer.from(base))];
  ours.setName(ours.findById('lamp 1'), 'Ours');
  ours.createNode({ name: 'Bulb', parent: ours.findById('lamp 1') });
  theirs.destroyNode(theirs.findById('lamp 4'));
  theirs.createNode({ name: 'Bench' });
  const cwd = folderOf({ base, ours: await textOf(ours), theirs: await textOf(theirs) });
  const merged = await loadScene(execFileSync('git', ['merge-file', '-p', 'ours', 'base', 'theirs'], { cwd }));
  const found = [merged.find('Road/Ours/Bulb'), merged.find('Bench'), merged.findById('lamp 4')];
  expect([merged.nodeCount, ...found.map((node) => node !== null)]).toEqual([10, true, true, false]);
});

test.each([1, 2, 3, 4])(
  'children may come before their parents, and all before what they use; seed %i',
  async (seed) => {
    const { scene } = editedScene(seed, asset, 150);
    const [header, ...lines] = linesOf(await saveScene(scene, { encoding: 'text' }));
    const end = lines.pop();
    const depths = new Map();
    const keyOf = (line, id) => JSON.stringify([line.prefab, id]);
    for (const line of lines)
      depths.set(keyOf(line, line.node), line.node ? (depths.get(keyOf(line, line.parent ?? '')) ?? 0) + 1 : 0);
    const nodes = lines
      .filter(({ node }) => node)
      .sort((a, b) => depths.get(keyOf(b, b.node)) - depths.get(keyOf(a, a.node)));
    const loaded = await loadScene(joinLines([header, ...nodes, ...lines.filter(({ node }) => !node).reverse(), end]));
    expect(nodes[0].parent).toBeDefined();
    expect(describeScene(loaded)).toEqual(describeScene(scene));
  },
);

test('an edited line is refused until its checksum is deleted, or edits are accepted', async () => {
  const edited = (await textOf(street())).replace('"Road"', '"Lane"');
  expect((await refusalOf(Buffer.from(edited))).message).toMatch(/^INVALID_FILE: scene: line 2: .*delete its "crc"/);
  expect((await loadScene(Buffer.from(edited), { acceptEdits: true })).find('Lane')).not.toBeNull();
  expect((await loadScene(Buffer.from(edited.replace(/(?<="Lane"),"crc":"\w+"/, '')))).find('Lane')).not.toBeNull();
});

test("Windows' line ends, a byte order mark and blank lines do no harm", async () => {
  const text = await textOf(street());
  expect(await textOf(await loadScene(Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n\r\n')}`)))).toBe(text);
});

test('a scene written by hand takes defaults, plain lists and a rough quaternion', async () => {
  const scene = await loadScene(
    handWritten(
      { node: 'sail', parent: 'boat', position: [1, 0, 0], renderer: { mesh: { $mesh: 'm' } } },
      { node: 'boat', quaternion: [0, 1, 0, 1], components: { 'helio.light': { type: 'point' } } },
      { resource: 'mesh', id: 'm', value: { primitives: [{ geometry: { $geometry: 'g' } }] } },
      { resource: 'geometry', id: 'g', value: { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] } },
      { resource: 'material', id: 'unused', counted: true, value: {} },
    ),
  );
  // The quarter turn takes the sail to z = −1, and its face to +X.
  expect(scene.raycast({ origin: [5, 0.2, -1.2], direction: [-1, 0, 0] }).distance).toBeCloseTo(5, 9);
  expect([scene.lights.get(scene.findById('boat')).intensity, scene.materials.count]).toEqual([1, 0]);
});

const holding = (prefab) => ({ 'helio.instance': { prefab: { $prefab: prefab }, nodes: [], pins: [] } });
const FOLLOWS = { component: 'follows', fields: { leader: 'node' } };

test.each([
  [[{ node: 'a' }, { node: 'a' }], 'line 3: the id "a" is taken by line 2'],
  [[{ node: 'a', parent: 'gone' }], 'line 2: no node has the id "gone"'],
  [
    [
      { node: 'a', parent: 'b' },
      { node: 'b', parent: 'b' },
    ],
    'node "b" is its own ancestor',
  ],
  [[{ node: 'a', postion: [1, 2, 3] }], 'line 2: a "node" line cannot have the key "postion"'],
  [[{ node: 'a', scale: [1, 2] }], 'line 2: "scale" must be 3 finite numbers'],
  [[{ name: 'a' }], 'line 2: a line must have the key'],
  [[{ node: 'a', renderer: { mesh: { $mesh: 'm' } } }], 'node "a": no resource of the kind "mesh" has the id "m"'],
  [[{ node: 'a', components: { health: {} } }], '"health" is not declared'],
  [[{ node: 'a', components: { 'helio.light': { type: 'laser' } } }], 'node "a": "helio.light": type must be one of'],
  [[{ node: 'a', components: { 'helio.scripts': { run: { length: 4e9 } } } }], 'an object stands where a list should'],
  [[{ node: 'a', components: { 'helio.metadata': { $price: 1, b: 2 } } }], 'takes a second $'],
  [[FOLLOWS, { node: 'a', components: { follows: { leader: 1 } } }], 'write it as {"$node":…}'],
  [[FOLLOWS, FOLLOWS], 'declared twice'],
  [[{ resource: 'geometry', id: 'g', value: { positions: { $f32: 'AAA=' } } }], '2 bytes are no whole number of $f32'],
  [
    [{ resource: 'geometry', id: 'g', value: { positions: [0, 0, 0], indices: [0, 0, 1] } }],
    'geometry "g": indices[2]',
  ],
  [
    [
      { resource: 'mesh', id: 'm' },
      { resource: 'mesh', id: 'm' },
    ],
    'the id "m" is taken',
  ],
  [[{ resource: 'texture', id: 't', value: { image: { sameAs: 't' } } }], 'has an image of its own'],
  [[{ node: 'a', prefab: 'p' }], 'the prefab "p", which the file lacks'],
  [[{ resource: 'prefab', id: 'p', value: {} }], 'exactly one root'],
  [
    [
      { resource: 'prefab', id: 'p', value: {} },
      { node: 'a', prefab: 'p', components: holding('p') },
    ],
    'holds itself',
  ],
  [[{ end: true }, { node: 'a' }], 'line 3: the line comes after the end'],
])('%j is refused', async (lines, message) => {
  expect(await refusalOf(handWritten(...lines))).toMatchObject({
    code: 'INVALID_FILE',
    message: expect.stringContaining(message),
  });
});

test('a conflict marker is named, and deep nesting is a limit', async () => {
  const withLine = (line) => Buffer.from(handWritten({ node: 'x' }).toString().replace('{"node":"x"}', line));
  expect((await refusalOf(withLine('<<<<<<< HEAD'))).message).toContain('line 2: a merge conflict is not resolved');
  const deep = `{"node":"a","components":{"helio.metadata":{"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}}}`;
  expect((await refusalOf(withLine(deep))).code).toBe('LIMIT_EXCEEDED');
});

test('a small file cannot ask for a large default on each of many nodes', async () => {
  const declaration = { component: 'c', fields: { notes: 'json' }, defaults: { notes: new Array(50_000).fill(0) } };
  const nodes = Array.from({ length: 1000 }, (_, i) => ({ node: `n${i}`, components: { c: {} } }));
  expect((await refusalOf(handWritten(declaration, ...nodes))).code).toBe('LIMIT_EXCEEDED');
  expect((await loadScene(handWritten(declaration, nodes[0]))).nodeCount).toBe(1);
});
