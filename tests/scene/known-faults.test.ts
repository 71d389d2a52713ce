// Faults that other engines are known for. Each has a test beside its feature; here its right value must also
// outlast every way in which a subtree is copied, and be the same to drawing, rays, measuring and `explain`.

import { boxGeometry, Scene } from 'helio-scene';
import { animationsOf, getWorldVertices, morphsOf } from 'helio-scene/animation';
import { measureArea, measureClearance, measureVolume, sectionsOf, snap } from 'helio-scene/cad';
import { tagsOf } from 'helio-scene/components';
import { cloneNode, historyOf, prefabsOf } from 'helio-scene/edit';
import { exportGlb } from 'helio-scene/export';
import { loadScene, saveScene } from 'helio-scene/file';
import { instanceSetsOf } from 'helio-scene/game';
import { loadGltf } from 'helio-scene/gltf';
import { getDraws, querySphere, raycastAll, raycastAny } from 'helio-scene/queries';
import { toThree } from 'helio-scene/three';
import { PerspectiveCamera } from 'three';
import { describe, expect, test } from 'vitest';
import { skinnedCube } from '../support/characters.ts';
import { codeOf, cubeScene, expectNear, from, nodesOf, seen, squareView, turn } from '../support/cube-scene.ts';
import { depthFirst } from '../support/gltf-export.ts';
import { transform } from '../support/model-math.ts';
import { PaperRenderer } from '../three/paper-renderer.ts';

const [X, Z] = [
  [1, 0, 0],
  [0, 0, 1],
];

const replacedBy = (copy) => (scene, top) => {
  copy(scene, top);
  scene.destroyNode(top);
  return scene;
};

/** Each gives a scene that has what was under `top`, once. */
const ROUTES = {
  'as it was built': (scene) => scene,
  'as a clone': replacedBy((scene, top) => cloneNode(scene, top)),
  'as an instance of a prefab': replacedBy((scene, top) => scene.instantiate(prefabsOf(scene).create({ from: top }))),
  'destroyed and brought back': (scene, top) => {
    historyOf(scene).transaction(() => scene.destroyNode(top));
    scene.update();
    historyOf(scene).undo();
    return scene;
  },
  saved: async (scene) => loadScene(await saveScene(scene)),
  'saved as text': async (scene) => loadScene(await saveScene(scene, { encoding: 'text' })),
  exported: async (scene) => {
    const other = new Scene();
    other.instantiate(await loadGltf(await exportGlb(scene, { onWarning() {} })));
    return other;
  },
};

/** What three.js would draw of a scene, from a camera that faces −Z. */
function drawnByThree(scene, position) {
  const camera = new PerspectiveCamera(90, 1, 0.1, 1000);
  camera.position.fromArray(position);
  // A tile of rows is filled up with copies of no size.
  return new PaperRenderer().render(toThree(scene), camera).filter(({ matrix }) => matrix.getMaxScaleOnAxis() > 0);
}

const flat = ({ min, max }) => [...min, ...max];

