import { Scene } from 'helio-scene';
import { cloneNode, historyOf } from 'helio-scene/edit';
import { scriptsOf } from 'helio-scene/game';
import { expect, test } from 'vitest';
import { codeOf, cubeScene, seen, squareView } from '../support/cube-scene.ts';

/** `add(name, parent)` makes a node whose hooks are logged; `frame()` updates, and returns what was logged since. */
function logged(update = undefined) {
  const scene = new Scene();
  const log = [];
  scriptsOf(scene).define('log', {
    start: ({ data }) => log.push(`start ${data.name}`),
    update(context, dt) {
      log.push(context.data.name);
      update?.(context, dt);
    },
    destroy: ({ data }) => log.push(`destroy ${data.name}`),
  });
  const add = (name, parent = null) => {
    const node = scene.createNode({ name, parent });
    scriptsOf(scene).set(node, { run: 'log', data: { name } });
    return node;
  };
  const frame = () => {
    scene.update(0.5);
    return log.splice(0);
  };
  return { scene, log, add, frame };
}

test('scripts start once, and run in the order of the tree, not of creation', () => {
  const { scene, add, frame } = logged();
  const [c, b, a] = ['c', 'b', 'a'].map((name) => add(name));
  const d = add('d');
  scene.setParent(b, a);
  scene.setParent(c, scene.createNode({ parent: b }));
  expect(frame()).toEqual(['start a', 'a', 'start b', 'b', 'start c', 'c', 'start d', 'd']);
  scene.setParent(d, a, { before: b });
  expect(frame()).toEqual(['a', 'd', 'b', 'c']);
});

test('what a script moves is drawn there in the same frame', () => {
  const { scene, cube } = cubeScene();
  const node = cube([0, 0, 10]);
  scriptsOf(scene).define('fly', {
    update: ({ node, data }, dt) => scene.setPosition(node, [0, 0, scene.getPosition(node)[2] + data.speed * dt]),
  });
  scriptsOf(scene).set(node, { run: 'fly', data: { speed: -80 } });
  expect(scene.update(0.25).transformsUpdated).toBe(1);
  expect([scene.getWorldPosition(node), seen(squareView(scene))]).toEqual([[0, 0, -10], [node]]);
});

test('a script that destroys its node on meeting it makes no other miss its turn', () => {
  const { scene, add, frame } = logged(({ node, data }) => data.name < 'c' && scene.destroyNode(node));
  const parent = scene.createNode();
  const [, , c, d] = ['a', 'b', 'c', 'd'].map((name) => add(name, parent));
  expect(frame().filter((line) => !line.startsWith('start'))).toEqual(['a', 'destroy a', 'b', 'destroy b', 'c', 'd']);
  expect(scene.getChildren(parent)).toEqual([c, d]);
});

test('a node that is destroyed before its turn does not run, a moved one runs once, and a new one waits a frame', () => {
  let edit = null;
  const { scene, add, frame } = logged(({ data }) => data.name === 'b' && edit?.());
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((name) => add(name));
  frame();
  edit = () => {
    scene.destroyNode(c);
    scene.setParent(a, d);
    add('e', b);
    edit = null;
  };
  expect(frame()).toEqual(['a', 'b', 'destroy c', 'd']);
  expect(frame()).toEqual(['b', 'start e', 'e', 'd', 'a']);
});

test('scripts rest while their subtree is disabled, keep their state, and run on while it is only hidden', () => {
  const counts = [];
  const { scene, add, frame } = logged(({ state }) => {
    state.count = (state.count ?? 0) + 1;
    counts.push(state.count);
  });
  const group = scene.createNode();
  add('a', scene.createNode({ parent: group }));
  frame();
  scene.setEnabled(group, false);
  expect(frame()).toEqual([]);
  scene.setEnabled(group, true);
  scene.setVisible(group, false);
  expect([frame(), counts]).toEqual([['a'], [1, 2]]);
});

test('destroy hooks run children first, while the nodes can still be read, and only after a start', () => {
  const { scene, log, add, frame } = logged();
  const root = add('root');
  const child = add('child', root);
  scriptsOf(scene).define('read', { destroy: ({ node }) => log.push(scene.getPath(node)) });
  scriptsOf(scene).update(child, { run: ['log', 'read'] });
  frame();
  add('unstarted', root);
  scene.destroyNode(root);
  expect([log.splice(0), frame()]).toEqual([['destroy child', 'root/child', 'destroy root'], []]);
});

test('a script ends once, whether it is taken away, undone or disposed of', () => {
  const { scene, log, add, frame } = logged();
  const [a] = [add('a'), add('b'), historyOf(scene).transaction(() => add('c'))];
  frame();
  scriptsOf(scene).destroy(a);
  historyOf(scene).undo();
  expect(frame()).toEqual(['destroy a', 'destroy c', 'b']);
  scene.dispose();
  expect(log).toEqual(['destroy b']);
});

test('a script waits for its definition, and a copy starts with a state of its own', () => {
  const scene = new Scene();
  const node = scene.createNode();
  scriptsOf(scene).set(node, { run: 'late' });
  scene.update(1);
  const states = new Set();
  scriptsOf(scene).define('late', { update: ({ state }) => states.add(state) });
  scene.update(1);
  cloneNode(scene, node);
  scene.update(1);
  expect(states.size).toBe(2);
});

test('a script cannot call update, and one that throws leaves the scene able to go on', () => {
  let calls = 0;
  const { scene, add, frame } = logged(() => calls++ === 0 && scene.update());
  add('a');
  expect(codeOf(frame)).toBe('CONFLICT');
  expect(frame()).toEqual(['start a', 'a', 'a']);
  for (const dt of [NaN, -1, '1']) expect(codeOf(() => scene.update(dt))).toBe('INVALID_ARGUMENT');
});
