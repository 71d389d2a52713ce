import { getDraws } from 'helio-scene/queries';
import { PerspectiveCamera, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { codeOf, cubeScene, expectNear, seen, squareView, turn } from '../support/cube-scene.ts';
import { plus, Random, times } from '../support/model-math.ts';

const ORTHO = { projection: 'orthographic', height: 20 };

// A unit cube at depth 10 reaches a side plane of 90° with its centre at 11.
test.each([
  [
    'the sides',
    {},
    [
      [10.99, 0, -10],
      [0, -10.99, -10],
    ],
    [
      [11.01, 0, -10],
      [0, -11.01, -10],
      [0, 0, 10],
    ],
  ],
  [
    'near and far',
    { near: 5, far: 50 },
    [
      [0, 0, -4.51],
      [0, 0, -50.49],
    ],
    [
      [0, 0, -4.49],
      [0, 0, -50.51],
    ],
  ],
  ['no far plane', { far: Infinity }, [[0, 0, -1e12]], [[0, 0, 1e12]]],
  [
    'an aspect of its own',
    { aspect: 2 },
    [[21.49, 0, -10]],
    [
      [21.51, 0, -10],
      [0, 11.01, -10],
    ],
  ],
  [
    'an off-centre window',
    { shift: [0.5, 0] },
    [
      [-0.49, 0, -10],
      [21.49, 0, -10],
    ],
    [
      [-0.51, 0, -10],
      [21.51, 0, -10],
    ],
  ],
  [
    'an orthographic box',
    { ...ORTHO, near: -5, far: 900 },
    [
      [10.49, 0, -900],
      [0, 0, 5.49],
    ],
    [
      [10.51, 0, -900],
      [0, 0, 5.51],
    ],
  ],
  [
    'an off-centre orthographic box',
    { ...ORTHO, shift: [0, -1] },
    [
      [0, -9.51, -5],
      [0, -30.49, -5],
    ],
    [[0, -9.49, -5]],
  ],
])('a camera culls by %s, given directly or as a node', (_, lens, inside, outside) => {
  const { scene, cube } = cubeScene();
  const nodes = inside.map((position) => cube(position));
  for (const position of outside) cube(position);
  const view = squareView(scene, lens);
  expect(seen(view)).toEqual(nodes);
  view.setCamera(scene.createNode({ camera: { fovY: Math.PI / 2, ...lens } }));
  expect(seen(view)).toEqual(nodes);
});

test('a view follows its camera node and its lens, whatever the scale above it', () => {
  const { scene, cube } = cubeScene();
  const [ahead, beyond, behind] = [
    [0, 0, -9],
    [0, 0, -11],
    [0, 0, 9],
  ].map((position) => cube(position));
  const rig = scene.createNode({ scale: [100, 0.01, 3] });
  const camera = scene.createNode({ parent: rig, camera: { fovY: Math.PI / 2, far: 10 } });
  const view = squareView(scene);
  view.setCamera(camera);
  expect(seen(view)).toEqual([ahead]);
  expectNear(Object.values(view.pixelFromPoint([1, 1, -2])), [750, 250, 2]);
  scene.setScale(rig, [-1, 1, 1]);
  expectNear(Object.values(view.pixelFromPoint([1, 1, -2])), [750, 250, 2]);
  scene.cameras.update(camera, { far: 20 });
  expect(seen(view)).toEqual([ahead, beyond]);
  scene.setQuaternion(rig, turn([0, 1, 0], 180));
  expect(seen(view)).toEqual([behind]);
  scene.destroyNode(rig);
  expect(codeOf(() => view.cull())).toBe('STALE_HANDLE');
});

test('a turned camera under a stretch keeps right angles and square pixels', () => {
  const { scene } = cubeScene();
  const parent = scene.createNode({ scale: [3, 1, 4] });
  const view = squareView(scene);
  view.setCamera(scene.createNode({ parent, quaternion: turn([0, 1, 0], 45), camera: { fovY: Math.PI / 2 } }));
  // The stretch takes its −Z to (−0.6, 0, −0.8), which leaves (0.8, 0, −0.6) to its right.
  expectNear(Object.values(view.pixelFromPoint([-6 + 4, 5, -8 - 3])), [750, 250, 10]);
});

test('pixels agree with the projection of three.js', () => {
  const random = new Random(1);
  const view = cubeScene().scene.createView();
  view.setViewport(800, 600);
  view.setCamera({ position: [3, 4, 5], target: [0, 1, 0], fovY: Math.PI / 4 });
  const camera = new PerspectiveCamera(45, 800 / 600);
  camera.position.set(3, 4, 5);
  camera.lookAt(0, 1, 0);
  camera.updateMatrixWorld();
  for (let i = 0; i < 20; i++) {
    const point = random.vector(2);
    const clip = new Vector3(...point).project(camera);
    const { x, y } = view.pixelFromPoint(point);
    expectNear([x, y], [(clip.x + 1) * 400, (1 - clip.y) * 300], 1e-9);
  }
  expect(view.pixelFromPoint([6, 7, 10])).toBeNull();
});

test('the ray through the top left corner runs along the edge of the frustum', () => {
  const { direction, near, far } = squareView(cubeScene().scene, { near: 1, far: 10 }).rayFromPixel(0, 0);
  expectNear([...times(direction, near), ...times(direction, far)], [-1, 1, -1, -10, 10, -10], 1e-12);
});

test.each([{ near: 0.5 }, { near: 0.5, shift: [0.7, -0.2], aspect: 3 }, { ...ORTHO, near: -4, shift: [0.1, 0.3] }])(
  'the ray through a pixel shows at that pixel, from the near plane to the far one, for %j',
  (lens) => {
    const random = new Random(1);
    const pose = { position: random.vector(50), quaternion: random.quaternion() };
    const view = squareView(cubeScene().scene, { ...lens, ...pose, far: 70 });
    const { origin, direction, near, far } = view.rayFromPixel(123.5, 890);
    const pixels = [near, far].flatMap((at) => Object.values(view.pixelFromPoint(plus(origin, times(direction, at)))));
    expectNear(pixels, [123.5, 890, lens.near, 123.5, 890, 70], 1e-8);
  },
);

test('views of one scene share one update, and each keeps its own results', () => {
  const { scene, cube } = cubeScene();
  const [ahead, behind] = [cube([0, 0, -5]), cube([0, 0, 5])];
  const views = [squareView(scene), squareView(scene, { target: [0, 0, 1] }), squareView(scene)];
  scene.update();
  scene.setPosition(ahead, [0, 0, -6]);
  for (const view of views) view.cull();
  expect(scene.update()).toMatchObject({ transformsUpdated: 1, boundsUpdated: 1 });
  views[2].dispose();
  views[2].dispose();
  expect(views.map((view) => Array.from(view.visibleNodes()))).toEqual([[ahead], [behind], []]);
  expect(getDraws(views[0])[0].nodes).toEqual(Int32Array.of(ahead));
  expect([() => views[2].cull(), () => views[2].pick(0, 0)].map(codeOf)).toEqual(['DISPOSED', 'DISPOSED']);
});

test('a view sees and picks the nodes that share one of its layers', () => {
  const { scene, cube } = cubeScene();
  const [a, b, c] = [1, 6, 2 ** 31, 0].map((layers, i) => cube([0, 0, -5 - 2 * i], { layers }));
  const view = squareView(scene);
  expect(seen(view)).toEqual([a, b, c]);
  view.setOptions({ layers: 4 | (1 << 31) });
  expect([seen(view), view.pick(500, 500).node]).toEqual([[b, c], b]);
});

test('nodes under a size in pixels are culled only if asked', () => {
  const { scene, cube, meshOf } = cubeScene();
  // The sphere around a cube is √3 across, and is measured at its nearest: 2 pixels at 250·√3 + √3/2 = 433.88.
  const [large, small] = [cube([0, 0, -433]), cube([0, 0, -435])];
  const scaled = cube([0, 0, -435], { scale: [1, 2, 1] });
  const point = cube([0, 0, -9000], { mesh: meshOf({}, { topology: 'points', positions: [0, 0, 0] }) });
  const view = squareView(scene);
  expect(seen(view)).toEqual([large, small, scaled, point]);
  view.setOptions({ minPixelSize: 2 });
  expect(seen(view)).toEqual([large, scaled, point]);
  view.setViewport(2000, 2000);
  expect(seen(view)).toContain(small);
});
