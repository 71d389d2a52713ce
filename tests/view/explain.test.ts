import { readFileSync } from 'node:fs';
import { chunksOf } from 'helio-scene/chunks';
import { getDraws } from 'helio-scene/queries';
import { expect, test } from 'vitest';
import { buildGarage } from '../../examples/garage.ts';
import { cubeScene, squareView } from '../support/cube-scene.ts';

const STAGES = ['node', 'local', 'world', 'bounds', 'index', 'visibility', 'lod', 'queue', 'draw'];

function garage() {
  const scene = buildGarage();
  const [root, car, body, camera] = ['', '/Car_Rig', '/Car_Rig/Body', '/Camera_Main'].map((path) =>
    scene.find(`Garage_Root${path}`),
  );
  const view = scene.createView();
  view.setCamera(camera);
  view.cull();
  const mesh = scene.getMesh(body);
  return { scene, view, root, car, body, camera, mesh, ...scene.meshes.get(mesh).primitives[0] };
}

const HUGE = [1e200, 1e200, 1e200];

/** The stage and reason, a fault that makes the car's body vanish, the evidence, and words of the message. */
const FAULTS = [
  ['node', 'stale-handle', (g) => g.scene.destroyNode(g.car), () => ({}), 'it was destroyed'],
  ['node', 'no-mesh', (g) => g.scene.setMesh(g.body, null), () => ({}), 'it has no mesh'],
  ['local', 'zero-scale', (g) => g.scene.setScale(g.body, [0, 0, 1]), (g) => ({ culprit: g.body }), '(0, 0, 1)'],
  [
    'world',
    'ancestor-zero-scale',
    (g) => g.scene.setScale(g.car, [0, 0, 0]),
    (g) => ({ culprit: g.car }),
    '"Garage_Root/Car_Rig" has',
  ],
  [
    'world',
    'not-finite',
    (g) => g.scene.setScales([g.car, g.body], [...HUGE, ...HUGE]),
    (g) => ({ culprit: g.body }),
    'overflows',
  ],
  ['bounds', 'not-finite', (g) => g.scene.setScale(g.car, HUGE), () => ({}), 'beyond the limit'],
  [
    'bounds',
    'empty-mesh',
    (g) => g.scene.geometries.set(g.geometry, { positions: [] }),
    () => ({}),
    'its mesh has no triangle',
  ],
  [
    'bounds',
    'resource-pending',
    (g) => g.scene.setMesh(g.body, g.scene.meshes.reserve()),
    (g) => ({ resource: { kind: 'mesh', handle: g.scene.getMesh(g.body) } }),
    'its mesh is still pending',
  ],
  [
    'bounds',
    'resource-failed',
    (g) => g.scene.geometries.fail(g.geometry, 'HTTP 404'),
    (g) => ({ resource: { kind: 'geometry', handle: g.geometry, failure: 'HTTP 404' } }),
    'its geometry failed: "HTTP 404"',
  ],
  [
    'index',
    'chunk-detached',
    (g) => chunksOf(g.scene).set(g.car, { attached: false }),
    (g) => ({ culprit: g.car, chunk: g.car, index: 'dynamic' }),
    'is detached',
  ],
  ['visibility', 'hidden', (g) => g.scene.setVisible(g.body, false), (g) => ({ culprit: g.body }), 'it is hidden'],
  [
    'visibility',
    'ancestor-hidden',
    (g) => g.scene.setVisible(g.root, false),
    (g) => ({ culprit: g.root }),
    '"Garage_Root" is hidden',
  ],
  ['visibility', 'disabled', (g) => g.scene.setEnabled(g.body, false), (g) => ({ culprit: g.body }), 'it is disabled'],
  [
    'visibility',
    'ancestor-disabled',
    (g) => g.scene.setEnabled(g.car, false),
    (g) => ({ culprit: g.car }),
    'Car_Rig" is disabled',
  ],
  [
    'visibility',
    'layer-mismatch',
    (g) => g.view.setOptions({ layers: 6 }),
    () => ({ layers: { node: 1, view: 6 } }),
    '0x6',
  ],
  [
    'visibility',
    'outside-frustum',
    (g) => g.scene.setPosition(g.car, [0, 50, 0]),
    () => ({ plane: 'top' }),
    'top plane',
  ],
  [
    'visibility',
    'chunk-outside-frustum',
    (g) => {
      chunksOf(g.scene).set(g.car, {});
      g.scene.setPosition(g.car, [0, -50, 0]);
    },
    (g) => ({ culprit: g.car, plane: 'bottom' }),
    'skipped whole',
  ],
  [
    'visibility',
    'too-small',
    (g) => g.view.setOptions({ minPixelSize: 5000 }),
    () => ({ pixels: expect.any(Number) }),
    'minPixelSize of 5000',
  ],
  [
    'lod',
    'lod-empty',
    (g) => g.scene.meshes.update(g.mesh, { lods: [{ primitives: [], error: 1e-4 }] }),
    () => ({ lod: 1 }),
    'draws nothing',
  ],
  [
    'lod',
    'replaced-by-proxy',
    (g) => chunksOf(g.scene).set(g.car, { proxy: { mesh: g.mesh, error: 1e-4 } }),
    (g) => ({ culprit: g.car }),
    'as its proxy',
  ],
  [
    'queue',
    'resource-pending',
    (g) =>
      g.scene.materials.update(g.material, {
        normalTexture: { texture: g.scene.textures.reserve({ uri: 'dents.png' }) },
      }),
    (g) => ({ resource: { kind: 'texture', handle: g.scene.textures.handles()[0] } }),
    'its texture "dents.png" is still pending',
  ],
  [
    'queue',
    'resource-failed',
    (g) => g.scene.materials.fail(g.material, 'bad'),
    (g) => ({ resource: { kind: 'material', handle: g.material } }),
    'its material failed',
  ],
];

