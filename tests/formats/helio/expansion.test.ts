// Small files that claim much, or that multiply one large thing by many users of it.

import { loadScene } from 'helio-scene/file';
import { expect, test } from 'vitest';
import { joinLines, refusalOf } from '../../support/saved-files.ts';
import { times } from '../../support/times.ts';

const fileOf = (lines) => joinLines([{ format: 'helio-scene', version: 1 }, ...lines, { end: true }]);
const nodes = (count, fieldsOf) => times(count, (i) => ({ node: `n${i}`, ...fieldsOf(i) }));

const MANY = 3000;
const renderer = { mesh: { $mesh: 'm' } };
const mesh = [
  { resource: 'geometry', id: 'g', value: { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] } },
  { resource: 'mesh', id: 'm', value: { primitives: times(MANY, () => ({ geometry: { $geometry: 'g' } })) } },
];
const chain = (length) =>
  times(length, (i) => ({
    resource: 'link',
    id: `${i}`,
    counted: true,
    value: i > 0 ? { to: { $link: `${i - 1}` } } : {},
  }));

test.each([
  [
    'renderers times primitives',
    [...mesh, ...nodes(MANY, (i) => ({ renderer: { ...renderer, layers: i } }))],
    'primitives',
  ],
  [
    'morphed nodes times primitives',
    [...mesh, ...nodes(MANY, () => ({ renderer, components: { 'helio.morph': { weights: [] } } }))],
    'primitives',
  ],
  [
    'animations times tracks',
    [
      {
        resource: 'clip',
        id: 'c',
        value: { tracks: times(2 * MANY, (target) => ({ target, property: 'visible', times: [0], values: [1] })) },
      },
      ...nodes(MANY, () => ({ components: { 'helio.animation': { playbacks: [{ clip: { $clip: 'c' } }] } } })),
    ],
    'tracks',
  ],
  ['a long chain of resources', chain(513), 'more than 512 deep'],
  ['endless kinds that are declared', times(4097, (i) => ({ component: `k${i}`, fields: {} })), '4096 kinds'],
  ['endless kinds that are unknown', nodes(4097, (i) => ({ components: { [`helio.k${i}`]: {} } })), '4096 kinds'],
])('LIMIT_EXCEEDED for %s', async (_, lines, cause) => {
  expect(await refusalOf(fileOf(lines))).toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining(cause),
  });
});

test('the longest chain of resources is freed', async () => {
  expect((await loadScene(fileOf(chain(512)))).nodeCount).toBe(0);
});

test('nodes that share a renderer count as one', async () => {
  expect((await loadScene(fileOf([...mesh, ...nodes(MANY, () => ({ renderer }))]))).nodeCount).toBe(MANY);
});

test('prefabs that each nest the last one twice are not unfolded', async () => {
  const link = (node, i) => ({
    'helio.instance': { prefab: { $prefab: `p${i}` }, nodes: [{ $node: node }], pins: [] },
  });
  const prefabs = times(100, (i) => [
    { resource: 'prefab', id: `p${i}`, value: {} },
    { node: 'top', prefab: `p${i}` },
    ...(i > 0 ? ['a', 'b'] : []).map((node) => ({
      node,
      parent: 'top',
      prefab: `p${i}`,
      components: link(node, i - 1),
    })),
  ]);
  const scene = await loadScene(fileOf([...prefabs.flat(), { node: 'x', components: link('x', 99) }]));
  scene.update();
  expect(scene.nodeCount).toBe(1);
});

test("the parser's words reach a message with no control character", async () => {
  const file = Buffer.from('{"format":"helio-scene","version":1}\n{"node":\x1b[2J}\n');
  expect((await refusalOf(file)).message).toMatch(/^INVALID_FILE: scene: line 2: [ -~]+$/);
});

test('an object in place of a reference is refused in plain words', async () => {
  const components = { 'helio.instance': { prefab: { toString: 0, valueOf: 0 }, nodes: [], pins: [] } };
  expect((await refusalOf(fileOf([{ node: 'a', components }]))).message).toContain(
    'a reference to a prefab is missing',
  );
});
