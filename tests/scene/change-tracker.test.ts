import { Scene } from 'helio-scene';
import { historyOf, trackChanges } from 'helio-scene/edit';
import { expect, test } from 'vitest';
import { codeOf, cubeScene, sorted } from '../support/cube-scene.ts';
import { describeScene, nodesInOrder } from '../support/describe-scene.ts';
import { documentEditor, sampleAsset } from '../support/document-edits.ts';
import { Random } from '../support/model-math.ts';

const asset = await sampleAsset();
const NOTHING = { created: [], moved: [], changed: [], destroyed: [], resources: [] };
const listsOf = (tracker) =>
  Object.fromEntries(Object.entries(tracker.poll()).map(([name, list]) => [name, sorted(list)]));

test('each edit shows in its own list, once, to each tracker at its own pace', () => {
  const { scene, cube, material } = cubeScene();
  const car = scene.createNode();
  const [wheel, lamp, sign] = [cube([1, 0, 0], { parent: car }), cube(), cube()];
  const [eager, lazy] = [trackChanges(scene), trackChanges(scene)];
  expect(listsOf(eager)).toEqual(NOTHING);
  scene.setPosition(car, [1, 0, 0]);
  expect(listsOf(eager)).toEqual({ ...NOTHING, moved: [car, wheel] });
  scene.setName(lamp, 'Lamp');
  scene.materials.update(material, { roughness: 0.5 });
  scene.update();
  expect(listsOf(eager)).toEqual({ ...NOTHING, changed: [lamp], resources: [material] });
  const [spark, door] = [cube(), cube()];
  scene.setColor(door, [1, 0, 0]);
  expect(listsOf(eager)).toEqual({ ...NOTHING, created: [spark, door] });
  scene.destroyNode(spark);
  scene.destroyNode(sign);
  expect(listsOf(eager)).toEqual({ ...NOTHING, destroyed: [sign, spark] });
  expect(listsOf(lazy)).toEqual({
    created: [door],
    moved: [car, wheel],
    changed: [lamp],
    destroyed: [sign],
    resources: [material],
  });
  lazy.dispose();
  expect(codeOf(() => lazy.poll())).toBe('DISPOSED');
});

test('rows that are sorted anew are no news', () => {
  const { scene, cube } = cubeScene();
  const nodes = Array.from({ length: 3000 }, () => cube());
  const tracker = trackChanges(scene);
  for (const node of nodes.slice(0, 2500)) scene.destroyNode(node);
  scene.setName(nodes[2700], 'n');
  expect(listsOf(tracker)).toEqual({ ...NOTHING, destroyed: nodes.slice(0, 2500), changed: [nodes[2700]] });
});

test.each([1, 2, 3, 4, 5, 6])('a copy that reads only what is listed stays equal to the scene, seed %i', (seed) => {
  const scene = new Scene();
  const random = new Random(seed);
  const edit = documentEditor(scene, random, asset);
  const tracker = trackChanges(scene);
  const worlds = new Map();
  const facts = new Map();
  const NODE_FACTS = ['parent', 'name', 'switches', 'colors', 'tags', 'metadata', 'prefab'];
  for (let round = 0; round < 40; round++) {
    historyOf(scene).transaction(() => Array.from({ length: random.below(8) }, edit));
    if (random.chance(0.3)) historyOf(scene).undo();
    const { created, moved, changed, destroyed } = tracker.poll();
    const nodes = nodesInOrder(scene);
    const described = describeScene(scene).nodes.map((node) => ({
      ...Object.fromEntries(NODE_FACTS.map((name) => [name, node[name]])),
      components: {
        ...node.components,
        animations: node.components.animations?.clips,
        skins: node.components.skins?.skeleton,
        unit: { ...node.unit, target: null },
      },
    }));
    const truth = new Map(nodes.map((node, i) => [node, described[i]]));
    for (const node of destroyed) expect(worlds.delete(node) && facts.delete(node)).toBe(true);
    for (const node of created) {
      expect([worlds.has(node), scene.getParent(node) === null || worlds.has(scene.getParent(node))]).toEqual([
        false,
        true,
      ]);
      worlds.set(node, null);
    }
    for (const node of [...created, ...moved]) worlds.set(node, scene.getWorldMatrix(node));
    for (const node of [...created, ...changed]) facts.set(node, truth.get(node));
    expect(sorted(facts.keys())).toEqual(sorted(nodes));
    expect(nodes.map((node) => facts.get(node))).toEqual(described);
    expect(nodes.map((node) => worlds.get(node))).toEqual(nodes.map((node) => scene.getWorldMatrix(node)));
  }
});
