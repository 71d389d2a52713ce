import { Scene } from 'helio-scene';
import { colorBy, getProperty, searchNodes, selectionSetsOf } from 'helio-scene/cad';
import { historyOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { describe, expect, test } from 'vitest';
import { codeOf } from '../support/cube-scene.ts';

function house() {
  const scene = new Scene();
  const add = (name, parent, type, properties = {}) =>
    scene.createNode({ name, parent, id: `#${name}`, metadata: { type, properties } });
  const [ground, first] = [add('Ground floor', null, 'IfcStorey'), add('First floor', null, 'IfcStorey')];
  add('North (a+b)', ground, 'IfcWall', { Common: { External: true, Rating: 'F90' }, 'No. 2': { Width: 0.3 } });
  add('Süd', first, 'IfcWall', { Common: { External: false, Rating: 'F30' }, Size: { Width: 0.1 } });
  add('North door', ground, 'IfcDoor', { Common: { External: true } });
  scene.createNode({ name: 'Pump', parent: first, metadata: { Width: 2, tags: ['wet'] } });
  scene.createNode({ parent: first });
  const namesOf = (nodes, of = scene) => Array.from(nodes, (node) => of.getName(node));
  return { scene, ground, first, namesOf };
}

describe('search', () => {
  const { scene, first, namesOf } = house();
  test.each([
    [{ name: 'NORTH' }, ['North (a+b)', 'North door']],
    [{ name: '(a+b' }, ['North (a+b)']],
    [{ name: 'SÜD' }, ['Süd']],
    [{ name: /floor$/g }, ['Ground floor', 'First floor']],
    [{ text: ' wall  north ' }, ['North (a+b)']],
    [{ text: '#Süd' }, ['Süd']],
    [{ type: 'ifcwall' }, ['North (a+b)', 'Süd']],
    [{ type: ['IfcDoor', 'IfcWall'], under: first }, ['Süd']],
    [{ properties: { External: false } }, ['Süd']],
    [{ properties: { 'Common.External': true, Rating: /^F\d+$/ } }, ['North (a+b)']],
    [{ properties: { 'No. 2.Width': 0.3 } }, ['North (a+b)']],
    [{ properties: { Width: (width) => width < 1 } }, ['North (a+b)', 'Süd']],
    [{ properties: { tags: ['wet'] } }, ['Pump']],
    [{ properties: { constructor: () => true } }, []],
    [{ under: [first, first] }, ['First floor', 'Süd', 'Pump', '']],
  ])('%o', (query, names) => expect(namesOf(searchNodes(scene, query))).toEqual(names));

  test('a callback may destroy nodes that are still to come', () => {
    const [searched, colored] = [house(), house()];
    const demolish = ({ scene, first }) => {
      if (scene.has(first)) scene.destroyNode(first);
      return true;
    };
    const found = searchNodes(searched.scene, { properties: { External: () => demolish(searched) } });
    expect(searched.namesOf(found)).toEqual(['North (a+b)', 'North door']);
    expect(colorBy(colored.scene, () => demolish(colored))).toEqual([]);
  });

  test('a property of another set is not taken for the one that was named', () => {
    expect(getProperty(scene, scene.findById('#Süd'), 'Common.Width')).toBeUndefined();
    expect(codeOf(() => searchNodes(scene, { name: 3 }))).toBe('INVALID_ARGUMENT');
    expect(codeOf(() => searchNodes(scene, { properties: { Width: undefined } }))).toBe('INVALID_ARGUMENT');
  });
});

describe('selection sets', () => {
  test('hold each node once, and every edit is undone', () => {
    const { scene, ground, first } = house();
    const sets = selectionSetsOf(scene);
    const state = () => sets.names().map((name) => [name, ...sets.get(name)]);
    const steps = [
      [() => sets.set('a', [first, first]), [['a', first]]],
      [() => sets.add('a', [ground, first]), [['a', first, ground]]],
      [() => sets.add('__proto__', []), [['a', first, ground], ['__proto__']]],
      [() => sets.rename('a', 'b'), [['b', first, ground], ['__proto__']]],
      [() => scene.destroyNode(first), [['b', ground], ['__proto__']]],
      [() => sets.remove('b', ground), [['b'], ['__proto__']]],
      [() => sets.destroy('b'), [['__proto__']]],
    ];
    for (const [edit, expected] of steps) {
      historyOf(scene).transaction(edit);
      expect(state()).toEqual(expected);
    }
    for (const [, expected] of steps.toReversed()) {
      expect(state()).toEqual(expected);
      historyOf(scene).undo();
    }
    expect([state(), sets.get('a'), sets.has('a')]).toEqual([[], null, false]);
  });

  test.each(['binary', 'text'])('are saved, also by a program that never looks at them: %s', async (encoding) => {
    const { scene, namesOf } = house();
    selectionSetsOf(scene).set('Walls', searchNodes(scene, { type: 'IfcWall' }));
    selectionSetsOf(scene).set('Pumps', searchNodes(scene, { name: 'pump' }));
    const passed = await loadScene(await saveScene(scene, { encoding }));
    const loaded = await loadScene(await saveScene(passed, { encoding }));
    const sets = selectionSetsOf(loaded);
    expect(sets.names().map((name) => namesOf(sets.get(name), loaded))).toEqual([['North (a+b)', 'Süd'], ['Pump']]);
    sets.add('Pumps', loaded.findById('#Süd'));
    expect(selectionSetsOf(await loadScene(await saveScene(loaded))).get('Pumps')).toHaveLength(2);
  });

  test('refuse what is wrong, and change nothing', async () => {
    const { scene, ground } = house();
    const sets = selectionSetsOf(scene);
    sets.set('a', ground);
    sets.set('b', []);
    const calls = [() => sets.add('a', [ground, 999]), () => sets.rename('a', 'b'), () => sets.rename('c', 'd')];
    expect([...calls, () => sets.set('', [])].map(codeOf)).toEqual([
      'STALE_HANDLE',
      ...Array(3).fill('INVALID_ARGUMENT'),
    ]);
    expect([sets.names(), [...sets.get('a')]]).toEqual([['a', 'b'], [ground]]);

    const text = new TextDecoder().decode(await saveScene(scene, { encoding: 'text' }));
    const edited = new TextEncoder().encode(text.replace('["#Ground floor"]', '[7]'));
    const loaded = await loadScene(edited, { acceptEdits: true });
    expect(codeOf(() => selectionSetsOf(loaded).get('a'))).toBe('INVALID_FILE');
  });
});
