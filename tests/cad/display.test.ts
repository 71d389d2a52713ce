// Hiding, isolating, ghosting and highlighting, as views, queries and the history see them.

import {
  getDisplayMode,
  getDisplayState,
  ghost,
  hide,
  highlight,
  isolate,
  setDisplayState,
  show,
  showAll,
} from 'helio-scene/cad';
import { chunksOf } from 'helio-scene/chunks';
import { cloneNode, historyOf, trackChanges } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { getDraws, getVisibleLights, queryBox, queryNearest, raycastAll } from 'helio-scene/queries';
import { describe, expect, test } from 'vitest';
import { feedOf } from '../../src/view/feed/view-feed.ts';
import { codeOf, cubeScene, from, KERNELS, nodesOf, seen, sorted, squareView, turn } from '../support/cube-scene.ts';
import { mustEqual, Random } from '../support/model-math.ts';

const ALL = { min: [-1e3, -1e3, -1e3], max: [1e3, 1e3, 1e3] };

/** Cube `a` under `group` at the origin, and `b` behind it. */
function pair() {
  const { scene, cube, mesh } = cubeScene();
  const group = scene.createNode({ name: 'Group' });
  const a = cube([0, 0, 0], { name: 'A', parent: group });
  const b = cube([0, 0, -5], { name: 'B' });
  return { scene, cube, mesh, group, a, b, view: squareView(scene, { position: [0, 0, 10] }) };
}

function explained(view, node) {
  view.cull();
  const { drawn, stage, reason, evidence } = view.explain(node);
  return [drawn, stage, reason, evidence.culprit];
}

describe('drawing, picking and explain share one rule', () => {
  test.each([
    ['hide', ({ scene, group }) => hide(scene, group), [false, 'visibility', 'part-hidden'], 'group'],
    ['isolate', ({ scene, b }) => isolate(scene, [b]), [false, 'visibility', 'not-isolated'], 'b'],
    ['ghost', ({ scene, group }) => ghost(scene, group), [true, 'draw', 'ghosted'], 'group'],
    ['isolate with ghosts', ({ scene, b }) => isolate(scene, b, { ghost: true }), [true, 'draw', 'ghosted'], 'b'],
  ])('%s', (_, act, verdict, culprit) => {
    const made = pair();
    const { scene, view, a, b } = made;
    act(made);
    expect(scene.raycast(from(0.1, 0.2))).toMatchObject({ node: b, distance: 14.5 });
    expect(scene.raycast(from(0.1, 0.2), { hidden: true })).toMatchObject({ node: a, distance: 9.5 });
    expect(view.pick(500, 500).node).toBe(b);
    expect(queryNearest(scene, [0, 0, 0]).node).toBe(b);
    expect(seen(view)).toEqual([b]);
    expect(nodesOf(getDraws(view, 'picking'))).toEqual([b]);
    expect(nodesOf(getDraws(view, 'ghost'))).toEqual(verdict[0] ? [a] : []);
    expect(explained(view, a)).toEqual([...verdict, made[culprit]]);
    expect(view.explain(a).message).toContain(culprit === 'b' ? '"B"' : '"Group"');
    showAll(scene);
    expect(raycastAll(scene, from(0.1, 0.2)).map(({ node }) => node)).toEqual([a, b]);
    expect(explained(view, a)).toEqual([true, 'draw', 'drawn', undefined]);
  });

  test('a ghost out of view is explained as any node is', () => {
    const { scene, view, cube } = pair();
    const behind = cube([0, 0, 20]);
    ghost(scene, behind);
    expect(explained(view, behind).slice(0, 3)).toEqual([false, 'visibility', 'outside-frustum']);
  });
});

test("the user's own switches and colours stay, and lights shine on", () => {
  const { scene, view, group, a, b } = pair();
  const sun = scene.createNode({ quaternion: turn([1, 0, 0], -90), light: { type: 'directional', castShadow: true } });
  scene.setVisible(a, false);
  scene.setHighlight(b, [0, 1, 0, 1]);
  isolate(scene, group);
  highlight(scene, b);
  expect(seen(view)).toEqual([]);
  expect([...getVisibleLights(view)]).toEqual([sun]);
  expect([scene.isVisible(b), scene.getVisible(a), scene.getHighlight(b)]).toEqual([true, false, [0, 1, 0, 1]]);
  showAll(scene);
  expect(seen(view)).toEqual([b]);
  expect(nodesOf(getDraws(view, 'shadow'))).toEqual([b]);
  ghost(scene, b);
  expect(getDraws(view, 'shadow')).toEqual([]);
});

test('isolating in a large assembly looks at the subassembly alone, and touches no box', () => {
  const { scene, cube } = cubeScene();
  const groups = Array.from({ length: 200 }, () => scene.createNode());
  for (let i = 0; i < 20_000; i++) cube([(i % 141) - 70, Math.floor(i / 141) - 70, 0], { parent: groups[i % 200] });
  const view = squareView(scene, { position: [0, 0, 100] });
  scene.update();
  isolate(scene, groups[7]);
  expect(scene.update()).toMatchObject({ transformsUpdated: 0, boundsUpdated: 0, staticChangeCount: 0 });
  expect(seen(view)).toEqual(sorted(scene.getChildren(groups[7])));
  expect(view.stats.boxesTested).toBe(100);
  showAll(scene);
  expect(scene.update()).toMatchObject({ transformsUpdated: 0, boundsUpdated: 0, staticChangeCount: 0 });
  expect(seen(view)).toHaveLength(20_000);
});

