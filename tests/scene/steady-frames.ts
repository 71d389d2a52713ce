// Run by garbage.test.ts, in a process of its own. It prints what the heap profiler finds in each kind of frame.

import { boxGeometry, Scene } from 'helio-scene';
import { getVisibleLights } from 'helio-scene/queries';
import { garbageOf } from '../../bench/measure/garbage.ts';

// Node's clock allocates each number that it returns.
let ticks = 0;
performance.now = () => ticks++ & 0xffff;

const WARM_FRAMES = 15_000;
const FRAMES = 400;

const scene = new Scene({ kernels: 'simd' });
const primitives = [0, 1].map(() => [{ geometry: scene.geometries.create(boxGeometry()) }]);
const plain = scene.meshes.create({ primitives: primitives[0] });
const levelled = scene.meshes.create({ primitives: primitives[0], lods: [{ error: 0.01, primitives: primitives[1] }] });
const root = scene.createNode();
const row = (mesh, y) =>
  Int32Array.from({ length: 40 }, (_, i) => scene.createNode({ parent: root, mesh, position: [i - 20, y, -3 * i] }));
const nodes = row(plain, 0);
const view = scene.createView({ shadowDistance: 60.5 });
// From here on, each cull lists the lights and builds their shadow passes.
getVisibleLights(view);

const position = Float64Array.of(0.5, 0.5, 20.5);
const quaternion = Float64Array.of(0, 0, 0, 1);
const scale = Float64Array.of(1.5, 1.5, 1.5);
const positions = Float64Array.from({ length: nodes.length * 3 }, (_, i) => i / 7);
const quaternions = Float64Array.from({ length: nodes.length * 4 }, (_, i) => +(i % 4 === 3));
let camera = { position, quaternion, fovY: 1.1, near: 0.2, far: 500.5 };
let edit = () => {};

function step(frame: number): void {
  position[0] = positions[0] = frame & 3;
  edit();
  scene.update();
  view.setCamera(camera);
  view.cull();
}

const found = {};
function profile(name: string): void {
  for (let frame = 0; frame < WARM_FRAMES; frame++) step(frame);
  const { visibleCount, lodCount, shadowPassCount } = view.stats;
  found[name] = { garbage: Object.fromEntries(garbageOf(step, FRAMES)), visibleCount, lodCount, shadowPassCount };
}

profile('nothing moves');
edit = () => {
  scene.setPosition(nodes[1], position);
  scene.setQuaternion(nodes[2], quaternion);
  scene.setScale(nodes[3], scale);
};
profile('setters');
edit = () => {
  scene.setPositions(nodes, positions);
  scene.setQuaternions(nodes, quaternions);
};
profile('bulk setters');
camera = { position, target: Float64Array.of(0.5, 0, -5) };
profile('a camera with a target');

row(levelled, 2);
view.setOptions({ minPixelSize: 2 });
const lamps = ['directional', 'point', 'spot'].map((type) =>
  scene.createNode({
    quaternion: [-0.5, 0.2, 0, 1],
    light: { type, castShadow: true, ...(type === 'directional' ? {} : { range: 30.5 }) },
  }),
);
camera = scene.createNode({ camera: {} });
edit = () => {
  scene.setPosition(camera, position);
  for (let i = 0; i < lamps.length; i++) scene.setPosition(lamps[i], position);
};
profile('levels, shadows, and lights and a camera node that move');
console.log(JSON.stringify(found));
