import { Scene } from 'helio-scene';
import { animationsOf, constraintsOf } from 'helio-scene/animation';
import { historyOf, prefabsOf, reimport } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { scriptsOf } from 'helio-scene/game';
import { loadGltf } from 'helio-scene/gltf';
import { expect, test } from 'vitest';
import { codeOf, expectNear, from } from '../support/cube-scene.ts';
import { describeScene } from '../support/describe-scene.ts';
import { GltfBuilder, TRIANGLE } from '../support/gltf-builder.ts';

/** `nodes` is a tree of glTF nodes, with `drawn` for a mesh and `slides` for an animation from x = 0 to that in 2 s. */
function car(nodes, { size = 1, paint = {} } = {}) {
  const file = new GltfBuilder();
  const material = file.add('materials', { name: 'Paint', pbrMetallicRoughness: paint });
  const mesh = file.mesh({ material, attributes: { POSITION: file.positions(TRIANGLE.map((x) => x * size)) } });
  const add = ({ drawn, slides, children, ...fields }) => {
    const node = file.node({ ...fields, mesh: drawn ? mesh : undefined, children: children?.map(add) });
    if (!slides) return node;
    const input = file.accessor(Float32Array.of(0, 2), 'SCALAR', { min: [0], max: [2] });
    const samplers = [{ input, output: file.positions([0, 0, 0, slides, 0, 0]) }];
    file.add('animations', {
      name: 'Drive',
      samplers,
      channels: [{ sampler: 0, target: { node, path: 'translation' } }],
    });
    return node;
  };
  file.add('scenes', { nodes: nodes.map(add) });
  return loadGltf(file.glb(), { name: 'car.glb' });
}

const FIRST = [
  {
    name: 'Body',
    drawn: true,
    children: [
      { name: 'Aerial', translation: [0, 2, 0] },
      { name: 'Horn', drawn: true },
    ],
  },
  { name: 'Wheel', translation: [1, 0, 0] },
  { name: 'Wheel', translation: [2, 0, 0] },
  { translation: [3, 0, 0] },
];
const SECOND = [
  { name: 'Spoiler' },
  { name: 'Body', drawn: true, scale: [2, 2, 2] },
  { name: 'Wheel', translation: [1, 5, 0] },
  { name: 'Wheel', translation: [2, 5, 0] },
  { translation: [3, 5, 0] },
];

async function garage() {
  const scene = new Scene();
  const first = await car(FIRST);
  const roots = [0, 10].map((z) => scene.instantiate(first, { name: `Car${z}`, position: [0, 0, -z] }));
  return { scene, first, roots };
}

test.each([
  ['as it is', (scene) => scene],
  ['saved and loaded', async (scene) => loadScene(await saveScene(scene))],
])('in a scene %s, every copy follows the file and keeps the work done on it', async (_, reopen) => {
  const built = await garage();
  built.scene.setPosition(built.scene.find('Car0/Wheel[1]'), [9, 9, 9]);
  built.scene.createNode({ name: 'Flag', parent: built.scene.find('Car0/Body/Aerial'), position: [0, 1, 0] });
  built.scene.createNode({ name: 'Driver', parent: built.scene.find('Car0/Body') });
  scriptsOf(built.scene).set(built.scene.find('Car0/Body/Horn'), { run: 'honk' });
  built.scene.materials.update(built.scene.materials.handles()[0], { roughness: 0.25 });
  const scene = await reopen(built.scene);
  const paths = ['Car0/Body', 'Car0/Wheel', 'Car0/Wheel[1]', 'Car0/[0]', 'Car10/Wheel[1]', 'Car0/Body/Driver'];
  const nodes = paths.map((path) => scene.find(path));
  const [paint] = scene.materials.handles();

  const report = reimport(
    scene,
    scene.find('Car0'),
    await car(SECOND, { size: 4, paint: { metallicFactor: 0.5, roughnessFactor: 0.75 } }),
  );

  expect(paths.map((path) => scene.find(path))).toEqual(nodes);
  expect(nodes.slice(1, 5).map((node) => scene.getPosition(node)[1])).toEqual([5, 9, 5, 5]);
  expect(report.added.map((node) => scene.getPath(node))).toEqual(['Car0/Spoiler', 'Car10/Spoiler']);
  expect(report.removed.map(({ name, node }) => [name, scene.has(node)])).toEqual([
    ['Aerial', false],
    ['Aerial', false],
    ['Horn', false],
  ]);
  expect(report.orphaned.map((node) => scene.getPath(node)).sort()).toEqual(['Car0/Body/Flag', 'Car0/Body/Horn']);
  const horn = scene.find('Car0/Body/Horn');
  expect([scriptsOf(scene).has(horn), scene.getMesh(horn)]).toEqual([true, null]);
  expectNear(scene.getWorldPosition(scene.find('Car0/Body/Flag')), [0, 6, 0]);
  // The triangle now reaches 8 along each axis.
  expect(scene.raycast(from(3, 3)).node).toBe(nodes[0]);
  expect([scene.materials.handles(), scene.geometries.count]).toEqual([[paint], 1]);
  expect(scene.materials.get(paint)).toMatchObject({ metallic: 0.5, roughness: 0.25 });
});

