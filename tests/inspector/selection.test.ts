import { Scene } from 'helio-scene';
import { expect, test } from 'vitest';
import { usersOf } from '../../src/inspector/resources/uses.ts';
import { Selection } from '../../src/inspector/state/selection.ts';
import { extentOf } from '../../src/inspector/viewport/extent.ts';
import { cubeScene, expectNear } from '../support/cube-scene.ts';
import { Random } from '../support/model-math.ts';

test('a selection holds what a Set would, in the same order', () => {
  const [scene, random, selection, model] = [new Scene(), new Random(1), new Selection(), new Set()];
  const all = Array.from({ length: 300 }, () => scene.createNode());
  for (let step = 0; step < 100; step++) {
    const some = all.filter(() => random.next() < 0.1);
    const node = all[random.below(all.length)];
    if (step % 10 === 0) model.clear();
    selection[step % 10 === 0 ? 'set' : 'add']([...some, ...some]);
    for (const each of some) model.delete(each);
    for (const each of some) model.add(each);
    selection.toggle(node);
    if (!model.delete(node)) model.add(node);
    expect(selection.nodes).toEqual([...model]);
    expect(all.filter((each) => selection.has(each) !== model.has(each))).toEqual([]);
  }
});

test('the box around thousands of nodes takes in their children, hidden ones too, and passes over the destroyed', () => {
  const { scene, cube } = cubeScene();
  const nodes = Array.from({ length: 5000 }, (_, i) => cube([i, 0, 0]));
  cube([0, 9, 0], { parent: nodes[7], visible: false });
  scene.destroyNode(nodes[0]);
  const { min, max } = extentOf(scene, nodes, 'meshes');
  expectNear([...min, ...max], [0.5, -0.5, -0.5, 4999.5, 9.5, 0.5], 0.01);
  const empty = nodes.map((_, i) => scene.createNode({ position: [0, i, 0] }));
  expect(extentOf(scene, empty, 'meshes')).toBe(null);
  expect(extentOf(scene, empty, 'either')).toEqual({ min: [0, 0, 0], max: [0, 4999, 0] });
});

test("a texture's users are found through any slot of a material", () => {
  const { scene, cube, meshOf } = cubeScene();
  const texture = scene.textures.create({ image: { width: 1, height: 1, pixels: new Uint8Array(4) } });
  const users = [
    { normalTexture: { texture } },
    { specularGlossiness: { texture: { texture } } },
    { extensions: { KHR_materials_sheen: { textures: { sheenColorTexture: { texture } } } } },
  ].map((material) => scene.createNode({ mesh: meshOf(material) }));
  cube();
  expect([...usersOf(scene, { kind: 'texture', handle: texture })]).toEqual(users);
});
