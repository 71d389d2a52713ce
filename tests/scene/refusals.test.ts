// Each bad call gives its code, and leaves the scene as a twin of it that never got the call.

import { Scene } from 'helio-scene';
import { chunksOf } from 'helio-scene/chunks';
import {
  getDraws,
  getVisibleLights,
  queryBox,
  queryFrustum,
  queryNearest,
  querySphere,
  raycastAll,
} from 'helio-scene/queries';
import { describe, expect, test } from 'vitest';
import { codeOf, cubeScene, from, KERNELS, squareView } from '../support/cube-scene.ts';
import { IDENTITY } from '../support/model-math.ts';

const { NaN: NAN } = Number;

function build(kernels) {
  const { scene, cube, ...rest } = cubeScene(kernels);
  const car = scene.createNode({ name: 'Car', id: 'car', position: [0, 0, -30], light: { type: 'spot', range: 9 } });
  const nodes = Array.from({ length: 20 }, (_, i) => cube([i, 0, 0], { name: `Wheel_${i}`, parent: car }));
  const flat = scene.createNode({ name: 'Flat', scale: [1, 0, 1] });
  const onFlat = scene.createNode({ parent: flat });
  const gone = cube();
  const goneMesh = rest.meshOf({});
  scene.destroyNode(gone);
  scene.meshes.destroy(goneMesh);
  scene.createNode({ name: 'In the place of the one that is gone' });
  const view = squareView(scene);
  scene.update();
  view.cull();
  return { ...rest, scene, view, car, nodes, node: nodes[3], flat, onFlat, gone, goneMesh };
}

function describeScene({ scene, view }) {
  const describeNode = (node) => [
    [node, scene.getPath(node), scene.getVisible(node), scene.getColor(node)],
    [scene.getLocalMatrix(node), scene.getWorldMatrix(node)].map(String),
    [scene.meshRenderers, scene.cameras, scene.lights, chunksOf(scene)].map((store) => store.get(node)),
    scene.getChildren(node).map(describeNode),
  ];
  const tables = [scene.geometries, scene.materials, scene.textures, scene.meshes];
  const { transformsUpdated, boundsUpdated } = scene.update();
  return JSON.stringify([
    [transformsUpdated, boundsUpdated, scene.nodeCount, scene.findById('new'), scene.getRoots().map(describeNode)],
    tables.map((table) => table.handles().map((handle) => [handle, table.get(handle)])),
    [view.getOptions(), getDraws(view), view.rayFromPixel(1, 2)],
  ]);
}

/** Good values for 20 nodes, but for one half-way through. */
function spoilt(Type, item, bad) {
  const values = Array.from({ length: 20 }, (_, i) => (i === 10 ? bad : item));
  return Type.from(values.flat());
}

const withAt = (list, at, value) => list.map((each, i) => (i === at ? value : each));
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];
const BULK = [
  ['setPositions', [7, 7, 7], [7, NAN, 7]],
  ['setScales', [7, 7, 7], [7, 7, Infinity]],
  ['setQuaternions', [1, 0, 0, 0], [0, NAN, 0, 1]],
  ['setQuaternions', [1, 0, 0, 0], [0, 0, 0, 0]],
];

/** A case for each value of a list. */
const each = (name, values, call) =>
  values.map((value, i) => [
    `${name}, case ${i}`,
    (fixture) => call(fixture, typeof value === 'function' ? value(fixture) : value),
  ]);

