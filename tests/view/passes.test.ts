import { getDraws } from 'helio-scene/queries';
import { describe, expect, test } from 'vitest';
import { cubeScene, KERNELS, nodesOf, seen, sorted, squareView, turn } from '../support/cube-scene.ts';
import { Random } from '../support/model-math.ts';

const BLEND = { alphaMode: 'blend', baseColor: [1, 1, 1, 0.5] };
const SUN = { light: { type: 'directional', castShadow: true }, quaternion: turn([1, 0, 0], -90) };
const squareAt = (z) => ({ positions: [-1, -1, z, 1, -1, z, 1, 1, z, -1, 1, z], indices: [0, 1, 2, 0, 2, 3] });
const casters = (view) => sorted(nodesOf(getDraws(view, 'shadow')));

describe.each(KERNELS)('%s', (kernels) => {
  test('what shares geometry and material is one draw, whatever its mesh, colour, layers or motion', () => {
    const { scene, cube, geometry, material } = cubeScene(kernels);
    const twin = scene.meshes.create({ primitives: [{ geometry, material }] });
    const options = [{}, { mesh: twin }, { color: [1, 0, 0] }, { layers: 2 }, { mobility: 'dynamic' }, { material }];
    const nodes = options.map((each) => cube([0, 0, -5], each));
    const red = scene.materials.create({ baseColor: [1, 0, 0, 1] });
    const overridden = cube([0, 0, -5], { material: red });
    const draws = getDraws(squareView(scene));
    expect(draws.map((draw) => [draw.material, sorted(draw.nodes)])).toEqual([
      [material, nodes],
      [red, [overridden]],
    ]);
  });

  test('mirrored copies have a draw of their own, and swap when their parent is mirrored', () => {
    const { scene, cube } = cubeScene(kernels);
    const parent = scene.createNode({ position: [0, 0, -5] });
    const scales = [
      [1, 1, 1],
      [-1, 1, 1],
      [-1, -1, 1],
      [-1, -1, -1],
    ];
    const [a, b, c, d] = scales.map((scale) => cube([0, 0, 0], { parent, scale }));
    const view = squareView(scene);
    const windings = () => getDraws(view).map(({ mirrored, nodes }) => [mirrored, sorted(nodes)]);
    expect(windings()).toEqual([
      [false, [a, c]],
      [true, [b, d]],
    ]);
    scene.setScale(parent, [-1, 1, 1]);
    expect(windings()).toEqual([
      [false, [b, d]],
      [true, [a, c]],
    ]);
  });

  test('each pass has its own filter, and the colour passes come opaque, masked, blended', () => {
    const { scene, cube, meshOf } = cubeScene(kernels);
    const at = [0, 0, -5];
    const glass = cube(at, { mesh: meshOf(BLEND) });
    const leaf = cube(at, { mesh: meshOf({ alphaMode: 'mask' }) });
    const [noShadow, noPick] = [cube(at, { castShadow: false }), cube(at, { pickable: false })];
    const line = cube(at, { mesh: meshOf({}, { topology: 'lines', positions: [0, 0, 0, 1, 0, 0] }) });
    scene.createNode(SUN);
    const view = squareView(scene);
    expect(getDraws(view).map(({ pass }) => pass)).toEqual(['opaque', 'opaque', 'masked', 'blended']);
    const passes = ['opaque', 'masked', 'blended', 'shadow', 'picking'];
    expect(passes.map((pass) => sorted(nodesOf(getDraws(view, pass))))).toEqual([
      [noShadow, noPick, line],
      [leaf],
      [glass],
      [leaf, noPick],
      [glass, leaf, noShadow, line],
    ]);
    const counts = {
      visibleCount: 5,
      drawCount: 4,
      instanceCount: 5,
      lightCount: 1,
      shadowPassCount: 1,
      shadowDrawCount: 2,
    };
    expect(view.stats).toMatchObject(counts);
    for (const stage of ['visibility', 'lod', 'queue', 'light', 'shadow'])
      expect(view.stats[`${stage}Ms`]).toBeGreaterThanOrEqual(0);
  });

  test('opaque draws go by state, so that each material is bound once', () => {
    const { scene, cube } = cubeScene(kernels);
    const materials = [true, false, true, false].map((doubleSided) => scene.materials.create({ doubleSided }));
    const geometries = [0, 1, 2].map((z) => scene.geometries.create(squareAt(z)));
    for (let i = 0; i < 12; i++) {
      const mesh = scene.meshes.create({ primitives: [{ geometry: geometries[i % 3], material: materials[i % 4] }] });
      cube([0, 0, -5 - i], { mesh });
    }
    const order = getDraws(squareView(scene)).map(({ material }) => materials.indexOf(material));
    expect(order).toEqual([1, 1, 1, 3, 3, 3, 0, 0, 0, 2, 2, 2]);
  });

  test.each([1, -1])('opaque instances come roughly near to far, looking along %d Z', (sign) => {
    const { scene, cube } = cubeScene(kernels);
    const random = new Random(1);
    for (let i = 0; i < 5000; i++) cube(random.vector(1).map((value, axis) => value * (axis === 2 ? 1000 : 20)));
    const view = squareView(scene, { position: [0, 0, -1100 * sign], target: [0, 0, 0] });
    const depths = nodesOf(getDraws(view)).map((node) => scene.getPosition(node)[2] * sign);
    const pairs = Array.from({ length: 1000 }, () => sorted([random.below(5000), random.below(5000)]));
    expect(pairs.filter(([first, second]) => depths[first] <= depths[second]).length).toBeGreaterThan(900);
  });

  test('blended items are sorted by their vertices, not their pivots', () => {
    const { scene, meshOf } = cubeScene(kernels);
    const [red, blue] = [2, -3].map((z) => scene.createNode({ mesh: meshOf(BLEND, squareAt(z)) }));
    expect(nodesOf(getDraws(squareView(scene, { position: [0, 0, 10] })))).toEqual([blue, red]);
    expect(nodesOf(getDraws(squareView(scene, { position: [0, 0, -10], target: [0, 0, 0] })))).toEqual([red, blue]);
  });

  test('blended items go by render order, then far to near, and neighbours still share a draw', () => {
    const { scene, cube, meshOf } = cubeScene(kernels);
    const [glass, smoke] = [meshOf(BLEND), meshOf(BLEND)];
    const [a, b, c, d] = [glass, glass, smoke, glass].map((mesh, i) => cube([0, 0, -5 - i], { mesh }));
    const view = squareView(scene);
    const draws = () => getDraws(view).map(({ nodes }) => Array.from(nodes));
    expect(draws()).toEqual([[d], [c], [b, a]]);
    scene.meshRenderers.update(c, { renderOrder: 32767 });
    scene.meshRenderers.update(a, { renderOrder: -32768 });
    expect(draws()).toEqual([[a, d, b], [c]]);
  });

  test('a slab far above the view is in the shadow pass alone', () => {
    const { scene, cube } = cubeScene(kernels);
    const ground = cube([0, -0.5, 0], { scale: [100, 1, 100] });
    const slab = cube([0, 200, 0], { scale: [20, 1, 20] });
    // Their shadows fall behind the camera, and beyond its far plane.
    cube([0, 200, 20]);
    cube([0, 200, -95]);
    const sun = scene.createNode(SUN);
    const view = squareView(scene, { position: [0, 2, 10], fovY: Math.PI / 3, far: 100 });
    expect([seen(view), casters(view)]).toEqual([[ground], [ground, slab]]);
    expect(getDraws(view, 'shadow')).toMatchObject([{ pass: 'shadow', light: sun }]);
    expect(view.explain(slab)).toMatchObject({ drawn: false, reason: 'outside-frustum', evidence: { shadows: [sun] } });
  });

  test('shadowDistance limits the casters of a sun, and a light that stops casting loses its pass', () => {
    const { scene, cube } = cubeScene(kernels);
    const [near, far] = [cube([0, 500, -20]), cube([0, 5000, -2000])];
    const sun = scene.createNode(SUN);
    const view = squareView(scene);
    expect(casters(view)).toEqual([near, far]);
    view.setOptions({ shadowDistance: 100 });
    expect(casters(view)).toEqual([near]);
    scene.lights.update(sun, { castShadow: false });
    expect([casters(view), view.stats.shadowPassCount]).toEqual([[], 0]);
  });

  test('along a street of lamps, each pass holds the casters of its own lamp, in no more memory', () => {
    const { scene, cube } = cubeScene(kernels);
    const light = { type: 'point', range: 2, castShadow: true };
    const lamps = Array.from({ length: 100 }, (_, i) => cube([i * 10, 0, -5], { light }));
    const view = squareView(scene);
    const sizes = lamps.slice(1, -1).map((_, i) => {
      view.setCamera({ projection: 'orthographic', height: 20, position: [(i + 1) * 10, 0, 0] });
      const passes = getDraws(view, 'shadow').map((draw) => [draw.light, ...draw.nodes]);
      expect(passes.sort(([a], [b]) => a - b)).toEqual(lamps.slice(i, i + 3).map((lamp) => [lamp, lamp]));
      return scene.byteLength;
    });
    expect(sizes.at(-1)).toBe(sizes[2]);
  });

  test('a point light takes the casters in its range, and a spot those in its cone', () => {
    const { scene, cube } = cubeScene(kernels);
    const [ahead, aside, behind] = [
      [0, 0, 2],
      [6, 0, 4],
      [0, 0, 8],
      [0, 0, 16],
    ].map((position) => cube(position));
    const lamp = scene.createNode({ position: [0, 0, 5], light: { type: 'point', range: 10, castShadow: true } });
    const view = squareView(scene);
    expect([seen(view), casters(view)]).toEqual([[], [ahead, aside, behind]]);
    scene.lights.update(lamp, { type: 'spot', outerAngle: 0.5 });
    expect(casters(view)).toEqual([ahead]);
  });
});
