import { animationsOf } from 'helio-scene/animation';
import { getDraws, getVisibleLights } from 'helio-scene/queries';
import { describe, expect, test } from 'vitest';
import { buildCityCorner } from '../../examples/city-corner.ts';
import { buildGarage } from '../../examples/garage.ts';
import { buildIsland, viewIsland } from '../../examples/island.ts';
import { codeOf, expectNear, nodesOf, seen, sorted, turn } from '../support/cube-scene.ts';

const WHEELS = ['Wheel_FL', 'Wheel_FR', 'Wheel_RL', 'Wheel_RR'];

function open(build) {
  const scene = build();
  const at = (path) => scene.find(path, scene.getRoots()[0]);
  const view = scene.createView();
  view.setCamera(at('Camera_Main'));
  scene.update();
  view.cull();
  const namesIn = (node) => scene.getChildren(node).map((child) => scene.getName(child));
  return { scene, view, at, namesIn };
}

test('the island is four instances of one draw, at their places', () => {
  const scene = buildIsland();
  const draws = getDraws(viewIsland(scene));
  expect(draws.length).toBe(1);
  const positions = sorted(draws[0].nodes).flatMap((node) => scene.getWorldPosition(node));
  expectNear(positions, [0, 0, 0, 0, 0, -2, 1, 0, 2, -3, 0, 0], 1e-12);
});

describe('the city corner', () => {
  test('has its tree', () => {
    const { scene, at, namesIn } = open(buildCityCorner);
    expect(namesIn(scene.find('CityBlock_Root'))).toEqual([
      'Street_A',
      'Shop_Group',
      'Car_Rig',
      'Lamp_Group',
      'Camera_Main',
      'SunLight',
    ]);
    expect(namesIn(at('Shop_Group'))).toEqual(['Building', 'Sign_Neon', 'Glass_Door']);
    expect(namesIn(at('Car_Rig'))).toEqual(['Body', ...WHEELS, 'Headlight_L', 'Headlight_R']);
    expect(scene.getPosition(at('Car_Rig/Wheel_FL'))).toEqual([-0.8, -0.45, 1.2]);
    const lamps = scene.getChildren(at('Lamp_Group'));
    expect(lamps.map((lamp) => scene.meshRenderers.has(lamp) && scene.lights.has(lamp))).toEqual(Array(80).fill(true));
  });

  test('moving the car updates its subtree and nothing else, and turning a wheel updates one node', () => {
    const { scene, at } = open(buildCityCorner);
    scene.setPosition(at('Car_Rig'), [10, 1, 0]);
    expect(scene.update()).toMatchObject({ transformsUpdated: 8, boundsUpdated: 7, staticChangeCount: 0 });
    expectNear(scene.getWorldPosition(at('Car_Rig/Wheel_FL')), [9.2, 0.55, 1.2]);
    scene.setQuaternion(at('Car_Rig/Wheel_FL'), turn([1, 0, 0], 30));
    expect(scene.update()).toMatchObject({ transformsUpdated: 1, boundsUpdated: 1 });
  });

  test('the wheels share one mesh, and the lamps in view are one draw', () => {
    const { scene, view, at } = open(buildCityCorner);
    expect(new Set(WHEELS.map((name) => scene.getMesh(at(`Car_Rig/${name}`)))).size).toBe(1);
    const isLamp = (node) => scene.getParent(node) === at('Lamp_Group');
    const inView = seen(view).filter(isLamp);
    expect(inView.length).toBeGreaterThan(20);
    expect(inView.length).toBeLessThan(80);
    expect(
      getDraws(view)
        .filter(({ nodes }) => nodes.some(isLamp))
        .map(({ nodes }) => sorted(nodes)),
    ).toEqual([inView]);
  });

  test('each lamp can be picked and moved', () => {
    const { scene, view, at } = open(buildCityCorner);
    const pickFromAbove = ([x, y, z]) => {
      view.setCamera({ position: [x, y + 0.7, z], target: [x, y, z] });
      return view.pick(960, 540).node;
    };
    for (const lamp of scene.getChildren(at('Lamp_Group'))) {
      const [x, y, z] = scene.getWorldPosition(lamp);
      expect(pickFromAbove([x, y, z])).toBe(lamp);
      scene.setPosition(lamp, [x, 50, z]);
      expect(scene.update().transformsUpdated).toBe(1);
      expect(pickFromAbove([x, 50, z])).toBe(lamp);
    }
  });

  test('the car cannot be a child of its wheel', () => {
    const { scene, at } = open(buildCityCorner);
    expect(codeOf(() => scene.setParent(at('Car_Rig'), at('Car_Rig/Wheel_FL')))).toBe('CYCLE');
  });

  test('looking away from the shop skips it whole', () => {
    const { scene, view, at } = open(buildCityCorner);
    expect(view.stats.chunksEntered).toBe(1);
    scene.lookAt(at('Camera_Main'), [100, 7, 100]);
    view.cull();
    expect(view.stats.chunksEntered).toBe(0);
    for (const node of scene.getChildren(at('Shop_Group'))) {
      expect(view.explain(node)).toMatchObject({
        reason: 'chunk-outside-frustum',
        evidence: { culprit: at('Shop_Group') },
      });
    }
  });

  test('a lamp out of view still casts its shadow into view, and its light', () => {
    const { view, at } = open(buildCityCorner);
    // The lamp stands at (5.6, 16), so the sun at (−94, 27, 20) throws its post, from 1 m up, to (9.08, 15.26).
    const lamp = at('Lamp_Group/Lamp_3');
    view.setCamera({ position: [9.08, 1, 15.26], target: [9.08, 0, 15.26], fovY: 0.5, far: 1.5 });
    expect(seen(view)).not.toContain(lamp);
    expect(nodesOf(getDraws(view, 'shadow').filter(({ light }) => light === at('SunLight')))).toContain(lamp);
    expect(getVisibleLights(view)).toContain(lamp);
  });

  test('the sign keeps its handle, id, path and animation through its levels', () => {
    const { scene, view, at } = open(buildCityCorner);
    const sign = at('Shop_Group/Sign_Neon');
    const id = scene.getId(sign);
    const tracks = [{ property: 'color', times: [0, 4], values: [0, 0, 0, 1, 1, 1, 1, 1] }];
    animationsOf(scene).play(sign, scene.clips.create({ tracks }));
    const looks = [20, 300, 1000].map((z) => {
      scene.update(1);
      view.setCamera({ position: [-15, 4.45, z] });
      const { billboard } = getDraws(view).find(({ nodes }) => nodes.includes(sign));
      expect([at('Shop_Group/Sign_Neon'), scene.findById(id)]).toEqual([sign, sign]);
      return [view.explain(sign).evidence.lod, billboard, scene.getColor(sign)[0]];
    });
    expect(looks).toEqual([
      [0, false, 0.25],
      [1, false, 0.5],
      [2, true, 0.75],
    ]);
  });

  test('the glass door is drawn after all that is opaque', () => {
    const { view, at } = open(buildCityCorner);
    const draws = getDraws(view);
    expect(draws.pop()).toMatchObject({ pass: 'blended', nodes: Int32Array.of(at('Shop_Group/Glass_Door')) });
    expect(new Set(draws.map(({ pass }) => pass))).toEqual(new Set(['opaque']));
  });

  test('the buildings are static, the car is dynamic, and the lights are in the light list', () => {
    const { view, at } = open(buildCityCorner);
    const indexes = ['Street_A', 'Shop_Group/Building', 'Car_Rig/Body'].map(
      (path) => view.explain(at(path)).evidence.index,
    );
    expect(indexes).toEqual(['static', 'static', 'dynamic']);
    const lights = ['SunLight', 'Car_Rig/Headlight_L', 'Lamp_Group/Lamp_0'].map(at);
    expect(Array.from(getVisibleLights(view))).toEqual(expect.arrayContaining(lights));
    expect(getVisibleLights(view)).not.toContain(at('Lamp_Group/Lamp_79'));
  });
});