test('a node with an id in the file is found again under another name and parent, and the first copy has that id', async () => {
  const extras = { helio: { id: 'lamp' } };
  const scene = new Scene();
  const first = await car([{ name: 'Lamp', extras }, { name: 'Body' }]);
  const roots = [scene.instantiate(first), scene.instantiate(first)];
  const lamps = roots.map((root) => scene.find('Lamp', root));
  const { added } = reimport(scene, roots[1], await car([{ name: 'Body', children: [{ name: 'Light', extras }] }]));
  expect([added, roots.map((root) => scene.find('Body/Light', root))]).toEqual([[], lamps]);
  expect(scene.findById('lamp')).toBe(lamps[0]);
});

test('one copy can change alone, and the old version is freed with its last copy', async () => {
  const { scene, roots } = await garage();
  const second = await car(SECOND, { size: 4 });
  reimport(scene, roots[0], second, { copies: 'this' });
  expect([scene.find('Car0/Spoiler') !== null, scene.find('Car10/Spoiler'), scene.geometries.count]).toEqual([
    true,
    null,
    2,
  ]);
  reimport(scene, roots[1], second, { copies: 'this' });
  expect([scene.geometries.count, prefabsOf(scene).count]).toEqual([1, 1]);
  for (const root of roots) scene.destroyNode(root);
  expect([scene.geometries.count, scene.materials.count, prefabsOf(scene).count]).toEqual([0, 0, 0]);
});

test('afterwards, each version still instantiates as itself', async () => {
  const { scene, first, roots } = await garage();
  const second = await car(SECOND, { size: 4 });
  reimport(scene, roots[0], second);
  const reach = (asset) => scene.getWorldBounds(scene.instantiate(asset)).max[0];
  expect([reach(second), scene.geometries.count, reach(first)]).toEqual([8, 1, 1]);
});

test('it reaches the copies inside prefabs', async () => {
  const { scene, roots } = await garage();
  const lot = scene.createNode();
  scene.setParent(roots[0], lot);
  const prefab = prefabsOf(scene).create({ from: lot });
  const instance = scene.instantiate(prefab);
  reimport(scene, scene.find('Car0', instance), await car(SECOND));
  for (const root of [instance, scene.instantiate(prefab)]) expect(scene.find('Car0/Spoiler', root)).not.toBe(null);
});

test.each(['all', 'this'])('an animation plays on, and what it moved is no override (%s)', async (copies) => {
  const scene = new Scene();
  const root = scene.instantiate(await car([{ name: 'Door', slides: 4 }, { name: 'Boot' }]));
  animationsOf(scene).play(root, 'Drive');
  scene.update(0.5);
  reimport(
    scene,
    root,
    await car([
      { name: 'Boot', slides: 8 },
      { name: 'Door', translation: [0, 7, 0] },
    ]),
    { copies },
  );
  scene.update(0.5);
  expect(['Boot', 'Door'].map((name) => scene.getPosition(scene.find(name, root)))).toEqual([
    [4, 0, 0],
    [0, 7, 0],
  ]);
  expect(scene.clips.count).toBe(1);
});

test.each(['all', 'this'])('it is one step of the history (%s)', async (copies) => {
  const { scene, roots } = await garage();
  const second = await car(SECOND, { size: 4 });
  const state = () => [describeScene(scene), scene.getWorldBounds(null)];
  const before = state();
  historyOf(scene).transaction(() => reimport(scene, roots[0], second, { copies }));
  const after = state();
  expect(after).not.toEqual(before);
  historyOf(scene).undo();
  expect(state()).toEqual(before);
  historyOf(scene).redo();
  expect(state()).toEqual(after);
});

test('what is no copy or no asset is refused, and a refused copy leaves nothing behind', async () => {
  const { scene, first, roots } = await garage();
  const second = await car(SECOND);
  const faults = [
    () => reimport(scene, scene.find('Car0/Body'), first),
    () => reimport(scene, roots[0], {}),
    () => reimport(scene, roots[0], first, { copies: 'some' }),
    () => scene.instantiate(second, { position: [NaN, 0, 0] }),
  ];
  expect(new Set(faults.map(codeOf))).toEqual(new Set(['INVALID_ARGUMENT']));
  expect([scene.geometries.count, prefabsOf(scene).count]).toEqual([1, 1]);
});

test('a pose that a constraint set is no override, and one that was set by hand before it stays one', async () => {
  const { scene, roots } = await garage();
  const [front, rear] = ['Wheel', 'Wheel[1]'].map((path) => scene.find(path, roots[0]));
  const jack = scene.createNode({ position: [0, 9, 0] });
  scene.setPosition(rear, [4, 4, 4]);
  reimport(scene, roots[0], await car(FIRST));
  for (const wheel of [front, rear]) constraintsOf(scene).set(wheel, { copyPosition: jack });
  scene.update();
  reimport(scene, roots[0], await car(SECOND));
  const moved = prefabsOf(scene)
    .getOverrides(roots[0])
    .filter(({ field }) => field === 'position');
  expect([moved.map(({ node }) => node), scene.getPosition(front)]).toEqual([[rear], [1, 5, 0]]);
  scene.update();
  expect(scene.getWorldPosition(front)).toEqual([0, 9, 0]);
});