const INVALID_ARGUMENT = [
  ...each('setPosition', [[1, NAN, 1], [1, 1, Infinity], [1, 1], [1, 1, 1, 1], [1, '1', 1], '111', null], (f, v) =>
    f.scene.setPosition(f.node, v),
  ),
  ...each('setScale', [[2, 2, NAN], 2, undefined], (f, v) => f.scene.setScale(f.node, v)),
  ...each(
    'setQuaternion',
    [
      [0, 0, 0, 0],
      [1, 0, 0, NAN],
      [1, 0, 0],
    ],
    (f, v) => f.scene.setQuaternion(f.node, v),
  ),
  ...['setLocalMatrix', 'setWorldMatrix'].flatMap((setter) =>
    each(setter, [withAt(IDENTITY, 14, NAN), withAt(IDENTITY, 11, -1), IDENTITY.slice(4)], (f, v) =>
      f.scene[setter](f.node, v),
    ),
  ),
  ['a matrix whose scale overflows', (f) => f.scene.setLocalMatrix(f.node, [1.7e308, 1.7e308, ...IDENTITY.slice(2)])],
  ['setWorldPosition with NaN', (f) => f.scene.setWorldPosition(f.node, [NAN, 0, 0])],
  ['setWorldPosition under a flat parent', (f) => f.scene.setWorldPosition(f.onFlat, [1, 1, 1])],
  ['keepWorld under a flat parent', (f) => f.scene.setParent(f.node, f.onFlat, { keepWorld: true })],
  ['lookAt its own position', (f) => f.scene.lookAt(f.car, [0, 0, -30])],
  [
    'before a node of another parent',
    (f) => f.scene.setParent(f.node, f.flat, { before: f.nodes[0], keepWorld: false }),
  ],
  ...BULK.flatMap(([setter, good, bad]) => [
    ...each(`${setter} with ${bad} half-way`, [0, 1, 2], (f, type) =>
      f.scene[setter](Int32Array.from(f.nodes), spoilt([Array, Float32Array, Float64Array][type], good, bad)),
    ),
    [`${setter} with too few values`, (f) => f.scene[setter](f.nodes, spoilt(Float64Array, good, []))],
  ]),
  ['an out that is too short', (f) => f.scene.getWorldMatrices(f.nodes, new Float64Array(16))],
  ...each('a node', [NAN, 1.5, '1', undefined, {}], (f, v) => f.scene.setPosition(v, [1, 1, 1])),
  ['setName', (f) => f.scene.setName(f.node, 7)],
  ['setVisible', (f) => f.scene.setVisible(f.node, 0)],
  ...each('setColor', [[1, -1, 1], [1, 1, 1, NAN], 'red'], (f, v) => f.scene.setColor(f.node, v)),
  ['a material in place of a mesh', (f) => f.scene.setMesh(f.node, f.material)],
  ...each(
    'createNode',
    [
      { position: [NAN, 0, 0] },
      { quaternion: [0, 0, 0, 0] },
      { id: 'car' },
      { id: '' },
      { name: 7 },
      { color: [2] },
      { layers: 2 ** 32 },
      { renderOrder: 40000 },
      { mobility: 'fast' },
      { mesh: null, castShadow: false },
      { camera: { near: 0 } },
      { light: { type: 'area' } },
    ],
    (f, v) => f.scene.createNode({ id: 'new', parent: f.car, mesh: f.mesh, camera: {}, ...v }),
  ),
  ...each('a light', [{ range: -1 }, { intensity: NAN }, { innerAngle: 1 }, { outerAngle: 2 }], (f, v) =>
    f.scene.lights.update(f.car, v),
  ),
  ['an update of a component that is not there', (f) => f.scene.cameras.update(f.node, { near: 1 })],
  ...each('a chunk', [{ attached: 1 }, (f) => ({ proxy: { mesh: f.mesh, error: 0 } })], (f, v) =>
    chunksOf(f.scene).set(f.car, v),
  ),
  ...['create', 'set'].flatMap((verb) =>
    each(
      `geometries.${verb}`,
      [
        { indices: [0, 1, 3] },
        { indices: [0, 1, -1] },
        { indices: [0, 1, 1.5] },
        { indices: [0, 1] },
        { positions: withAt(TRIANGLE, 4, NAN) },
        { positions: TRIANGLE.slice(1) },
        { normals: [0, 0, 1] },
        { topology: 'quads' },
      ],
      (f, v) => f.scene.geometries[verb](...(verb === 'set' ? [f.geometry] : []), { positions: TRIANGLE, ...v }),
    ),
  ),
  ...each('a material', [{ metallic: 2 }, { alphaMode: 'add' }, { baseColor: [NAN, 0, 0, 1] }], (f, v) =>
    f.scene.materials.update(f.material, { unlit: true, ...v }),
  ),
  ['too few pixels', (f) => f.scene.textures.create({ image: { width: 2, height: 2, pixels: new Uint8Array(4) } })],
  [
    'errors that fall',
    (f) => f.scene.meshes.update(f.mesh, { lods: [2, 1].map((error) => ({ primitives: [], error })) }),
  ],
  ...each(
    'setCamera',
    [
      { fovY: 60 },
      { near: 5, far: 5 },
      { far: NAN },
      { aspect: 0 },
      { shift: [1] },
      { projection: 'orthographic' },
      { position: [NAN, 0, 0] },
      { target: [1, 1, 1] },
      { target: [0, 0, 0], quaternion: [0, 0, 0, 1] },
    ],
    (f, v) => f.view.setCamera({ position: [1, 1, 1], ...v }),
  ),
  ['a camera node with no camera', (f) => f.view.setCamera(f.node)],
  ...each(
    'setViewport',
    [
      [10, 0],
      [NAN, 10],
    ],
    (f, v) => f.view.setViewport(...v),
  ),
  ...each('setOptions', [{ lodBias: 0 }, { minPixelSize: -1 }, { layers: 0.5 }, { shadowDistance: NAN }], (f, v) =>
    f.view.setOptions({ lodHysteresis: 1, ...v }),
  ),
  ['an unknown pass', (f) => getDraws(f.view, 'depth')],
  ['a pixel of NaN', (f) => f.view.pick(NAN, 0)],
  ...each('a ray', [{ direction: [0, 0, 0] }, { origin: [NAN, 0, 0] }, { near: -1 }, { near: 2, far: 1 }], (f, v) =>
    f.scene.raycast({ ...from(0, 0), ...v }),
  ),
  ...each('ray options', [{ tolerance: -1 }, { pixelTolerance: 1 }, { filter: true }, { hidden: 1 }, null], (f, v) =>
    raycastAll(f.scene, from(0, 0), v),
  ),
  ['a box inside out', (f) => queryBox(f.scene, { min: [0, 0, 0], max: [1, -1, 1] })],
  ['a negative radius', (f) => querySphere(f.scene, { center: [0, 0, 0], radius: -1 })],
  ...each('planes', [[[0, 0, 0, 1]], Array(17).fill([1, 0, 0, 0])], (f, planes) => queryFrustum(f.scene, { planes })),
  ...each('queryNearest', [{ maxDistance: NAN }, { by: 'pivot' }], (f, v) => queryNearest(f.scene, [0, 0, 0], v)),
];

