import fc from 'fast-check';
import { Scene } from 'helio-scene';
import { defineComponent, tagsOf } from 'helio-scene/components';
import { cloneNode } from 'helio-scene/edit';
import { queryTrigger, triggersOf } from 'helio-scene/game';
import { describe, expect, test } from 'vitest';
import { codeOf, cubeScene, sorted, turn } from '../support/cube-scene.ts';
import { partOf } from '../support/describe-scene.ts';

describe.each([
  ['cameras', { fovY: 1 }, { near: 2 }, { near: -1 }],
  ['lights', { type: 'spot' }, { intensity: 3 }, { range: NaN }],
  ['probes', { range: 4 }, { resolution: 64 }, { resolution: 100 }],
  ['triggers', { shape: 'sphere' }, { radius: 2 }, { shape: 'cone' }],
  ['physicsProxies', { leader: 'node' }, { leader: 'body' }, { leader: 'both' }],
  ['scripts', { run: ['a'] }, { data: { speed: 1 } }, { data: { at: new Date() } }],
  ['metadata', { a: [1, null] }, { b: 'x' }, { b: NaN }],
  ['meshRenderers', { layers: 2 }, { renderOrder: 3 }, { renderOrder: 0.5 }],
])('the store of %s', (name, given, change, fault) => {
  test('sets, updates, refuses, copies and forgets like every other', () => {
    const { scene, mesh } = cubeScene();
    const store = partOf(scene, name);
    const options = name === 'meshRenderers' ? { ...given, mesh } : given;
    const node = scene.createNode();
    expect([store.get(node), store.has(node), codeOf(() => store.update(node, change))]).toEqual([
      null,
      false,
      'INVALID_ARGUMENT',
    ]);
    store.set(node, options);
    store.update(node, change);
    expect(codeOf(() => store.update(node, fault))).toBe('INVALID_ARGUMENT');
    expect(store.get(node)).toMatchObject({ ...options, ...change });

    const copy = cloneNode(scene, node);
    expect([store.get(copy), sorted(store.nodes())]).toEqual([store.get(node), [node, copy]]);
    store.destroy(copy);
    scene.destroyNode(node);
    expect([store.count, store.has(node), codeOf(() => store.get(node))]).toEqual([0, false, 'STALE_HANDLE']);
  });
});

describe('a component of your own', () => {
  const FIELDS = { mass: 'number', velocity: 'vec3', asleep: 'boolean', label: 'string', target: 'node' };

  test('fills in defaults, and refuses a wrong field, type or name', () => {
    const scene = new Scene();
    const bodies = defineComponent(scene, 'body', FIELDS, { mass: 1 });
    const node = scene.createNode();
    bodies.set(node, { velocity: new Float32Array([1, 2, 3]) });
    const faults = [
      () => bodies.set(node, { weight: 1 }),
      () => bodies.set(node, { velocity: [1, 2] }),
      () => bodies.set(node, { target: 12345 }),
      () => defineComponent(scene, 'body', { mass: 'string' }),
      () => defineComponent(scene, 'helio.light', {}),
      () => defineComponent(scene, 'other', { a: 'vec5' }),
    ];
    expect(new Set(faults.map(codeOf))).toEqual(new Set(['INVALID_ARGUMENT']));
    expect(bodies.get(node)).toEqual({ mass: 1, velocity: [1, 2, 3], asleep: false, label: '', target: null });
  });

  test('takes any field name as plain text', () => {
    const scene = new Scene();
    const store = defineComponent(scene, 'odd', JSON.parse('{"__proto__":"number","constructor":"string"}'));
    const node = scene.createNode();
    store.set(node, JSON.parse('{"__proto__":4}'));
    expect(JSON.stringify(store.get(cloneNode(scene, node)))).toBe('{"__proto__":4,"constructor":""}');
  });

  test('equals a plain map through sets, removals and walks that edit as they go', () => {
    const step = fc.record({ verb: fc.constantFrom('set', 'set', 'remove', 'destroy'), at: fc.nat(11), x: fc.nat(99) });
    const steps = fc.array(fc.record({ walks: fc.boolean(), edits: fc.array(step, { maxLength: 6 }) }));
    const property = fc.property(steps, (rounds) => {
      const scene = new Scene({ kernels: 'twin' });
      const store = defineComponent(scene, 'a', { x: 'number', text: 'string' });
      const nodes = Array.from({ length: 12 }, () => scene.createNode());
      const model = new Map();
      const edit = ({ verb, at, x }) => {
        model.delete(nodes[at]);
        if (verb === 'remove') return store.destroy(nodes[at]);
        if (verb === 'destroy') {
          scene.destroyNode(nodes[at]);
          nodes[at] = scene.createNode();
        }
        model.set(nodes[at], { x, text: `${x}` });
        store.set(nodes[at], model.get(nodes[at]));
      };
      const walk = (edits) => (columns, owners) => {
        expect(new Map(Array.from(owners, (node, i) => [node, { x: columns.x[i], text: columns.text[i] }]))).toEqual(
          model,
        );
        owners.forEach((node, i) => {
          model.set(node, { ...model.get(node), x: ++columns.x[i] });
        });
        edits.forEach(edit);
      };
      for (const { walks, edits } of rounds) {
        if (walks) store.each(walk(edits));
        else edits.forEach(edit);
        expect(new Map(Array.from(store.nodes(), (node) => [node, store.get(node)]))).toEqual(model);
      }
    });
    fc.assert(property, { seed: 4, numRuns: 150 });
  });

  test('keeps the resource that it refers to from being destroyed', () => {
    const { scene } = cubeScene();
    const skins = defineComponent(scene, 'skin', { worn: 'material' });
    const [node, worn] = [scene.createNode(), scene.materials.create({})];
    skins.set(node, { worn });
    expect(codeOf(() => scene.materials.destroy(worn))).toBe('IN_USE');
    skins.update(node, { worn: null });
    scene.materials.destroy(worn);
    expect(codeOf(() => skins.update(node, { worn }))).toBe('STALE_HANDLE');
  });
});

