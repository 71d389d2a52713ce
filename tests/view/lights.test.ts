import { getDraws, getVisibleLights } from 'helio-scene/queries';
import { expect, test } from 'vitest';
import { cubeScene, nodesOf, sorted, squareView, turn } from '../support/cube-scene.ts';

function lit(view) {
  view.cull();
  return sorted(getVisibleLights(view));
}

test('a view lists the lights whose range reaches into it, and follows them', () => {
  const { scene } = cubeScene();
  const add = (z, light) => scene.createNode({ position: [0, 0, z], light });
  const [sun, endless] = [add(50, { type: 'directional' }), add(50, { type: 'point' })];
  const [reaching, short] = [add(8.9, { type: 'point', range: 10 }), add(9.1, { type: 'point', range: 10 })];
  const view = squareView(scene, { near: 1 });
  expect(lit(view)).toEqual([sun, endless, reaching]);
  scene.setPosition(reaching, [0, 0, 20]);
  scene.lights.update(short, { range: 11 });
  scene.lights.update(endless, { range: 1 });
  scene.lights.destroy(sun);
  expect(lit(view)).toEqual([short]);
});

test('a spot behind the camera is listed only while it points into the view', () => {
  const { scene } = cubeScene();
  const spot = scene.createNode({ position: [0, 0, 5], light: { type: 'spot', range: 20, outerAngle: 0.3 } });
  const view = squareView(scene);
  expect(lit(view)).toEqual([spot]);
  scene.setQuaternion(spot, turn([0, 1, 0], 180));
  expect(lit(view)).toEqual([]);
});

test.each([[[100, 100, 100]], [[0.01, 0.01, 0.01]], [[-50, 0.1, 2]]])(
  'the scale %j on an ancestor changes neither a range nor a cone',
  (scale) => {
    const { scene, cube } = cubeScene();
    const add = (z, light) => scene.createNode({ light, parent: scene.createNode({ position: [0, 0, z], scale }) });
    const point = add(8, { type: 'point', range: 10 });
    const spot = add(8, { type: 'spot', range: 10, outerAngle: Math.PI / 4, castShadow: true });
    for (const type of ['point', 'spot']) add(12, { type, range: 10 });
    const inCone = cube([5.9, 0, 3]);
    cube([6.1, 0, 3]);
    cube([0, 0, -2.6]);
    const view = squareView(scene);
    expect([lit(view), nodesOf(getDraws(view, 'shadow'))]).toEqual([[point, spot], [inCone]]);
  },
);

test('hidden lights, and those of other layers, are left out', () => {
  const { scene } = cubeScene();
  const parent = scene.createNode({ visible: false });
  const lights = [{ type: 'directional' }, { type: 'point', range: 1, layers: 2 }].map((light) =>
    scene.createNode({ parent, light }),
  );
  const [all, first] = [squareView(scene), squareView(scene, {}, { layers: 1 })];
  expect(lit(all)).toEqual([]);
  scene.setVisible(parent, true);
  expect([lit(all), lit(first)]).toEqual([lights, [lights[0]]]);
});

test('of 2,000 lights along a road, a view lists those beside it', () => {
  const { scene } = cubeScene();
  const road = scene.createNode();
  const light = { type: 'point', range: 4 };
  const lamps = Array.from({ length: 2000 }, (_, i) =>
    scene.createNode({ parent: road, position: [i * 10, 0, -5], light }),
  );
  const view = squareView(scene, { projection: 'orthographic', height: 34, position: [5000, 0, 0] });
  expect(lit(view)).toEqual(lamps.slice(498, 503));
  scene.setPosition(road, [-10_000, 0, 0]);
  expect(lit(view)).toEqual(lamps.slice(1498, 1503));
});
