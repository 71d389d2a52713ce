// The parts of other imports join a scene when they are first asked for, in any order and at any time.
import { Scene } from 'helio-scene';
import { constraintsOf } from 'helio-scene/animation';
import { defineComponent, tagsOf } from 'helio-scene/components';
import { cloneNode, getVariants, historyOf, prefabsOf, reimport, trackChanges, trimMemory } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { physicsProxiesOf, queryTrigger, scriptsOf, trackTriggers, triggersOf } from 'helio-scene/game';
import { raycastAll } from 'helio-scene/queries';
import { expect, test } from 'vitest';
import { codeOf } from '../support/cube-scene.ts';

const PARTS = { historyOf, prefabsOf, tagsOf, scriptsOf, physicsProxiesOf, triggersOf };
const CALLS = {
  cloneNode,
  defineComponent,
  getVariants,
  queryTrigger,
  raycastAll,
  reimport,
  trackChanges,
  trackTriggers,
  trimMemory,
};

/** An engine whose bodies move 1 along X in each step. */
const drifting = (log = []) => ({
  createBody: (_, pose) => ({ ...pose }),
  destroyBody: () => log.push('destroyBody'),
  writePose: (body, pose) => Object.assign(body, pose),
  readPose: ({ position: [x, y, z], quaternion }) => ({ position: [x + 1, y, z], quaternion }),
});

test.each(Object.entries({ ...PARTS, ...CALLS }))('%s refuses what is not a scene', (_, call) => {
  for (const other of [undefined, null, 7, {}]) expect(() => call(other)).toThrow(/INVALID_ARGUMENT: scene must be/);
});

test.each(Object.entries(PARTS))('%s gives one for each scene, and none for a scene that is gone', (_, partOf) => {
  const [scene, other, gone] = [new Scene(), new Scene(), new Scene()];
  gone.dispose();
  expect(new Set([scene, other, scene].map(partOf)).size).toBe(2);
  expect(codeOf(() => partOf(gone))).toBe('DISPOSED');
});

test("a scene with no prefabs refuses another scene's, to instantiate or to refer to", () => {
  const [scene, other] = [new Scene(), new Scene()];
  const prefab = prefabsOf(other).create({ from: other.createNode() });
  const spawners = defineComponent(scene, 'spawner', { what: 'prefab' });
  const node = scene.createNode();
  const calls = [() => scene.instantiate(prefab), () => spawners.set(node, { what: prefab })];
  expect([...calls.map(codeOf), scene.nodeCount, spawners.count]).toEqual([
    'INVALID_ARGUMENT',
    'INVALID_ARGUMENT',
    1,
    0,
  ]);
});

test('scripts run before physics, and that before constraints, whichever joined first', () => {
  const scene = new Scene();
  const [body, follower] = [scene.createNode(), scene.createNode()];
  constraintsOf(scene).set(follower, { copyPosition: body });
  physicsProxiesOf(scene).connect(drifting());
  physicsProxiesOf(scene).set(body, {});
  scriptsOf(scene).define('jump', { update: () => scene.setPosition(body, [10, 0, 0]) });
  scriptsOf(scene).set(body, { run: 'jump' });
  scene.update(1);
  expect(scene.getPosition(follower)).toEqual([11, 0, 0]);
});

test('a program that asks for none of the parts of a file keeps them all, through a copy and an undo', async () => {
  const first = new Scene();
  const source = first.createNode({ name: 'Mine' });
  tagsOf(first).add(source, 'armed');
  triggersOf(first).set(source, { shape: 'sphere', radius: 3 });
  scriptsOf(first).set(source, { run: 'tick' });
  physicsProxiesOf(first).set(source, { data: { kg: 2 } });
  first.instantiate(prefabsOf(first).create({ from: source }, { id: 'mine' }), { name: 'Laid' });
  first.destroyNode(source);

  const tool = await loadScene(await saveScene(first));
  cloneNode(tool, tool.find('Laid'), { name: 'Copy' });
  historyOf(tool).transaction(() => tool.destroyNode(tool.find('Copy')));
  historyOf(tool).undo();
  tool.destroyNode(tool.find('Laid'));
  tool.update(1);

  const last = await loadScene(await saveScene(tool));
  const copy = last.find('Copy');
  const log = [];
  scriptsOf(last).define('tick', { update: ({ scene, node }) => log.push(scene.getName(node)) });
  physicsProxiesOf(last).connect(drifting(log));
  last.update(1);
  expect([...tagsOf(last).nodes('armed'), triggersOf(last).get(copy).radius]).toEqual([copy, 3]);
  expect([prefabsOf(last).getId(prefabsOf(last).of(copy)), last.getPosition(copy)]).toEqual(['mine', [1, 0, 0]]);
  last.dispose();
  expect(log).toEqual(['Copy', 'destroyBody']);
});