test('a copy has new ids; its references inside follow it, and those to the outside stay', () => {
  const scene = new Scene();
  const aims = defineComponent(scene, 'aim', { inside: 'node', outside: 'node' });
  const [outside, root] = [scene.createNode(), scene.createNode({ id: 'turret' })];
  const barrel = scene.createNode({ name: 'Barrel', parent: root, id: 'barrel' });
  aims.set(barrel, { inside: root, outside });
  const copy = cloneNode(scene, root);
  expect(aims.get(scene.find('Barrel', copy))).toEqual({ inside: copy, outside });
  expect([scene.findById('turret'), scene.findById(scene.getId(copy))]).toEqual([root, copy]);
});

test('tags find their nodes, follow a copy, and go with the node', () => {
  const scene = new Scene();
  const [a, b] = [scene.createNode(), scene.createNode()];
  tagsOf(scene).set(a, ['敵', '__proto__', 'boss', 'boss']);
  tagsOf(scene).add(b, 'boss');
  const copy = cloneNode(scene, a);
  tagsOf(scene).remove(a, '敵');
  scene.destroyNode(b);
  expect([tagsOf(scene).get(a), tagsOf(scene).has(b, 'boss')]).toEqual([['__proto__', 'boss'], false]);
  expect([sorted(tagsOf(scene).nodes('boss')), sorted(tagsOf(scene).nodes('敵'))]).toEqual([[a, copy], [copy]]);
});

test('metadata is a frozen copy, and what JSON cannot hold is refused', () => {
  const scene = new Scene();
  const node = scene.createNode();
  const data = { part: { sizes: [1, 2] } };
  scene.metadata.set(node, data);
  data.part.sizes.push(3);
  data.part.self = data;
  expect(codeOf(() => scene.metadata.set(node, data))).toBe('LIMIT_EXCEEDED');
  expect(() => scene.metadata.get(node).part.sizes.push(4)).toThrow(TypeError);
  expect(scene.metadata.get(node)).toEqual({ part: { sizes: [1, 2] } });
});

test('a trigger turns and scales with its node, heeds layers, and is empty while disabled', () => {
  const { scene, cube } = cubeScene();
  // 10 long and 1 wide, along the diagonal x = −z.
  const gate = scene.createNode({ quaternion: turn([0, 1, 0], 45), scale: [5, 1, 1] });
  triggersOf(scene).set(gate, { size: [2, 1, 1], layers: 1 });
  const [inside, aside] = [cube([3, 0, -3]), cube([3, 0, 3])];
  scene.meshRenderers.update(cube([0, 0, 0]), { layers: 2 });
  expect(sorted(queryTrigger(scene, gate))).toEqual([inside]);
  triggersOf(scene).update(gate, { shape: 'sphere', radius: 1 });
  expect(sorted(queryTrigger(scene, gate))).toEqual([inside, aside]);
  scene.setEnabled(gate, false);
  expect(sorted(queryTrigger(scene, gate))).toEqual([]);
});