const GETTERS = ['Id', 'Name', 'Path', 'Parent', 'Children', 'Position', 'Quaternion', 'Scale', 'LocalMatrix', 'Mesh'];
const WORLD_GETTERS = ['WorldMatrix', 'WorldPosition', 'WorldQuaternion', 'WorldBounds', 'Visible', 'Color'];

const STALE_HANDLE = [
  ...[
    ...[...GETTERS, ...WORLD_GETTERS].map((what) => [`get${what}`]),
    ...['Position', 'Scale', 'WorldPosition', 'Color'].map((what) => [`set${what}`, [1, 1, 1]]),
    ...['Quaternion', 'WorldQuaternion'].map((what) => [`set${what}`, [1, 0, 0, 0]]),
    ...['LocalMatrix', 'WorldMatrix'].map((what) => [`set${what}`, IDENTITY]),
    ...[
      ['destroyNode'],
      ['isVisible'],
      ['setVisible', false],
      ['setName', 'a'],
      ['setMesh', null],
      ['setParent', null],
    ],
    ['lookAt', [1, 1, 1]],
  ].map(([method, ...rest]) => [method, (f) => f.scene[method](f.gone, ...rest)]),
  ...each('a number that was never a node', [0, -1, 123456], (f, v) => f.scene.setPosition(v, [1, 1, 1])),
  ...BULK.slice(0, 3).flatMap(([setter, good]) =>
    each(`${setter} with a stale node half-way`, [0, 1], (f, type) =>
      f.scene[setter]([Array, Int32Array][type].from(withAt(f.nodes, 10, f.gone)), spoilt(Float64Array, good, good)),
    ),
  ),
  ['a parent for a new node', (f) => f.scene.createNode({ parent: f.gone })],
  ['a new parent', (f) => f.scene.setParent(f.node, f.gone)],
  ['a sibling', (f) => f.scene.setParent(f.node, null, { before: f.gone, keepWorld: true })],
  ['a light', (f) => f.scene.lights.set(f.gone, { type: 'point' })],
  ['a camera node', (f) => f.view.setCamera(f.gone)],
  ['a mesh for a new node', (f) => f.scene.createNode({ id: 'new', mesh: f.goneMesh })],
  ['a new mesh', (f) => f.scene.setMesh(f.node, f.goneMesh)],
  ['a proxy', (f) => chunksOf(f.scene).set(f.car, { proxy: { mesh: f.goneMesh, error: 1 } })],
];