describe.each(Object.keys(ROUTES))('%s', (route) => {
  /** `build` makes roots, which then go the route together. `at` finds the first node of a name. */
  async function carry(build) {
    const made = cubeScene();
    build(made);
    const roots = made.scene.getRoots();
    const top = made.scene.createNode();
    for (const root of roots) made.scene.setParent(root, top);
    made.scene.update();
    const scene = await ROUTES[route](made.scene, top);
    return { scene, at: (name) => depthFirst(scene).find((node) => scene.getName(node) === name) };
  }
  // glTF has no form for sections, instance sets and shadows.
  const keepsAll = route !== 'exported';

  test('a shear that reparenting left is placed, drawn, hit and measured', async () => {
    const { scene, at } = await carry(({ scene, cube }) => {
      const parent = scene.createNode({ scale: [2, 1, 1] });
      const child = cube([0, 0, 0], { name: 'Child', parent, quaternion: turn(Z, 45) });
      scene.setParent(child, null, { keepWorld: true });
    });
    const [{ matrix }] = drawnByThree(scene, [0, 0, 10]);
    for (const world of [scene.getWorldMatrix(at('Child')), matrix.elements]) {
      const ends = [...transform(world, X), ...transform(world, [0, 1, 0])];
      expectNear(ends, [Math.SQRT2, Math.SQRT1_2, 0, -Math.SQRT2, Math.SQRT1_2, 0]);
    }
    // From the front it is a rhombus, with its corners at (±√2, 0) and (0, ±√½).
    const hits = [from(1.4, 0), from(0, 0.7), from(0.75, 0.36)].map((ray) => raycastAny(scene, ray) !== null);
    expect(hits).toEqual([true, true, false]);
    expectNear([measureVolume(scene, null).volume], [2]);
  });

  test('a zero scale keeps its turn, and takes no child in place', async () => {
    const { scene, at } = await carry(({ scene, cube }) => {
      scene.setLocalMatrix(cube([0, 0, 0], { name: 'Flat' }), [0, 0, 0, 0, -2, 0, 0, 0, 0, 0, 3, 0, 1, 2, 3, 1]);
      scene.createNode({ name: 'Below', parent: scene.find('Flat') });
    });
    expectNear(transform(scene.getWorldMatrix(at('Flat')), [1, 1, 1]), [-1, 2, 6]);
    const turns = [scene.getQuaternion(at('Flat')), scene.getWorldQuaternion(at('Below'))];
    expectNear(
      turns.map((each) => Math.hypot(...each)),
      [1, 1],
    );
    expectNear(flat(scene.getWorldBounds(null)), [0, 2, 1.5, 2, 2, 4.5]);
    const other = scene.createNode();
    expect(codeOf(() => scene.setParent(other, at('Below'), { keepWorld: true }))).toBe('INVALID_ARGUMENT');
    expect(codeOf(() => scene.setWorldPosition(at('Below'), [1, 1, 1]))).toBe('INVALID_ARGUMENT');
  });

  test('no read is stale, whichever comes first after a move', async () => {
    const { scene, at } = await carry(({ scene, cube }) => {
      cube(X, { name: 'Child', parent: scene.createNode({ name: 'Parent' }) });
      cube([0, 0, -50], { name: 'Far' });
    });
    const [child, view] = [at('Child'), squareView(scene, { position: [2, 2, 10], fovY: 0.1 })];
    const reads = [
      [() => scene.raycast(from(2, 2))?.distance, 6.5],
      [() => raycastAll(scene, from(2, 2))[0]?.distance, 6.5],
      [() => view.pick(500, 500)?.point[2], 3.5],
      [() => snap(view, 500, 500, { to: ['face'] })?.point[2], 3.5],
      [() => querySphere(scene, { center: [2, 2, 3], radius: 0.6 }).length, 1],
      [() => scene.getWorldMatrices([child])[14], 3],
      [() => scene.getWorldBounds(null).max[2], 3.5],
      [() => Math.max(...getWorldVertices(scene, child)), 3.5],
      [() => measureClearance(scene, child, at('Far')).distance, Math.hypot(1, 1, 52)],
      [() => seen(view).filter((node) => node === child).length, 1],
      [() => scene.getWorldPosition(cloneNode(scene, child, { parent: at('Parent'), position: [9, 0, 0] }))[2], 3],
    ];
    const found = reads.map(([read]) => {
      scene.setPosition(at('Parent'), [0, 0, 0]);
      view.cull();
      scene.setPosition(at('Parent'), [1, 2, 3]);
      return read();
    });
    expectNear(
      found,
      reads.map(([, right]) => right),
    );
  });

  test('far points stay 10 mm apart, and a far child keeps its digits', async () => {
    const xs = [8178659.123, 8178659.133];
    const { scene, at } = await carry(({ scene, meshOf }) => {
      const points = (...positions) => meshOf({}, { topology: 'points', positions: Float64Array.from(positions) });
      for (const [i, x] of xs.entries())
        scene.createNode({ name: `P${i}`, mesh: points(0, 0, 0), position: [x, 0, 0] });
      scene.createNode({ mesh: points(xs[0], 1, 0, xs[1], 1, 0) });
      const parent = scene.createNode({ quaternion: turn(X, -90), scale: [0.001, 0.001, 0.001] });
      scene.createNode({ name: 'Child', parent, position: [2600000123, 1200000456, 500789] });
    });
    for (const y of [0, 1]) {
      const hits = xs.map((x) => scene.raycast(from(x, y), { tolerance: 0.001 }).point[0] - 8178658);
      expectNear(hits, [1.123, 1.133]);
    }
    expectNear([measureClearance(scene, at('P0'), at('P1')).distance], [0.01]);
    expectNear(scene.getWorldPosition(at('Child')), [2600000.123, 500.789, -1200000.456]);
  });

  test('mirrored cubes are drawn apart, and none is inside out', async () => {
    const { scene, at } = await carry(({ scene, cube }) => {
      const parent = scene.createNode({ name: 'Parent' });
      for (let i = 0; i < 4; i++) {
        cube([0, 2 * i, 0], { name: `${i}`, parent, scale: [0, 1, 2].map((axis) => (axis < i ? -1 : 1)) });
      }
    });
    const view = squareView(scene, { position: [0, 0, 10] });
    for (const [x, ...names] of [
      [1, '0,2', '1,3'],
      [-1, '1,3', '0,2'],
    ]) {
      scene.setScale(at('Parent'), [x, 1, 1]);
      const draws = getDraws(view).sort((a, b) => a.mirrored - b.mirrored);
      expect(draws.map(({ nodes }) => `${Array.from(nodes, (node) => scene.getName(node)).sort()}`)).toEqual(names);
      for (const y of [0, 2, 4, 6]) {
        const { distance, normal } = scene.raycast(from(0.1, y + 0.2));
        expectNear([distance, ...normal], [9.5, 0, 0, 1]);
      }
      const flipped = drawnByThree(scene, [0, 0, 10]).filter(({ isFlipped }) => isFlipped);
      expect(`${flipped.map(({ matrix }) => matrix.elements[13] / 2).sort()}`).toBe(names[1]);
      expectNear([measureVolume(scene, null).volume], [4]);
    }
  });

  test('a skin is where its own joint is, and so is that of its copy', async () => {
    const { scene, at } = await carry(({ scene }) => skinnedCube(scene));
    const [group, cube, joint] = ['Group', 'Cube', 'Joint'].map(at);
    const view = squareView(scene, { position: [50, 0, 10] });
    expect(seen(view)).toEqual([]);
    const copy = cloneNode(scene, group, { position: [10, 0, 0] });
    scene.setPosition(scene.find('Joint', copy), [0, 2, 0]);
    expectNear(flat(scene.getWorldBounds(copy)), [9.5, 1.5, -0.5, 10.5, 2.5, 0.5]);
    expectNear(flat(scene.getWorldBounds(group)), [-0.5, -0.5, -0.5, 0.5, 0.5, 0.5]);
    scene.setPosition(joint, [50, 0, 0]);
    expect([seen(view), view.pick(500, 500).node, view.explain(cube).drawn]).toEqual([[cube], cube, true]);
    expectNear([measureClearance(scene, group, copy).distance], [Math.hypot(39, 1)]);
  });

  test('morph weights beyond 0 to 1 are culled and hit where they lead', async () => {
    const { scene, at } = await carry(({ scene, meshOf }) => {
      const box = boxGeometry({ width: 2 });
      const morphTargets = [3, 4].map((x) => ({ positions: Array.from(box.positions, (_, i) => (i % 3 ? 0 : x)) }));
      const node = scene.createNode({ name: 'Face', mesh: meshOf({}, { ...box, morphTargets }) });
      morphsOf(scene).set(node, { weights: [-1, 0] });
    });
    for (const [weights, x] of [
      [null, -3],
      [[1, 1], 7],
      [[2.5, 0], 7.5],
    ]) {
      if (weights) morphsOf(scene).set(at('Face'), { weights });
      expect(seen(squareView(scene, { position: [x, 0, 10], fovY: 0.01 }))).toEqual([at('Face')]);
      expectNear(flat(scene.getWorldBounds(null)), [x - 1, -0.5, -0.5, x + 1, 0.5, 0.5]);
      expect(scene.raycast(from(x + 0.9, 0)).distance).toBe(9.5);
    }
  });

  test('blended squares go by their vertices', async () => {
    const { scene, at } = await carry(({ scene, meshOf }) => {
      for (const [name, z] of Object.entries({ Red: 2, Blue: -3 })) {
        const mesh = meshOf({ name, alphaMode: 'blend' }, { positions: [0, 0, z, 1, 0, z, 0, 1, z] });
        scene.createNode({ name, mesh });
      }
    });
    expect(nodesOf(getDraws(squareView(scene, { position: [0, 0, 10] })))).toEqual([at('Blue'), at('Red')]);
  });

  test('a level of detail goes by its error in pixels', async () => {
    const { scene, at } = await carry(({ scene, geometry }) => {
      const level = () => [{ geometry: scene.geometries.create(boxGeometry()) }];
      const lods = [0.01, 0.1].map((error) => ({ error, primitives: level() }));
      scene.createNode({ name: 'Sign', mesh: scene.meshes.create({ primitives: [{ geometry }], lods }) });
    });
    const levels = [
      {},
      { quaternion: turn([0, 1, 0], 30) },
      { fovY: 2 * Math.atan(Math.tan(Math.PI / 6) / 10) },
      { projection: 'orthographic', height: 20 },
    ].map((lens) => {
      const view = scene.createView();
      view.setViewport(1920, 1080);
      view.setCamera({ position: [0, 0, 100], ...lens });
      view.cull();
      return view.explain(at('Sign')).evidence.lod;
    });
    expect(levels).toEqual([2, 2, 1, 1]);
  });

  test.each(keepsAll ? ['hidden', 'cut away'] : ['hidden'])('what is %s is so for all', async (how) => {
    const { scene, at } = await carry(({ scene, cube }) => {
      cube([0, 0, 0], { name: 'A', parent: scene.createNode({ visible: how !== 'hidden' }) });
      cube([0, 0, -5], { name: 'B' });
      if (how !== 'hidden') sectionsOf(scene).set(scene.createNode({ position: [0, 0, -2] }), {});
    });
    const [a, b, view] = [at('A'), at('B'), squareView(scene, { position: [0.1, 0.2, 10] })];
    expect(scene.raycast(from(0.1, 0.2))).toMatchObject({ node: b, distance: 14.5 });
    expect(scene.raycast(from(0.1, 0.2), { hidden: true })).toMatchObject({ node: a, distance: 9.5 });
    expect([seen(view), view.pick(500, 500).node, snap(view, 500, 500).node]).toEqual([[b], b, b]);
    expect([view.explain(a).drawn, view.explain(b).drawn, measureClearance(scene, a, b)]).toEqual([false, true, null]);
    const sizes = [measureVolume(scene, null), measureVolume(scene, null, { hidden: true })];
    expectNear([...sizes.map(({ volume }) => volume), measureArea(scene, null).area], [1, 2, 6]);
    // three.js cuts with planes of its own.
    if (how === 'hidden')
      expect(drawnByThree(scene, [0, 0, 10]).map(({ matrix }) => matrix.elements[14])).toEqual([-5]);
  });

  test('a tolerance is in world units', async () => {
    const { scene, at } = await carry(({ scene, meshOf }) => {
      const mesh = meshOf({}, { topology: 'lines', positions: [-1, 0, 0, 1, 0, 0] });
      scene.createNode({ mesh, parent: scene.createNode({ name: 'Parent' }) });
    });
    for (const scale of [
      [10, 10, 10],
      [0.1, 0.1, 0.1],
      [10, 1, 1],
      [1, -10, 1],
    ]) {
      scene.setScale(at('Parent'), scale);
      const hits = [0.05, 0.5].map((y) => raycastAll(scene, from(0, y, 20), { tolerance: 0.1 }));
      expect(hits.map((each) => each.map(({ distance }) => distance))).toEqual([[20], []]);
    }
  });

  test('a track moves its own one of two namesakes', async () => {
    const { scene, at } = await carry(({ scene }) => {
      const parent = scene.createNode({ name: 'Car' });
      const nodes = ['Wheel', 'Wheel', 'Arm.L 1'].map((name) => scene.createNode({ name, parent }));
      const clip = scene.clips.create({
        tracks: [{ target: 0, property: 'position', times: [0, 2], values: [0, 0, 0, 4, 0, 0] }],
      });
      animationsOf(scene).set(parent, { clips: [clip], targets: [nodes[1]] });
    });
    animationsOf(scene).play(Array.from(animationsOf(scene).nodes())[0]);
    scene.update(0.5);
    expect(scene.getChildren(at('Car')).map((node) => [scene.getName(node), scene.getPosition(node)[0]])).toEqual([
      ['Wheel', 0],
      ['Wheel', 1],
      ['Arm.L 1', 0],
    ]);
  });

  if (!keepsAll) return;

  test('an instance set that was empty is found where its row has gone', async () => {
    const { scene, at } = await carry(({ scene, cube }) => instanceSetsOf(scene).set(cube(X, { name: 'Set' }), {}));
    const view = squareView(scene, { position: [100, 0, 10] });
    for (const x of [0, 100]) {
      view.cull();
      instanceSetsOf(scene).update(at('Set'), { positions: [x - 1, 0, 0] });
      expect([scene.raycast(from(x, 0))?.distance, seen(view).length]).toEqual([9.5, x / 100]);
    }
    expect(drawnByThree(scene, [100, 0, 10]).map(({ matrix }) => matrix.elements[12])).toEqual([100]);
  });

  test('a slab out of view is in the shadow pass alone', async () => {
    const { scene, at } = await carry(({ scene, cube }) => {
      cube([0, -0.5, 0], { name: 'Ground', scale: [100, 1, 100] });
      cube([0, 200, 0], { name: 'Slab', scale: [20, 1, 20] });
      scene.createNode({ quaternion: turn(X, -90), light: { type: 'directional', castShadow: true } });
    });
    const view = squareView(scene, { position: [0, 2, 10], fovY: Math.PI / 3, far: 100 });
    expect(seen(view)).toEqual([at('Ground')]);
    expect(nodesOf(getDraws(view, 'shadow'))).toContain(at('Slab'));
  });
});

test.each([
  ['a store', (scene) => scene.meshRenderers.nodes()],
  ['a tag', (scene) => tagsOf(scene).nodes('crate')],
  ['the roots', (scene) => scene.getRoots()],
  ['a query', (scene) => querySphere(scene, { center: [0, 0, 0], radius: 9 })],
  ['the visibility list', (scene) => seen(squareView(scene, { position: [0, 0, 10] }))],
])('a walk over %s that destroys what it meets visits each node once', (_, walk) => {
  const { scene, cube } = cubeScene();
  for (const name of 'abcd') tagsOf(scene).add(cube([0, 0, 0], { name }), 'crate');
  const visited = [];
  for (const node of walk(scene)) {
    visited.push(scene.getName(node));
    if (visited.at(-1) < 'c') scene.destroyNode(node);
  }
  expect([visited.sort().join(''), scene.getRoots().map((node) => scene.getName(node))]).toEqual(['abcd', ['c', 'd']]);
});
