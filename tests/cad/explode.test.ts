import { explode, getExplosion } from 'helio-scene/cad';
import { historyOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { describe, expect, test } from 'vitest';
import { SURVEY } from '../support/cad-shapes.ts';
import { codeOf, cubeScene, expectNear } from '../support/cube-scene.ts';
import { minus, plus, Random, times } from '../support/model-math.ts';

/** Two pairs of cubes at x = 0, 2 and 10, 12, the second pair 4 higher, under a root that holds only their assembly. */
function pairs() {
  const { scene, cube } = cubeScene();
  const root = scene.createNode();
  const assembly = scene.createNode({ parent: root });
  const cubes = [0, 1].flatMap((pair) => {
    const parent = scene.createNode({ parent: assembly, position: [pair * 10, pair * 4, 0] });
    return [0, 2].map((x) => cube([x, 0, 0], { parent }));
  });
  const lamp = scene.createNode({ parent: assembly, position: [9, 9, 9] });
  const along = (axis) => cubes.map((node) => scene.getWorldPosition(node)[axis]);
  return { scene, root, cubes, lamp, along };
}

function tangle(seed) {
  const random = new Random(seed);
  const { scene, cube } = cubeScene();
  const nodes = [scene.createNode({ position: SURVEY })];
  const leaves = [];
  const pose = () => ({
    quaternion: random.quaternion(),
    scale: random.vector(0.5).map((s) => s + Math.sign(s) * 0.7),
  });
  for (let i = 0; i < 30; i++)
    nodes.push(scene.createNode({ parent: random.pick(nodes), position: random.vector(5), ...pose() }));
  for (let i = 0; i < 90; i++) leaves.push(cube(random.vector(5), { parent: random.pick(nodes), ...pose() }));
  const ids = [...nodes, ...leaves].map((node) => scene.getId(node));
  const positions = (of = scene) => ids.map((id) => of.getPosition(of.findById(id)));
  return { scene, root: nodes[0], leaves, positions };
}

describe('explode', () => {
  test('goes by levels, and an assembly of one thing is no level', () => {
    const { scene, root, lamp, along } = pairs();
    explode(scene, root, 1, { levels: 1 });
    expect([along(0), along(1)]).toEqual([
      [-5, -3, 15, 17],
      [-2, -2, 6, 6],
    ]);
    explode(scene, null, 1);
    expect(along(0)).toEqual([-6, -2, 14, 18]);
    explode(scene, root, 0.5, { along: [0, 3, 0] });
    expect([along(0), along(1), scene.getPosition(lamp)]).toEqual([
      [0, 2, 10, 12],
      [-1, -1, 5, 5],
      [9, 9, 9],
    ]);
    expect(getExplosion(scene)).toEqual({ root, amount: 0.5, levels: Infinity, along: [0, 1, 0] });
  });

  test("with all levels, the parts' centres spread evenly, under any parents", () => {
    const { scene, root, leaves } = tangle(1);
    const { min, max } = scene.getWorldBounds(root);
    const centre = times(plus(min, max), 0.5);
    const expected = leaves.flatMap((node) => plus(centre, times(minus(scene.getWorldPosition(node), centre), 1.7)));
    explode(scene, root, 0.7);
    expectNear(
      leaves.flatMap((node) => scene.getWorldPosition(node)),
      expected,
      1e-6,
    );
  });

  test.each(['binary', 'text'])('is reversed to the bit: by 0, by undo, and after a %s save', async (encoding) => {
    const { scene, root, positions } = tangle(2);
    const rest = positions();
    const drag = (amount, options = {}) =>
      historyOf(scene).transaction(() => explode(scene, root, amount, options), { label: 'Explode', merge: true });
    for (let i = 1; i < 30; i++) drag(Math.sqrt(i) / 3, { levels: 1 + (i >> 3) });
    const exploded = positions();
    expect(exploded).not.toEqual(rest);
    historyOf(scene).undo();
    expect([positions(), getExplosion(scene)]).toEqual([rest, null]);
    historyOf(scene).redo();
    expect(positions()).toEqual(exploded);

    const loaded = await loadScene(await saveScene(scene, { encoding }));
    expect(getExplosion(loaded)).toMatchObject({ levels: 4 });
    for (const each of [scene, loaded]) {
      explode(each, null, 0);
      expect([positions(each), getExplosion(each)]).toEqual([rest, null]);
    }
  });

  test('a part that is moved or destroyed meanwhile stays so', () => {
    const { scene, root, cubes } = pairs();
    explode(scene, root, 1);
    scene.setPosition(cubes[0], plus(scene.getPosition(cubes[0]), [0.25, 0, 1]));
    scene.destroyNode(cubes[1]);
    for (const bad of [-1, Number.NaN]) expect(codeOf(() => explode(scene, root, bad))).toBe('INVALID_ARGUMENT');
    expect(codeOf(() => explode(scene, root, 2, { levels: 0 }))).toBe('INVALID_ARGUMENT');
    explode(scene, root, 0);
    expect(scene.getWorldPosition(cubes[0])).toEqual([0.25, 0, 1]);
  });

  test('an assembly 50,000 deep comes apart', () => {
    const { scene, cube } = cubeScene();
    let last = cube();
    for (let i = 1; i < 50_000; i++) last = cube([1, 0, 0], { parent: last });
    explode(scene, null, 1);
    expect(scene.getWorldPosition(last)).toEqual([49_999 * 1.5, 0, 0]);
  });
});