test('a chain of 100,000 nodes, all named at once, takes no longer than its length', () => {
  const { scene } = cubeScene();
  const chain = [scene.createNode()];
  while (chain.length < 100_000) chain.push(scene.createNode({ parent: chain.at(-1) }));
  const upwards = chain.toReversed();
  for (const act of [hide, ghost, highlight, show, isolate]) historyOf(scene).transaction(() => act(scene, upwards));
  historyOf(scene).undo();
  historyOf(scene).undo();
  expect(getDisplayMode(scene, chain.at(-1))).toBe('ghosted');
});

test('a proxy stands for its chunk only while all of that shows alike', () => {
  const { scene, cube, mesh } = cubeScene();
  for (let i = 0; i < 100; i++) scene.createNode();
  const block = scene.createNode({ position: [0, 0, -5000] });
  const parts = [cube([0, 0, 0], { parent: block }), cube([2, 0, 0], { parent: block })];
  chunksOf(scene).set(block, { proxy: { mesh, error: 1 } });
  const view = squareView(scene);
  isolate(scene, block);
  expect(seen(view)).toEqual([block]);
  hide(scene, parts[0]);
  expect(seen(view)).toEqual([parts[1]]);
  expect(view.explain(parts[1]).reason).toBe('drawn');
  isolate(scene, parts[0]);
  expect(seen(view)).toEqual([parts[0]]);
  chunksOf(scene).update(block, { attached: false });
  expect(seen(view)).toEqual([]);
  chunksOf(scene).update(block, { attached: true });
  ghost(scene, block);
  expect([seen(view), nodesOf(getDraws(view, 'ghost'))]).toEqual([[], [block]]);
});

test('the state is not saved with the scene, and can be put on the loaded one', async () => {
  const { scene, group, a, b } = pair();
  isolate(scene, group, { ghost: true });
  hide(scene, a);
  highlight(scene, b, { name: 'hover', color: [0, 0, 1] });
  const [groupId, aId, bId] = [group, a, b].map((node) => scene.getId(node));
  const state = JSON.parse(JSON.stringify(getDisplayState(scene)));
  const highlights = [{ name: 'hover', color: [0, 0, 1, 1], nodes: [bId] }];
  expect(state).toEqual({ rest: 'ghosted', shown: [groupId], ghosted: [], hidden: [aId], highlights });

  const loaded = await loadScene(await saveScene(scene));
  const modes = () => [groupId, aId, bId].map((id) => getDisplayMode(loaded, loaded.findById(id)));
  expect(modes()).toEqual(['shown', 'shown', 'shown']);
  setDisplayState(loaded, { ...state, hidden: [aId, 'no such node'] });
  expect(modes()).toEqual(['shown', 'hidden', 'ghosted']);
  expect(getDisplayState(loaded)).toEqual(state);
});

test.each([true, false])('a child that was moved in between two others is hidden with them (older: %s)', (isOlder) => {
  const { scene, cube } = cubeScene();
  const older = cube();
  const group = scene.createNode();
  const children = [cube([0, 0, 0], { parent: group }), cube([0, 0, 0], { parent: group })];
  const [other, newer] = [cube(), cube()];
  const moved = isOlder ? older : newer;
  scene.setParent(moved, group, { before: children[1] });
  hide(scene, group);
  expect([...children, moved, other].map((node) => getDisplayMode(scene, node))).toEqual([
    'hidden',
    'hidden',
    'hidden',
    'shown',
  ]);
});

test('a change tracker hears of the marks that come and go', () => {
  const { scene, group, b } = pair();
  const tracker = trackChanges(scene);
  tracker.poll();
  const changedBy = (act, nodes) => {
    act(scene, nodes);
    return sorted(tracker.poll().changed);
  };
  expect([changedBy(hide, group), changedBy(isolate, b), changedBy(showAll)]).toEqual([[group], [group, b], [b]]);
});

test('a call that is refused changes nothing', () => {
  const { scene, a, b, cube } = pair();
  const gone = cube();
  scene.destroyNode(gone);
  hide(scene, a);
  for (let i = 0; i < 32; i++) highlight(scene, a, { name: `set ${i}` });
  const before = getDisplayState(scene);
  for (const act of [hide, show, ghost, isolate, highlight]) {
    expect(codeOf(() => act(scene, [b, gone]))).toBe('STALE_HANDLE');
    expect(codeOf(() => act(scene, null))).toBe('INVALID_ARGUMENT');
  }
  expect(codeOf(() => highlight(scene, b))).toBe('LIMIT_EXCEEDED');
  expect(codeOf(() => isolate(scene, b, { ghost: 1 }))).toBe('INVALID_ARGUMENT');
  for (const state of [null, { rest: 'gone' }, { hidden: [b] }, { highlights: [{ name: 'x', nodes: [] }] }])
    expect(codeOf(() => setDisplayState(scene, state))).toBe('INVALID_ARGUMENT');
  expect(getDisplayState(scene)).toEqual(before);
  scene.dispose();
  expect(codeOf(() => showAll(scene))).toBe('DISPOSED');
});

