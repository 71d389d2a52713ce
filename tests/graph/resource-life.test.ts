import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { boxGeometry, Scene } from 'helio-scene';
import { cloneNode, editGeometry, historyOf, loadResource } from 'helio-scene/edit';
import { loadGltf } from 'helio-scene/gltf';
import { getDraws } from 'helio-scene/queries';
import { describe, expect, test } from 'vitest';
import { codeOf, cubeScene, from, seen, sorted, squareView } from '../support/cube-scene.ts';
import { sampleFile } from '../support/gltf-builder.ts';

const TABLES = ['geometries', 'textures', 'materials', 'meshes'];
const countsOf = (scene) => TABLES.map((table) => scene[table].count);
const boxOf = (width) => ({ positions: Array.from(boxGeometry().positions, (value) => value * width) });
const trianglesOf = (width) => ({ ...boxOf(width), indices: boxGeometry().indices });

/** A load that ends when the test says so. */
function slowLoad(table, handle) {
  const load = {};
  load.result = loadResource(
    table,
    handle,
    (signal) => new Promise((give, fail) => Object.assign(load, { signal, give, fail })),
  );
  return load;
}

describe('a load', () => {
  function waiting() {
    const { scene } = cubeScene();
    const geometry = scene.geometries.reserve({ id: 'rock', uri: 'rock.bin' });
    const mesh = scene.meshes.create({ primitives: [{ geometry }] });
    const node = scene.createNode({ mesh });
    return { scene, geometry, mesh, node, start: () => slowLoad(scene.geometries, geometry) };
  }

  test('that ends after a newer one is dropped', async () => {
    const { scene, geometry, start } = waiting();
    const [older, newer] = [start(), start()];
    newer.give(trianglesOf(2));
    older.give(trianglesOf(8));
    expect([await older.result, await newer.result]).toEqual([{ outcome: 'dropped' }, { outcome: 'ready' }]);
    expect([older.signal.aborted, scene.raycast(from(0, 0)).distance]).toEqual([true, 9]);
    expect([scene.geometries.findById('rock'), scene.geometries.getUri(geometry)]).toEqual([geometry, 'rock.bin']);
  });

  test.each([
    ['its resource is set by hand', ({ scene, geometry }) => scene.geometries.set(geometry, boxGeometry())],
    ['its scene is disposed of', ({ scene }) => scene.dispose()],
    [
      'its resource is destroyed',
      ({ scene, geometry, mesh, node }) => {
        scene.destroyNode(node);
        scene.meshes.destroy(mesh);
        scene.geometries.destroy(geometry);
      },
    ],
  ])('is told to stop, and does no harm, once %s', async (_, edit) => {
    for (const end of [(load) => load.give(trianglesOf(8)), (load) => load.fail(new Error('late'))]) {
      const built = waiting();
      const load = built.start();
      edit(built);
      expect(load.signal.aborted).toBe(true);
      end(load);
      expect(await load.result).toEqual({ outcome: 'dropped' });
    }
  });

  test('that ends after its node is gone touches no other', async () => {
    const { scene, node, start } = waiting();
    const load = start();
    scene.destroyNode(node);
    scene.createNode();
    load.give(trianglesOf(2));
    expect([await load.result, scene.getWorldBounds(null)]).toEqual([{ outcome: 'ready' }, null]);
  });

  test('that fails, or gives bad data, fails a pending resource and leaves a ready one as it was', async () => {
    const { scene, geometry, node } = waiting();
    const view = squareView(scene, { position: [0, 0, 10] });
    await loadResource(scene.geometries, geometry, () => Promise.reject(new Error('404')));
    view.cull();
    expect(view.explain(node)).toMatchObject({ reason: 'resource-failed', evidence: { resource: { failure: '404' } } });
    await loadResource(scene.geometries, geometry, () => trianglesOf(2));
    const { outcome, error } = await loadResource(scene.geometries, geometry, () => ({ positions: [NaN, 0, 0] }));
    expect([outcome, error.code, seen(view)]).toEqual(['failed', 'INVALID_ARGUMENT', [node]]);
  });
});

