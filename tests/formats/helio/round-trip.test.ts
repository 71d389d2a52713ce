import { boxGeometry, Scene } from 'helio-scene';
import { defineComponent } from 'helio-scene/components';
import { historyOf, prefabsOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { describe, expect, test } from 'vitest';
import { countsOf, describeScene, nodesInOrder } from '../../support/describe-scene.ts';
import { documentEditor, sampleAsset } from '../../support/document-edits.ts';
import { Random } from '../../support/model-math.ts';
import { validateEdited, validateUpdated } from '../../support/model-validators.ts';
import { ENCODINGS, editedScene, linesOf, reloaded } from '../../support/saved-files.ts';

const asset = await sampleAsset();
const SEEDS = Array.from({ length: Number(process.env.HELIO_SEEDS ?? 12) }, (_, i) => i + 1);

describe.each(ENCODINGS)('the %s encoding', (encoding) => {
  test.each(SEEDS)('save then load gives an equal scene, through three generations of edits; seed %i', async (seed) => {
    let { scene } = editedScene(seed, asset, 150);
    for (let generation = 0; generation < 3; generation++) {
      const bytes = await saveScene(scene, { encoding });
      const loaded = await loadScene(bytes, { kernels: seed % 2 ? 'simd' : 'twin', onWarning: expect.unreachable });
      validateEdited(loaded);
      expect(Buffer.from(await saveScene(loaded, { encoding })).equals(bytes)).toBe(true);
      expect(describeScene(loaded)).toEqual(describeScene(scene));
      loaded.raycast({ origin: [0, 0, 9], direction: [0, 0, -1] });
      validateUpdated(loaded);
      expect(loaded.getWorldBounds(null)).toEqual(scene.getWorldBounds(null));
      for (const node of nodesInOrder(loaded)) expect(loaded.findById(loaded.getId(node))).toBe(node);
      expect(historyOf(loaded).undo()).toBe(false);

      scene = loaded;
      const edit = documentEditor(scene, new Random(seed * 10 + generation), asset);
      for (let i = 0; i < 30; i++) historyOf(scene).transaction(edit);
    }
  });

  test('an empty scene', async () => {
    const loaded = await reloaded(new Scene(), encoding);
    expect([loaded.nodeCount, ...countsOf(loaded)].every((count) => count === 0)).toBe(true);
  });

  test('a chain 100,000 deep has its leaf at exactly 100000', async () => {
    const scene = new Scene();
    let leaf = null;
    for (let i = 0; i < 100_000; i++) leaf = scene.createNode({ parent: leaf, position: [1, 0, 0] });
    const loaded = await reloaded(scene, encoding);
    expect(loaded.nodeCount).toBe(100_000);
    expect(loaded.getWorldPosition(loaded.findById(scene.getId(leaf)))).toEqual([100_000, 0, 0]);
  });

  test('every double keeps its bits, and every colour its 32', async () => {
    const scene = new Scene();
    const position = [8178659.123, -0, 5e-324];
    const scale = [Number.MAX_VALUE, 0.1 + 0.2, -1e21];
    scene.createNode({ position, scale, color: [0.1, 1 / 3, 16777215, 1e-40] });
    scene.setHighlight(scene.getRoots()[0], [1e300, 0, -0, 1]);
    const loaded = await reloaded(scene, encoding);
    const [node] = loaded.getRoots();
    expect(loaded.getHighlight(node)).toEqual([Infinity, 0, -0, 1]);
    expect([loaded.getPosition(node), loaded.getScale(node)]).toEqual([position, scale]);
    expect(loaded.getColor(node)).toEqual([0.1, 1 / 3, 16777215, 1e-40].map(Math.fround));
  });

  test('metadata may look like anything that the format uses', async () => {
    const scene = new Scene();
    let deep = {};
    for (let i = 0; i < 255; i++) deep = { deep };
    const tricks = JSON.parse('{"__proto__":{"$f32":"AAAA"},"$$":{"$number":"NaN"},"crc":"00000000","length":4e9}');
    const metadata = { ...tricks, deep };
    prefabsOf(scene).create({ from: scene.createNode({ metadata }) });
    const loaded = await reloaded(scene, encoding);
    expect(JSON.stringify(loaded.metadata.get(loaded.getRoots()[0]))).toBe(JSON.stringify(metadata));
  });

  test('a reference to a destroyed node becomes none, though another node has its index', async () => {
    const scene = new Scene();
    const [hunter, prey] = [scene.createNode(), scene.createNode()];
    defineComponent(scene, 'hunts', { prey: 'node' }).set(hunter, { prey });
    scene.destroyNode(prey);
    scene.createNode();
    const loaded = await reloaded(scene, encoding);
    expect(defineComponent(loaded, 'hunts', { prey: 'node' }).get(loaded.getRoots()[0])).toEqual({ prey: null });
  });

  test("an asset's resources still go with their last user, and one that is kept stays", async () => {
    const scene = new Scene();
    scene.instantiate(asset);
    scene.instantiate(asset);
    scene.geometries.keep(scene.geometries.handles()[0]);
    const loaded = await reloaded(scene, encoding);
    const [first, second] = loaded.getRoots();
    loaded.destroyNode(first);
    expect(countsOf(loaded)).toEqual(countsOf(scene));
    loaded.destroyNode(second);
    expect(countsOf(loaded)).toEqual([1, 0, 0, 0, 0, 0, 0]);
  });

  test('what only the history holds is not saved', async () => {
    const scene = new Scene();
    const root = scene.instantiate(asset);
    historyOf(scene).transaction(() => scene.destroyNode(root));
    expect(scene.meshes.count).toBeGreaterThan(0);
    expect(linesOf(await saveScene(scene, { encoding: 'text' }))).toHaveLength(2);
    expect(countsOf(await reloaded(scene, encoding))).toEqual([0, 0, 0, 0, 0, 0, 0]);
  });

  test('an instance keeps its override when its prefab changes after a load', async () => {
    const scene = new Scene();
    const lamp = scene.createNode({ name: 'Lamp' });
    scene.createNode({ name: 'Bulb', parent: lamp, light: { type: 'point', intensity: 1 } });
    const instance = scene.instantiate(prefabsOf(scene).create({ from: lamp }, { id: 'lamp' }), { name: 'Hall' });
    scene.lights.update(scene.find('Bulb', instance), { intensity: 7 });
    const loaded = await reloaded(scene, encoding);
    loaded.setName(loaded.find('Lamp/Bulb'), 'Tube');
    loaded.lights.update(loaded.find('Lamp/Tube'), { intensity: 2, range: 9 });
    prefabsOf(loaded).set(prefabsOf(loaded).findById('lamp'), { from: loaded.find('Lamp') });
    expect(loaded.lights.get(loaded.find('Hall/Tube'))).toMatchObject({ intensity: 7, range: 9 });
  });

  test('textures that share an image save it once, and share it again', async () => {
    const scene = new Scene();
    const image = { bytes: new Uint8Array(30_000).fill(7), mimeType: 'image/png', bitmap: new Map() };
    const first = scene.textures.create({ image });
    scene.textures.create({ image: scene.textures.get(first).image, wrapU: 'clamp-to-edge' });
    const bytes = await saveScene(scene, { encoding });
    expect(bytes.length).toBeLessThan(45_000);
    const { textures } = await loadScene(bytes);
    const [a, b] = textures.handles().map((handle) => textures.get(handle));
    expect(a.image).toEqual({ bytes: image.bytes, mimeType: 'image/png' });
    expect(b.image).toBe(a.image);
    expect(b.wrapU).toBe('clamp-to-edge');
  });

  test('the scene is taken at the call, and shares no memory with the bytes, wherever they lie', async () => {
    const scene = new Scene();
    const node = scene.createNode({ position: [0.1, 2, 3] });
    prefabsOf(scene).create({ from: node });
    scene.geometries.create(boxGeometry());
    const before = describeScene(scene);
    const saving = saveScene(scene, { encoding });
    scene.destroyNode(node);
    const shifted = Uint8Array.from([0, ...(await saving)]).subarray(1);
    const loaded = await loadScene(shifted);
    shifted.fill(255);
    expect(describeScene(loaded)).toEqual(before);
  });
});

test('two loads of one file give their new nodes different ids', async () => {
  const scene = new Scene();
  scene.createNode();
  const bytes = await saveScene(scene);
  const copies = [scene, await loadScene(bytes), await loadScene(bytes)];
  expect(new Set(copies.map((each) => each.getId(each.createNode()))).size).toBe(3);
});

test('a node takes at most 100 bytes, with doubles throughout its pose', async () => {
  const scene = new Scene();
  const random = new Random(1);
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(boxGeometry()) }] });
  for (let i = 0; i < 2000; i++) {
    scene.createNode({
      mesh,
      position: random.vector(9),
      quaternion: [...random.vector(1), 1],
      scale: random.vector(2),
    });
  }
  expect((await saveScene(scene)).length / 2000).toBeLessThanOrEqual(100);
});
