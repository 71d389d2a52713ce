import { boxGeometry } from 'helio-scene';
import { chunksOf } from 'helio-scene/chunks';
import { getDraws } from 'helio-scene/queries';
import { planeGeometry } from 'helio-scene/shapes';
import { expect, test } from 'vitest';
import { cubeScene, from, nodesOf, seen, squareView, turn } from '../support/cube-scene.ts';

/** A cube with a geometry and a material of its own for each error. `levelIn` reads the level from the draws. */
function levelled(...lods) {
  const { scene, geometry, material, cube } = cubeScene();
  const levels = [{ geometry, material }];
  while (levels.length <= lods.length) {
    levels.push({ geometry: scene.geometries.create(boxGeometry()), material: scene.materials.create({}) });
  }
  const mesh = scene.meshes.create({
    primitives: [levels[0]],
    lods: lods.map((lod, i) => ({ primitives: [levels[i + 1]], ...lod })),
  });
  const levelIn = (view, pass) => {
    const [draw] = getDraws(view, pass);
    return levels.findIndex((level) => level.geometry === draw?.geometry && level.material === draw.material);
  };
  return { scene, cube, mesh, levelIn, node: scene.createNode({ name: 'Sign', mesh }) };
}

/** A square view has 500 pixels a unit at distance 1, and measures from the near side of the cube's sphere. */
const standAt = (view, distance) =>
  view.setCamera({ fovY: Math.PI / 2, position: [0, 0, distance + Math.sqrt(3) / 2] });

const ZOOMED = 2 * Math.atan(Math.tan(Math.PI / 6) / 10);

test.each([
  ['60° at 100', { position: [0, 0, 100] }, 2],
  ['the same, turned on the spot', { position: [0, 0, 100], quaternion: turn([0, 1, 0], 44) }, 2],
  ['the same, zoomed 10 times', { position: [0, 0, 100], fovY: ZOOMED }, 1],
  ['60° at 5', { position: [0, 0, 5] }, 0],
  ['inside the mesh', {}, 0],
  ['orthographic, 20 high, at 2', { projection: 'orthographic', height: 20, position: [0, 0, 2] }, 1],
  ['orthographic, 20 high, at 9000', { projection: 'orthographic', height: 20, position: [0, 0, 9000] }, 1],
])('the coarsest level within one pixel of 1080 is drawn: %s', (_, camera, level) => {
  const { scene, node, levelIn } = levelled({ error: 0.01 }, { error: 0.1 });
  const view = scene.createView();
  view.setCamera(camera);
  view.setViewport(1920, 1080);
  expect([levelIn(view), view.explain(node).evidence.lod, view.stats.lodCount]).toEqual([level, level, 1]);
});

test('a level is left only when it is over by the hysteresis, and each view remembers its own', () => {
  const { scene, levelIn } = levelled({ error: 0.12 });
  const [view, other] = [squareView(scene), squareView(scene)];
  const walk = (each, ...distances) =>
    distances.map((distance) => {
      standAt(each, distance);
      return levelIn(each);
    });
  // The error is 1 pixel at 60, and 1.2 at 50.
  expect(walk(view, 59, 61, 59, 51)).toEqual([0, 1, 1, 1]);
  expect(walk(other, 51)).toEqual([0]);
  expect(walk(view, 51, 49, 51, 59)).toEqual([1, 0, 0, 0]);
  view.setOptions({ lodHysteresis: 0 });
  expect(walk(view, 61, 59)).toEqual([1, 0]);
});

test('a new node does not take over the level of one that was destroyed', () => {
  const { scene, node, mesh, levelIn } = levelled({ error: 0.12 });
  const view = squareView(scene);
  standAt(view, 61);
  expect(levelIn(view)).toBe(1);
  scene.destroyNode(node);
  scene.createNode({ mesh });
  standAt(view, 55);
  expect(levelIn(view)).toBe(0);
});

test('the bias and the node’s scale change the level, and a shadow pass has a level of its own', () => {
  const { scene, node, levelIn } = levelled({ error: 0.05 }, { error: 0.15 }, { error: 0.45 });
  scene.createNode({ light: { type: 'directional', castShadow: true } });
  const view = squareView(scene, {}, { lodHysteresis: 0 });
  standAt(view, 100);
  expect([levelIn(view), levelIn(view, 'shadow'), levelIn(view, 'picking')]).toEqual([2, 2, 2]);
  view.setOptions({ lodBias: 2, shadowLodBias: 0.2 });
  expect(view.explain(node).evidence.lod, 'before the next cull').toBe(1);
  expect([levelIn(view), levelIn(view, 'shadow')]).toEqual([1, 3]);
  scene.setScale(node, [1, -3, 1]);
  expect([levelIn(view), getDraws(view)[0].mirrored]).toEqual([0, true]);
});

test('the last levels may be a billboard and nothing, and the node stays the same node', () => {
  const { scene, node, mesh } = levelled({ error: 0.1, billboard: true }, { error: 1, primitives: [] });
  const view = squareView(scene);
  const drawsAt = (distance) => {
    standAt(view, distance);
    return getDraws(view).map(({ billboard, nodes }) => [billboard, ...nodes]);
  };
  expect([10, 100, 1000].map(drawsAt)).toEqual([[[false, node]], [[true, node]], []]);
  expect([scene.find('Sign'), scene.getMesh(node), scene.raycast(from(0, 0, 1000)).node]).toEqual([node, mesh, node]);
});

test('a billboard is culled by all that it can turn through', () => {
  const { scene, geometry } = cubeScene();
  const card = scene.geometries.create(planeGeometry({ width: 20, depth: 0.1 }));
  const lods = [{ error: 0.001, billboard: true, primitives: [{ geometry: card }] }];
  const node = scene.createNode({ mesh: scene.meshes.create({ primitives: [{ geometry }], lods }) });
  const fromAside = { projection: 'orthographic', height: 2, position: [50, 0, 9], target: [0, 0, 9] };
  expect(seen(squareView(scene, fromAside))).toEqual([node]);
});

test('nodes of one mesh at one level share a draw', () => {
  const { scene, cube, mesh, node } = levelled({ error: 0.1 });
  const others = [-5, -100, -200].map((z) => cube([0, 0, z], { mesh }));
  const draws = getDraws(squareView(scene, { position: [0, 0, 5] }));
  expect(draws.map(({ nodes }) => new Set(nodes))).toEqual([new Set([node, others[0]]), new Set(others.slice(1))]);
});

test('a far chunk is one proxy, with hysteresis, while rays still hit its nodes', () => {
  const { scene, cube, meshOf } = cubeScene();
  const root = scene.createNode();
  const parts = [cube([-1, 0, -0.5], { parent: root }), cube([1, 0, -0.5], { parent: root })];
  const proxy = { mesh: meshOf({}, boxGeometry({ width: 3, depth: 0.001 })), error: 0.12 };
  chunksOf(scene).set(root, { proxy });
  const view = squareView(scene);
  const seenFrom = (z) => {
    view.setCamera({ fovY: Math.PI / 2, position: [0, 0, z] });
    return seen(view);
  };
  expect([59, 61, 51, 49, 100].map(seenFrom)).toEqual([parts, [root], [root], parts, [root]]);
  expect(view.stats).toMatchObject({ proxiesUsed: 1, chunksEntered: 0, drawCount: 1 });
  expect([nodesOf(getDraws(view)), scene.raycast(from(1, 0, 100)).node]).toEqual([[root], parts[1]]);

  chunksOf(scene).set(root, { proxy: { ...proxy, material: scene.materials.reserve() } });
  expect(seen(view), 'a proxy that is not ready').toEqual(parts);
});