describe.each(KERNELS)('random edits on the %s kernels', (kernels) => {
  test.each([1, 2])('agree with a walk up the tree (seed %i)', (seed) => {
    const random = new Random(seed);
    const { scene, cube } = cubeScene(kernels);
    const view = squareView(scene, { position: [0, 0, 100] });
    const made = [];
    const live = () => made.filter((node) => scene.has(node));
    const add = (parent) => made.push(cube(random.vector(1), { parent }));
    const upFrom = (node) => (node === null ? [] : [node, ...upFrom(scene.getParent(node))]);
    // With an even seed, they are made depth first, so each subtree starts as one run of rows.
    for (let i = 0; i < 150; i++) add(random.pick(seed % 2 ? [null, ...made] : [null, ...upFrom(made.at(-1) ?? null)]));

    let model = { rest: 'shown', marks: new Map(), sets: new Map() };
    const [done, undone] = [[], []];
    const mark = (act, mode) => (nodes) => {
      const marks = new Map(model.marks);
      for (const node of live()) if (upFrom(node).some((above) => nodes.includes(above))) marks.delete(node);
      // `show` leaves no mark on a node that is shown without one.
      const needs = (node) => {
        const above = upFrom(scene.getParent(node));
        return mode !== 'shown' || (modeOf(scene.getParent(node)) !== 'shown' && !above.some((n) => nodes.includes(n)));
      };
      for (const node of nodes.filter(needs)) marks.set(node, mode);
      act(scene, nodes);
      model = { ...model, marks };
    };
    const modeOf = (node) => model.marks.get(upFrom(node).find((above) => model.marks.has(above))) ?? model.rest;
    const edits = [
      mark(hide, 'hidden'),
      mark(ghost, 'ghosted'),
      mark(show, 'shown'),
      (nodes, ghosts = random.chance(0.5)) => {
        isolate(scene, nodes, { ghost: ghosts });
        model = { ...model, rest: ghosts ? 'ghosted' : 'hidden', marks: new Map(nodes.map((node) => [node, 'shown'])) };
      },
      () => {
        showAll(scene);
        model = { ...model, rest: 'shown', marks: new Map() };
      },
      (nodes, name = random.pick(['a', 'b', 'c']), color = [random.next(), 0, 0, 1]) => {
        const clears = random.chance(0.3);
        highlight(scene, clears ? [] : nodes, { name, color });
        model = { ...model, sets: new Map(model.sets).set(name, { nodes, color }) };
        if (clears) model.sets.delete(name);
      },
      (nodes) => nodes.forEach(add),
      ([node]) => made.push(...subtree(cloneNode(scene, node))),
      ([node]) => live().length > 100 && subtree(node).length < 30 && scene.destroyNode(node),
      ([node], parent = random.pick(live())) => upFrom(parent).includes(node) || scene.setParent(node, parent),
    ];
    const subtree = (node) => [node, ...scene.getChildren(node).flatMap(subtree)];

    for (let step = 0; step < 250; step++) {
      const [source, target, move] = random.chance(0.7) ? [done, undone, 'undo'] : [undone, done, 'redo'];
      if (random.chance(0.3) && source.length > 0) {
        historyOf(scene)[move]();
        target.push(model);
        model = source.pop();
      } else {
        done.push(model);
        undone.length = 0;
        const nodes = Array.from({ length: 1 + random.below(3) }, () => random.pick(live().slice(-300)));
        historyOf(scene).transaction(() => {
          scene.setName(nodes[0], `step ${step}`);
          random.pick(edits)(nodes);
        });
      }
      if (random.chance(0.3)) continue;
      const nodes = sorted(live());
      const modes = nodes.map(modeOf);
      const those = (mode) => nodes.filter((_, i) => modes[i] === mode);
      mustEqual(
        nodes.map((node) => getDisplayMode(scene, node)),
        modes,
        'modes',
      );
      mustEqual(seen(view), those('shown'), 'the visibility list');
      mustEqual(sorted(nodesOf(getDraws(view, 'ghost'))), those('ghosted'), 'ghosts');
      mustEqual(sorted(queryBox(scene, ALL)), those('shown'), 'a query');
      const { subtreeHighlights } = feedOf(view).instances;
      const slots = new Map(Array.from(feedOf(view).copyNodesBySlot(), (node, slot) => [node, slot]));
      const sets = [...model.sets.values()];
      mustEqual(
        nodes.map((node) => subtreeHighlights?.colorAt(slots.get(node)) ?? null),
        nodes.map((node) => sets.findLast((set) => upFrom(node).some((n) => set.nodes.includes(n)))?.color ?? null),
        'highlights',
      );
    }
    expect(done.length).toBeGreaterThan(50);
  });
});
