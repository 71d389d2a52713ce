import { historyOf } from 'helio-scene/edit';
import { trackTriggers, triggersOf } from 'helio-scene/game';
import { expect, test } from 'vitest';
import { cubeScene } from '../../support/cube-scene.ts';
import { Random } from '../../support/model-math.ts';

function gateScene() {
  const { scene, cube } = cubeScene('auto');
  const trigger = scene.createNode();
  triggersOf(scene).set(trigger, { size: [4, 4, 4] });
  return { scene, trigger, node: cube([0, 0, 0]), tracker: trackTriggers(scene) };
}

test.each([
  ['moves away', ({ scene, node }) => scene.setPosition(node, [2.6, 0, 0])],
  ['is hidden', ({ scene, node }) => scene.setVisible(node, false)],
  ['is destroyed', ({ scene, node }) => scene.destroyNode(node)],
  ['is left behind', ({ scene, trigger }) => scene.setPosition(trigger, [9, 0, 0])],
  ['is on no layer of the trigger', ({ scene, trigger }) => triggersOf(scene).update(trigger, { layers: 2 })],
  ['is in a trigger that is disabled', ({ scene, trigger }) => scene.setEnabled(trigger, false)],
  ['is in a trigger that is taken away', ({ scene, trigger }) => triggersOf(scene).destroy(trigger)],
  ['is in a trigger that is destroyed', ({ scene, trigger }) => scene.destroyNode(trigger)],
])('a node exits once when it %s, and enters again on undo', (_, edit) => {
  const made = gateScene();
  const { scene, trigger, node, tracker } = made;
  expect(tracker.poll()).toEqual([{ type: 'enter', trigger, node }]);
  expect([tracker.poll(), [...tracker.nodesIn(trigger)]]).toEqual([[], [node]]);
  historyOf(scene).transaction(() => edit(made));
  expect(tracker.poll()).toEqual([{ type: 'exit', trigger, node }]);
  expect([tracker.poll(), [...tracker.nodesIn(trigger)]]).toEqual([[], []]);
  historyOf(scene).undo();
  expect(tracker.poll()).toEqual([{ type: 'enter', trigger, node }]);
});

test('the events of wandering cubes add up to the overlaps of their boxes, exits first', () => {
  const { scene, cube } = cubeScene('auto');
  const random = new Random(5);
  const nodes = Array.from({ length: 60 }, () => cube(random.vector(6)));
  const triggers = Array.from({ length: 5 }, () => scene.createNode({ position: random.vector(6) }));
  for (const trigger of triggers) triggersOf(scene).set(trigger, { size: [5, 5, 5] });
  const tracker = trackTriggers(scene);
  const inside = new Set();
  for (let frame = 0; frame < 60; frame++) {
    for (let i = 0; i < 9; i++) scene.setPosition(random.pick([...nodes, ...triggers]), random.vector(6));
    const events = tracker.poll();
    expect(events.map(({ type }) => type).join()).not.toContain('enter,exit');
    for (const { type, trigger, node } of events) {
      expect(inside.delete(`${trigger} ${node}`)).toBe(type === 'exit');
      if (type === 'enter') inside.add(`${trigger} ${node}`);
    }
    const touch = (a, b) => scene.getPosition(a).every((value, i) => Math.abs(value - scene.getPosition(b)[i]) <= 3);
    const pairs = triggers.flatMap((a) => nodes.filter((b) => touch(a, b)).map((b) => `${a} ${b}`));
    expect(inside).toEqual(new Set(pairs));
  }
  expect(inside.size).toBeGreaterThan(5);
});