const CASES = {
  INVALID_ARGUMENT,
  STALE_HANDLE,
  CYCLE: [
    ['under itself', (f) => f.scene.setParent(f.node, f.node)],
    ['under its child', (f) => f.scene.setParent(f.car, f.node, { keepWorld: true })],
  ],
  IN_USE: ['geometries', 'materials', 'meshes'].map((kind) => [
    kind,
    (f) => f.scene[kind].destroy(f.scene[kind].handles()[0]),
  ]),
  LIMIT_EXCEEDED: [
    [
      '16 lods',
      (f) =>
        f.scene.meshes.update(f.mesh, { lods: f.nodes.slice(4).map((_, i) => ({ primitives: [], error: i + 1 })) }),
    ],
  ],
};

const untouched = describeScene(build('twin'));

describe.each(Object.keys(CASES))('%s', (code) => {
  test.each(CASES[code])('%s', (_, call) => {
    for (const kernels of KERNELS) {
      const fixture = build(kernels);
      expect(codeOf(() => call(fixture))).toBe(code);
      expect(describeScene(fixture)).toBe(untouched);
      fixture.scene.dispose();
    }
  });
});

test('a message says what was wrong, and where', () => {
  const { scene, car, node, nodes } = build('twin');
  expect(() => scene.setParent(car, node)).toThrow('CYCLE: cannot move "Car" under "Car/Wheel_3", its own descendant');
  expect(() => scene.setPositions(nodes, spoilt(Float64Array, [1, 1, 1], [1, NAN, 1]))).toThrow(/positions\[30.*NaN/);
  expect(() => new Scene({ kernels: 'gpu' })).toThrow(/^INVALID_ARGUMENT: kernels must be one of/);
});

test('an option that is undefined is absent', () => {
  const scene = new Scene({ kernels: undefined });
  const fields = ['name', 'id', 'parent', 'position', 'quaternion', 'scale', 'visible', 'mesh', 'material', 'light'];
  const node = scene.createNode(Object.fromEntries(fields.map((field) => [field, undefined])));
  expect([Array.from(scene.getWorldMatrix(node)), scene.isVisible(node)]).toEqual([IDENTITY, true]);
});

test.each(KERNELS)('a scene that was disposed of holds nothing, and refuses work (%s)', (kernels) => {
  const { scene, view, node, mesh } = build(kernels);
  scene.dispose();
  scene.dispose();
  expect([scene.nodeCount, scene.byteLength, scene.has(node), scene.meshes.has(mesh)]).toEqual([0, 0, false, false]);
  expect([view.visibleCount, view.visibleNodes().length]).toEqual([0, 0]);
  expect(view.explain(node).reason).toBe('stale-handle');
  expect(codeOf(() => scene.setPosition(node, [1, 1, 1]))).toBe('STALE_HANDLE');
  const calls = [
    () => scene.createNode(),
    () => scene.update(),
    () => scene.createView(),
    () => scene.raycast(from(0, 0)),
    () => scene.materials.create({}),
    () => view.cull(),
    () => view.pick(0, 0),
    () => getVisibleLights(view),
  ];
  expect(calls.map(codeOf)).toEqual(calls.map(() => 'DISPOSED'));
  view.dispose();
});