test('a node overrides the material of each slot by itself', () => {
  const { scene, geometry, material } = cubeScene();
  const [paint, glass] = [scene.materials.create({}), scene.materials.create({ alphaMode: 'blend' })];
  const mesh = scene.meshes.create({ primitives: [0, 1, 2].map(() => ({ geometry, material })) });
  const node = scene.createNode({ mesh, position: [0, 0, -5], materials: [null, glass] });
  const view = squareView(scene);
  const drawn = () => seen(view) && new Set(getDraws(view).map((draw) => draw.material));
  expect(drawn()).toEqual(new Set([material, glass]));
  scene.meshRenderers.update(node, { material: paint });
  expect(drawn()).toEqual(new Set([paint, glass]));
  expect(codeOf(() => scene.materials.destroy(glass))).toBe('IN_USE');
});

test('editing vertices in place refreshes the users of that geometry alone, and a bad edit changes nothing', () => {
  const { scene, geometry, cube, meshOf } = cubeScene();
  const users = [cube([0, 0, 0]), cube([5, 0, 0])];
  const other = meshOf({}, boxGeometry());
  for (let i = 0; i < 100; i++) cube([0, 10 + i, 0], { mesh: other });
  scene.update();
  expect(scene.raycast(from(5, 0)).distance).toBe(9.5);
  editGeometry(scene, geometry, ({ positions }) => positions.set(positions.map((value) => value * 4)));
  expect(scene.update()).toMatchObject({ transformsUpdated: 0, boundsUpdated: 2 });
  expect(codeOf(() => editGeometry(scene, geometry, ({ positions }) => positions.fill(NaN)))).toBe('INVALID_ARGUMENT');
  expect(scene.raycast(from(6.5, 0))).toMatchObject({ node: users[1], distance: 8 });
});

describe("an asset's resources", () => {
  const load = () => loadGltf(sampleFile().glb(), { name: 'shop.glb' });

  test('are shared by its copies, and freed with the last', async () => {
    const [scene, asset] = [new Scene(), await load()];
    const first = scene.instantiate(asset);
    const counts = countsOf(scene);
    const others = [scene.instantiate(asset), cloneNode(scene, first)];
    for (const root of [first, ...others]) {
      expect(countsOf(scene)).toEqual(counts);
      scene.destroyNode(root);
    }
    expect([Math.min(...counts), countsOf(scene)]).toEqual([1, [0, 0, 0, 0]]);
    scene.instantiate(asset);
    expect(countsOf(scene)).toEqual(counts);
  });

  test('stay while another node, an undo step or `keep` holds them', async () => {
    const [scene, asset] = [new Scene(), await load()];
    const root = scene.instantiate(asset);
    const mesh = scene.getMesh(scene.find('Café/Panel', root));
    const [texture] = scene.textures.handles();
    const borrower = scene.createNode({ mesh, position: [0, 0, -9] });
    scene.textures.keep(texture);
    scene.destroyNode(root);
    expect(seen(squareView(scene))).toEqual([borrower]);
    historyOf(scene).transaction(() => scene.destroyNode(borrower));
    expect(scene.meshes.has(mesh)).toBe(true);
    historyOf(scene).clear();
    expect([countsOf(scene), sorted(scene.textures.handles())]).toEqual([[0, 1, 0, 0], [texture]]);
  });

  test('loaded, drawn and destroyed 1,000 times, leave the counts and the memory where they began', async () => {
    setFlagsFromString('--expose-gc');
    const collect = runInNewContext('gc');
    const { scene, cube } = cubeScene();
    const kept = cube([0, 0, -5]);
    const view = squareView(scene);
    const counts = countsOf(scene);
    const arrays = [];
    const round = async () => {
      const root = scene.instantiate(await load());
      scene.update();
      expect([seen(view).length, scene.raycast(from(3, 1.5)) !== null]).toEqual([2, true]);
      arrays.push(new WeakRef(scene.geometries.get(scene.geometries.handles().at(-1)).positions));
      scene.destroyNode(root);
      scene.update();
    };
    for (let i = 0; i < 2; i++) await round();
    const bytes = scene.byteLength;
    for (let i = 2; i < 1000; i++) await round();
    expect([countsOf(scene), scene.byteLength, seen(view)]).toEqual([counts, bytes, [kept]]);

    // A weak reference holds until the task that made it ends.
    await new Promise((resolve) => setTimeout(resolve));
    collect();
    // Compiled code may remember a few objects. A leak would keep all.
    expect(arrays.filter((array) => array.deref()).length).toBeLessThan(10);
  });
});