describe('the garage', () => {
  test('has its tree, all in view', () => {
    const { scene, view, at, namesIn } = open(buildGarage);
    expect(namesIn(scene.find('Garage_Root'))).toEqual([
      'Static_Geometry',
      'Light_Group',
      'Car_Rig',
      'Camera_Main',
      'Reflection_Probe',
    ]);
    expect(namesIn(at('Car_Rig'))).toEqual(['Body', ...WHEELS]);
    expect([view.visibleCount, sorted(getVisibleLights(view))]).toEqual([9, scene.getChildren(at('Light_Group'))]);
  });

  test('moving the car refreshes 6 matrices and 5 bounds in the dynamic index, and leaves the static one', () => {
    const { scene, view, at } = open(buildGarage);
    scene.setPosition(at('Car_Rig'), [1, 0.8, 0]);
    expect(scene.update()).toMatchObject({ transformsUpdated: 6, boundsUpdated: 5, staticChangeCount: 0 });
    expect(scene.getChildren(at('Car_Rig')).map((part) => view.explain(part).evidence.index)).toEqual(
      Array(5).fill('dynamic'),
    );
    // The body is 1.76 wide.
    const hit = scene.raycast({ origin: [3, 0.63, 0], direction: [-1, 0, 0] });
    expect(hit).toMatchObject({ node: at('Car_Rig/Body'), distance: expect.closeTo(1.12, 5) });
  });
});
