import { Scene } from 'helio-scene';
import { defineComponent } from 'helio-scene/components';
import { cloneNode, historyOf, prefabsOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { describe, expect, test } from 'vitest';
import { ENCODINGS, handWritten, linesOf, reloaded } from '../../support/saved-files.ts';

const linesIn = async (scene) => linesOf(await saveScene(scene, { encoding: 'text' })).slice(1, -1);

describe.each(ENCODINGS)('through the %s encoding', (encoding) => {
  test("another program's component survives a program that never defines it, and follows a copy", async () => {
    const FIELDS = { hinge: 'node', paint: 'material', speed: 'number' };
    const scene = new Scene();
    const door = scene.createNode({ name: 'Door' });
    const hinge = scene.createNode({ name: 'Hinge', parent: door });
    defineComponent(scene, 'door', FIELDS, { speed: 2 }).set(door, {
      hinge,
      paint: scene.materials.create({}, { id: 'red' }),
    });

    const tool = await reloaded(scene, encoding);
    tool.setParent(cloneNode(tool, tool.find('Door'), { name: 'Copy' }), null, { before: tool.find('Door') });
    expect(() => tool.materials.destroy(tool.materials.findById('red'))).toThrow('IN_USE');

    const back = await reloaded(tool, encoding);
    const doors = defineComponent(back, 'door', FIELDS);
    for (const name of ['Door', 'Copy']) {
      expect(doors.get(back.find(name))).toEqual({
        hinge: back.find(`${name}/Hinge`),
        paint: back.materials.findById('red'),
        speed: 2,
      });
    }
  });

  test('a field that only a newer program knows survives an edit by an older one', async () => {
    const scene = new Scene();
    defineComponent(scene, 'unit', { health: 'number', shield: 'number' }).set(scene.createNode(), { shield: 5 });
    const older = await reloaded(scene, encoding);
    defineComponent(older, 'unit', { health: 'number' }).set(older.getRoots()[0], { health: 1 });
    expect((await linesIn(await reloaded(older, encoding)))[1].components).toEqual({ unit: { health: 1, shield: 5 } });
  });

  const material = { resource: 'material', id: 'm', counted: true };
  const sound = {
    resource: 'sound',
    id: 'horn',
    counted: true,
    value: { samples: { $i16: 'AQD//w==' }, gain: { $number: 'Infinity' }, look: { $material: 'm' } },
  };
  const speaker = (target) => ({ 'helio.speaker': { clips: [{ $sound: 'horn' }], aim: { at: target }, $$own: 1 } });
  const FUTURE = [
    material,
    sound,
    { node: 'car', components: speaker({ $node: 'seat' }) },
    { node: 'seat', parent: 'car' },
  ];

  test('components and resources of a newer helio-scene survive, with their references', async () => {
    const scene = await reloaded(await loadScene(handWritten(...FUTURE)), encoding);
    expect(await linesIn(scene)).toEqual(FUTURE);

    const copy = scene.instantiate(prefabsOf(scene).create({ from: scene.findById('car') }, { id: 'p' }));
    expect(prefabsOf(scene).getOverrides(copy)).toEqual([]);
    prefabsOf(scene).unlink(copy);
    prefabsOf(scene).destroy(prefabsOf(scene).findById('p'));
    historyOf(scene).transaction(() => scene.destroyNode(scene.findById('car')));
    historyOf(scene).undo();
    historyOf(scene).clear();
    scene.destroyNode(scene.findById('seat'));
    const nodes = (await linesIn(await reloaded(scene, encoding))).slice(2, 4);
    expect(nodes.map(({ components }) => components)).toEqual([
      speaker(null),
      speaker({ $node: scene.getId(scene.getChildren(copy)[0]) }),
    ]);

    for (const root of scene.getRoots()) scene.destroyNode(root);
    expect([scene.materials.count, await linesIn(scene)]).toEqual([0, []]);
  });
});

test('an unknown field of a built-in kind is left out, with one warning', async () => {
  const components = { 'helio.light': { type: 'point', flicker: 2 } };
  const warnings = [];
  const file = handWritten({ node: 'a', components }, { node: 'b', components });
  const scene = await loadScene(file, { name: 'hall', onWarning: (message) => warnings.push(message) });
  expect([scene.lights.count, warnings]).toEqual([
    2,
    ['hall: "helio.light" has no field "flicker", so it was left out'],
  ]);
});
