import { Scene } from 'helio-scene';
import { defineComponent } from 'helio-scene/components';
import { getComponentKinds, getLinks } from 'helio-scene/debug';
import { loadScene, saveScene } from 'helio-scene/file';
import { expect, test } from 'vitest';

test("a node's components are found by kind, with those of a file that the program does not know", async () => {
  const saved = new Scene();
  const fields = { points: 'number', attacker: 'node' };
  defineComponent(saved, 'health', fields).set(saved.createNode({ name: 'Lamp', light: { type: 'spot' } }), {
    points: 3,
  });
  const scene = await loadScene(await saveScene(saved));
  const lamp = scene.find('Lamp');
  const kinds = getComponentKinds(scene).filter(({ store }) => store.has(lamp));
  expect(kinds.map(({ name, fields }) => [name, fields])).toEqual([
    ['helio.light', null],
    ['health', fields],
  ]);
  expect(kinds[1].store.get(lamp)).toEqual({ points: 3, attacker: null });
});

test('a resource tells why it failed, until it is set', () => {
  const { materials } = new Scene();
  const material = materials.reserve();
  expect(materials.getFailure(material)).toBeNull();
  materials.fail(material, 'no such file');
  expect(materials.getFailure(material)).toBe('no such file');
  materials.set(material, {});
  expect(materials.getFailure(material)).toBeNull();
});

test('links follow edits, and refuse a stale handle', () => {
  const scene = new Scene();
  const links = getLinks(scene);
  expect(links.firstChild(null)).toBeNull();
  const [a, b] = [scene.createNode(), scene.createNode()];
  expect([links.firstChild(null), links.nextSibling(a), links.nextSibling(b)]).toEqual([a, b, null]);
  const before = links.revision;
  scene.setParent(a, b);
  expect([links.firstChild(null), links.firstChild(b), links.revision > before]).toEqual([b, a, true]);
  scene.destroyNode(a);
  expect(() => links.firstChild(a)).toThrow('STALE_HANDLE');
});
