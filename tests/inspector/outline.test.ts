import { Scene } from 'helio-scene';
import { tagsOf } from 'helio-scene/components';
import { expect, test } from 'vitest';
import { random } from '../../bench/worlds/random.ts';
import { NodeSearch } from '../../src/inspector/editing/node-search.ts';
import { inTreeOrder, topmost, walk } from '../../src/inspector/editing/walk.ts';
import { Outline } from '../../src/inspector/hierarchy/outline.ts';

const childrenOf = (scene, node) => (node === null ? scene.getRoots() : scene.getChildren(node));
const below = (scene, node) => childrenOf(scene, node).flatMap((child) => [child, ...below(scene, child)]);

function plainRows(scene, open, parent = null, depth = 0) {
  return childrenOf(scene, parent).flatMap((node, i, siblings) => [
    { node, depth, parent, ordinal: i + 1, siblings: siblings.length },
    ...(open.has(node) ? plainRows(scene, open, node, depth + 1) : []),
  ]);
}

function rowsOf(outline) {
  outline.list();
  return Array.from({ length: outline.count }, (_, row) => ({
    node: outline.nodeAt(row),
    depth: outline.depthOf(row),
    parent: outline.parentOf(row) < 0 ? null : outline.nodeAt(outline.parentOf(row)),
    ordinal: outline.ordinalOf(row),
    siblings: outline.siblingsOf(row),
  }));
}

function find(scene, text) {
  const search = new NodeSearch(scene, text);
  while (!search.isDone) search.advance(0);
  return search.found;
}

test.each([1, 2, 3])('the rows and the walks agree with plain recursion under random edits, seed %i', (seed) => {
  const next = random(seed);
  const scene = new Scene();
  const outline = new Outline(scene);
  outline.setOpen(null, false);
  const open = new Set();
  for (let step = 0; step < 400; step++) {
    const nodes = below(scene, null);
    const any = () => nodes[Math.floor(next() * nodes.length)] ?? null;
    const [node, other, choice] = [any(), next() < 0.1 ? null : any(), next()];
    if (node === null || choice < 0.45) scene.createNode({ parent: other, name: 'abc'[step % 3] });
    else if (choice < 0.47) scene.destroyNode(node);
    else if (choice < 0.6) {
      if (other !== node && !below(scene, node).includes(other)) scene.setParent(node, other);
    } else if (choice < 0.7) {
      outline.openTo(node);
      for (let at = scene.getParent(node); at !== null; at = scene.getParent(at)) open.add(at);
    } else {
      const [opens, deep] = [next() < 0.6, next() < 0.3];
      outline.setOpen(node, opens, deep);
      for (const each of deep ? [node, ...below(scene, node)] : [node]) {
        if (!opens) open.delete(each);
        else if (scene.getChildren(each).length > 0) open.add(each);
      }
    }
    if (step % 4 > 0) continue;
    const all = below(scene, null);
    expect(rowsOf(outline)).toEqual(plainRows(scene, open));
    expect([...walk(scene, null)]).toEqual(all);
    expect(find(scene, 'B')).toEqual(all.filter((each) => scene.getName(each) === 'b'));
    const picked = all.filter(() => next() < 0.2);
    const covered = new Set(picked.flatMap((each) => below(scene, each)));
    expect(inTreeOrder(scene, topmost(scene, picked.toReversed()))).toEqual(
      picked.filter((each) => !covered.has(each)),
    );
  }
});

test("a tree opens on a file's top nodes, however many, and no further", () => {
  const scene = new Scene();
  scene.createNode({ name: 'Sun' });
  const root = scene.createNode({ parent: scene.createNode() });
  const outline = new Outline(scene);
  expect(rowsOf(outline)).toHaveLength(3);
  for (let i = 0; i < 100; i++) scene.createNode({ parent: scene.createNode({ parent: root }) });
  expect(rowsOf(outline)).toHaveLength(103);
});

test('a chain of 200,000 is opened, listed, searched and selected with no recursion', () => {
  const scene = new Scene();
  const chain = [];
  for (let i = 0; i < 200_000; i++) chain.push(scene.createNode({ parent: chain.at(-1) }));
  scene.setName(chain.at(-1), 'End');
  const outline = new Outline(scene);
  outline.list();
  expect(outline.count).toBeLessThan(40);
  outline.openTo(chain.at(-1));
  outline.list();
  expect(outline.depthOf(outline.rowOf(chain.at(-1)))).toBe(199_999);
  expect(find(scene, 'end')).toEqual([chain.at(-1)]);
  expect(topmost(scene, chain.toReversed())).toEqual([chain[0]]);
});

test('a search takes words, types, tags, properties, ids and paths, and reads no sign as a pattern', () => {
  const scene = new Scene();
  const house = scene.createNode({ name: 'House (old)', id: '2O2Fr$t4X7' });
  const properties = { Pset_WallCommon: { IsExternal: true, 'Fire Rating': '2 hours' } };
  const north = scene.createNode({ name: 'North side', parent: house, metadata: { type: 'IfcWall', properties } });
  const south = scene.createNode({ name: 'South side', parent: house });
  tagsOf(scene).add(south, 'sunny');
  const cases = {
    SIDE: [north, south],
    'side sou': [south],
    '"side sou"': [],
    wall: [north],
    '#sunny': [south],
    'isexternal=true': [north],
    'isexternal=false': [],
    '"fire rating=2 h"': [north],
    '2O2Fr$t4X7': [house],
    'House (old)/South side': [south],
    '(old': [house],
    '.*': [],
    '\\': [],
  };
  for (const [text, nodes] of Object.entries(cases)) expect(find(scene, text), text).toEqual(nodes);
});
