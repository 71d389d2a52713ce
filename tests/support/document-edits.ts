// Random edits of every kind that a scene can be saved with, or can undo.

import { boxGeometry, HelioError } from 'helio-scene';
import { animationsOf, morphsOf, skinsOf } from 'helio-scene/animation';
import { chunksOf } from 'helio-scene/chunks';
import { tagsOf } from 'helio-scene/components';
import { cloneNode, editGeometry, prefabsOf } from 'helio-scene/edit';
import { physicsProxiesOf, scriptsOf, triggersOf } from 'helio-scene/game';
import { loadGltf } from 'helio-scene/gltf';
import { nodesInOrder, partOf, TABLES, unitsOf } from './describe-scene.ts';
import { sampleFile } from './gltf-builder.ts';

export const sampleAsset = () => loadGltf(sampleFile().glb(), { name: 'shop.glb' });

const NAMES = ['', 'Wheel', 'Wheel', 'a/b', 'Arm.L 1', '車輪', 'x[1]', '__proto__', '$node', 'line\nbreak', '\ud800'];
/** An edit that is chosen at random may make a cycle, or meet a resource that is in use or not ready. */
const FAIR_REFUSALS = ['CYCLE', 'IN_USE', 'NOT_READY'];
const CROWD = 60;

/** Returns the function that makes one edit. `random` is a `Random` of model-math.ts. */
export function documentEditor(scene, random, asset) {
  const units = unitsOf(scene);
  const pick = (list) => list[random.below(list.length)];
  const maybe = (make) => (random.chance(0.5) ? make() : undefined);
  const fraction = () => random.below(1000) / 1000;
  const color = () => [fraction(), fraction(), fraction(), 0.1 + fraction() / 2];
  const turn = () => [...random.vector(1), 0.5];
  const scale = () => random.vector(1).map((value) => value + Math.sign(value || 1) / 2);
  const json = () => ({ [pick(NAMES)]: pick([null, true, fraction(), pick(NAMES), [1, { $node: 'x', mesh: 1 }]]) });
  const identity = () => ({ id: maybe(() => `id ${random.below(1e9)}`) });
  const node = () => pick(nodesInOrder(scene)) ?? scene.createNode();
  const parent = () => (random.chance(0.2) ? null : node());
  const some = (kind) => {
    const table = partOf(scene, TABLES[kind]);
    return pick(table.handles()) ?? table.create(OPTIONS[kind]());
  };
  const small = () => {
    const found = node();
    const nodes = nodesInOrder(scene, [found]);
    return nodes.length <= 8 ? found : nodes.at(-1);
  };
  const instance = () => pick(nodesInOrder(scene).filter((each) => prefabsOf(scene).of(each) !== null));

  const OPTIONS = {
    geometry: () =>
      pick([boxGeometry(), { topology: 'lines', positions: Float64Array.of(8178659.123, 0, 0, 8178659.133, 1, 0) }]),
    texture: () => ({
      name: pick(NAMES),
      image: { width: 1, height: 1, pixels: Uint8Array.of(1, 2, random.below(256), 4) },
    }),
    material: () => ({
      baseColor: color(),
      alphaMode: pick(['opaque', 'blend']),
      normalTexture: maybe(() => ({ texture: some('texture') })),
    }),
    mesh: () => ({
      name: pick(NAMES),
      primitives: [
        { geometry: some('geometry'), material: maybe(() => some('material')) },
        { geometry: some('geometry') },
      ],
      lods: maybe(() => [{ primitives: [{ geometry: some('geometry') }], error: 0.5 }]),
    }),
    skeleton: () => ({ inverseBindMatrices: Array.from({ length: 16 }, fraction), jointNames: [pick(NAMES)] }),
    clip: () => ({
      tracks: [
        { target: 1, property: 'position', times: [0, 0.1], values: [...random.vector(5), ...random.vector(5)] },
      ],
    }),
    prefab: () => ({ from: small() }),
  };
  const COMPONENTS = new Map([
    [
      scene.meshRenderers,
      () => ({ mesh: some('mesh'), materials: maybe(() => [null, some('material')]), layers: maybe(() => 6) }),
    ],
    [scene.cameras, () => pick([{ fovY: 1 }, { projection: 'orthographic', height: 3, far: 50 }])],
    [scene.lights, () => ({ type: pick(['point', 'spot']), range: maybe(() => 5), intensity: fraction() })],
    [chunksOf(scene), () => ({ attached: random.chance(0.8), proxy: maybe(() => ({ mesh: some('mesh'), error: 1 })) })],
    [scene.probes, () => ({ range: 1 + fraction() })],
    [triggersOf(scene), () => ({ shape: pick(['box', 'sphere']) })],
    [scriptsOf(scene), () => ({ run: ['spin'], data: json() })],
    [animationsOf(scene), () => ({ playbacks: [{ clip: some('clip'), time: fraction() }], targets: [null, node()] })],
    [skinsOf(scene), () => ({ skeleton: some('skeleton'), joints: [maybe(node) ?? null] })],
    [morphsOf(scene), () => ({ weights: [fraction()] })],
    [physicsProxiesOf(scene), () => ({ leader: pick(['body', 'node']), data: json() })],
    [scene.metadata, json],
    [
      units,
      () => ({
        health: pick([fraction(), Infinity, Number.NaN, -0]),
        alive: random.chance(0.5),
        velocity: random.vector(3),
        title: pick(NAMES),
        notes: json(),
        target: maybe(node),
        skin: maybe(() => some('material')),
        bones: maybe(() => some('skeleton')),
      }),
    ],
  ]);
  const withTable = (edit) => () => {
    const kind = pick(Object.keys(TABLES));
    edit(partOf(scene, TABLES[kind]), kind);
  };
  const withStore = (edit) => () => edit(...pick([...COMPONENTS]));

  const adding = [
    () => scene.createNode({ parent: parent(), name: pick(NAMES), id: identity().id, position: random.vector(1e4) }),
    () => {
      const options = { parent: parent(), mesh: some('mesh'), quaternion: turn(), color: maybe(color) };
      tagsOf(scene).add(scene.createNode(options), 'new');
    },
    () => scene.createNode({ parent: parent(), visible: false, light: { type: 'point' }, metadata: json() }),
    () => cloneNode(scene, small(), { parent: maybe(parent) }),
    () => scene.instantiate(asset, { parent: parent() }),
    () => scene.instantiate(some('prefab'), { parent: parent(), position: random.vector(9) }),
    () => scene.instantiate(some('prefab'), { parent: parent(), name: pick(NAMES) }),
  ];
  const others = [
    () => scene.destroyNode(small()),
    () => scene.setParent(node(), parent(), { keepWorld: random.chance(0.5) }),
    () => {
      const before = node();
      scene.setParent(node(), scene.getParent(before), { before });
    },
    () => scene.setName(node(), pick(NAMES)),
    () => scene.setPosition(node(), random.vector(100)),
    () => scene.setQuaternion(node(), turn()),
    () => scene.setScale(node(), scale()),
    () => scene.setLocalMatrix(node(), [1, 0, 0, 0, fraction(), 1, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1]),
    () => scene.setPositions(Int32Array.from({ length: 9 }, node), Float64Array.from({ length: 27 }, fraction)),
    () => scene.setVisible(node(), random.chance(0.5)),
    () => scene.setEnabled(node(), random.chance(0.5)),
    () => scene.setColor(node(), color()),
    () => scene.setHighlight(node(), maybe(color) ?? null),
    () => scene.setMesh(node(), maybe(() => some('mesh')) ?? null),
    () => tagsOf(scene).add(node(), pick(NAMES.slice(1))),
    () => tagsOf(scene).remove(node(), 'new'),
    ...[0, 1, 2, 3].map(() => withStore((store, options) => store.set(node(), options()))),
    withStore((store) => store.destroy(pick(store.nodes()) ?? node())),
    () =>
      units.each(({ health, alive }, nodes) => {
        if (nodes.length === 0) return;
        health[random.below(nodes.length)] = fraction();
        if (random.chance(0.3)) units.update(nodes[0], { title: 'walked' });
        alive[0] ^= 1;
        if (random.chance(0.3)) scene.destroyNode(pick(nodes));
      }),
    withTable((table, kind) => table.create(OPTIONS[kind](), identity())),
    withTable((table) => random.chance(0.3) && table.reserve(identity())),
    withTable((table, kind) => table.set(some(kind), OPTIONS[kind]())),
    withTable((table, kind) => table.destroy(some(kind))),
    withTable((table, kind) => random.chance(0.3) && kind !== 'prefab' && table.fail(some(kind), 'it was not found')),
    () => editGeometry(scene, some('geometry'), ({ positions }) => positions.fill(fraction(), 0, 1)),
    () => prefabsOf(scene).set(some('prefab'), OPTIONS.prefab()),
    () => {
      const from = instance();
      if (from && nodesInOrder(scene, [from]).length <= 12) prefabsOf(scene).set(prefabsOf(scene).of(from), { from });
    },
    () => {
      const root = instance();
      if (root) prefabsOf(scene).revert(root, () => random.chance(0.7));
    },
  ];

  return () => {
    try {
      pick(scene.nodeCount < CROWD && random.chance(0.3) ? adding : others)();
    } catch (error) {
      if (!(error instanceof HelioError && FAIR_REFUSALS.includes(error.code))) throw error;
    }
  };
}