test.each(FAULTS)(
  'a car that vanishes at the stage %s is explained as %s',
  (stage, reason, spoil, evidenceOf, words) => {
    const fixture = garage();
    const { view, body } = fixture;
    expect(view.explain(body)).toMatchObject({ drawn: true, stage: 'draw', reason: 'drawn', stale: false });
    spoil(fixture);
    const expected = {
      drawn: false,
      stage,
      reason,
      evidence: evidenceOf(fixture),
      message: expect.stringContaining(words),
    };
    expect(view.explain(body), 'before the next cull').toMatchObject({ ...expected, stale: true });
    view.cull();
    const explanation = view.explain(body);
    expect(explanation).toMatchObject({ ...expected, stale: false });
    expect(getDraws(view).some(({ nodes }) => nodes.includes(body))).toBe(false);
    expect(explanation.steps.map((step) => [step.stage, step.passed])).toEqual(
      STAGES.slice(0, STAGES.indexOf(stage) + 1).map((each) => [each, each !== stage]),
    );
  },
);

test('a car of no alpha is queued, and the draw stage says that nothing shows', () => {
  const { scene, view, body, material } = garage();
  scene.materials.update(material, { alphaMode: 'blend' });
  scene.setColor(body, [1, 1, 1, 0]);
  view.cull();
  expect(view.explain(body)).toMatchObject({ stage: 'draw', message: expect.stringContaining('lets no pixel show') });
});

test('a view whose camera node is gone says so', () => {
  const { scene, view, body, camera } = garage();
  scene.destroyNode(camera);
  expect(view.explain(body)).toMatchObject({ drawn: false, stage: 'visibility', reason: 'no-camera' });
});

test('a node that the next cull will not draw either is told its real fault', () => {
  const { scene, cube } = cubeScene();
  const node = cube([0, 0, -5], { material: scene.materials.reserve() });
  expect(squareView(scene).explain(node)).toMatchObject({ stage: 'queue', reason: 'resource-pending', stale: true });
});

test('a node that only the next cull will draw is told apart, and explaining does not cull', () => {
  const { scene, cube } = cubeScene();
  const material = scene.materials.reserve();
  const [moved, waiting] = [cube([0, 0, 5]), cube([0, 0, -5], { material })];
  const view = squareView(scene);
  view.cull();
  scene.setPosition(moved, [0, 0, -5]);
  scene.materials.set(material, {});
  expect(view.explain(moved)).toMatchObject({ stage: 'visibility', reason: 'changed-since-cull', stale: true });
  expect(view.explain(waiting)).toMatchObject({ stage: 'queue', reason: 'changed-since-cull' });
  expect(view.drawCount).toBe(0);
  view.cull();
  expect([moved, waiting].map((node) => view.explain(node).drawn)).toEqual([true, true]);
});

test.each([
  ['left', [-15, 0, -10], 4 * Math.SQRT1_2],
  ['right', [15, 0, -10], 4 * Math.SQRT1_2],
  ['bottom', [0, -13, -10], Math.SQRT2],
  ['top', [0, 13, -10], Math.SQRT2],
  ['near', [0, 0, 3], 4.5],
  ['far', [0, 0, -107], 6.5],
])('the evidence names the %s plane, and the distance to it', (plane, position, distance) => {
  const { scene, cube } = cubeScene();
  const node = cube(position);
  const view = squareView(scene, { near: 2, far: 100 });
  view.cull();
  expect(view.explain(node).evidence).toMatchObject({ plane, distance: expect.closeTo(distance, 3) });
});

test.each([
  ['winding', () => ({ scale: [-1, 1, 1] })],
  ['material', ({ scene }) => ({ material: scene.materials.create({}) })],
  ['geometry', ({ meshOf }) => ({ mesh: meshOf({}, { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] }) })],
  [
    'billboard',
    ({ scene, geometry, material }) => ({
      mesh: scene.meshes.create({
        primitives: [],
        lods: [{ error: 1e-6, billboard: true, primitives: [{ geometry, material }] }],
      }),
    }),
  ],
  [
    'origin',
    ({ scene, geometry, material }) => ({
      mesh: scene.meshes.create({
        primitives: [
          { geometry: scene.geometries.create({ topology: 'points', positions: [0, 0, -900] }) },
          { geometry, material },
        ],
      }),
    }),
  ],
])('a drawn node is told its pass and draw, and that %s keeps it from sharing', (by, optionsOf) => {
  const fixture = cubeScene();
  const { scene, cube, geometry, material } = fixture;
  const [node] = [{}, {}, optionsOf(fixture)].map((options) => cube([0, 0, -5], options));
  const view = squareView(scene);
  const index = getDraws(view).findIndex(({ nodes }) => nodes.includes(node));
  expect(view.explain(node).evidence).toMatchObject({
    index: 'static',
    lod: 0,
    draws: [{ pass: 'opaque', index, geometry, material, instanceCount: 2, apartFrom: { index: 1 - index, by } }],
  });
  expect(view.explain(node).message).toContain(`apart from draw ${1 - index} by its ${by}`);
});

test('blended copies are told that another item lies between them', () => {
  const { scene, cube, meshOf } = cubeScene();
  const [glass, smoke] = [0, 1].map(() => meshOf({ alphaMode: 'blend' }));
  const [near] = [glass, smoke, glass].map((mesh, i) => cube([0, 0, -5 - i], { mesh }));
  const view = squareView(scene);
  view.cull();
  expect(view.explain(near).evidence.draws).toMatchObject([{ index: 2, apartFrom: { index: 0, by: 'order' } }]);
});

test('a mesh is described by its name and content, never by its handle', () => {
  const { scene, cube, mesh, geometry } = cubeScene();
  const node = cube([0, 0, -5]);
  const view = squareView(scene);
  expect(view.explain(node).steps[0].message).toBe('it has a mesh of 12 triangles');
  const line = scene.geometries.create({ topology: 'lines', positions: [0, 0, 0, 1, 0, 0] });
  scene.meshes.set(mesh, { name: 'Crate', primitives: [{ geometry }, { geometry: line }] });
  expect(view.explain(node).steps[0].message).toBe('it has the mesh "Crate" of 12 triangles and 1 line');
});

test.each([0, -1, 99, Number.NaN, null, undefined, 'Car'])('%s is no node, and does not throw', (value) => {
  expect(garage().view.explain(value)).toMatchObject({ drawn: false, stage: 'node', reason: 'stale-handle' });
});

test('the docs list each reason under its stage', () => {
  const docs = readFileSync(new URL('../../docs/guides/missing-object.md', import.meta.url), 'utf8');
  const rows = Array.from(
    docs.matchAll(/^\| `(\w+)` +\| `([\w-]+)` +\|/gm),
    ([, stage, reason]) => `${stage} ${reason}`,
  );
  const others = ['visibility no-camera', 'visibility changed-since-cull', 'queue changed-since-cull', 'draw drawn'];
  expect(rows).toEqual(expect.arrayContaining([...FAULTS.map(([stage, reason]) => `${stage} ${reason}`), ...others]));
});
