// The names and shapes that outside programs were written against from the start. None of them may change.
import { boxGeometry, HelioError, Scene } from 'helio-scene';
import { SceneGraph } from 'helio-scene/ecs';
import { loadScene, saveScene } from 'helio-scene/file';
import { loadGltf } from 'helio-scene/gltf';
import { loadIfc } from 'helio-scene/ifc';
import { fromThree, toThree } from 'helio-scene/three';
import { loadUsd } from 'helio-scene/usd';
import { createRenderer } from 'helio-scene/webgpu';
import { BoxGeometry, Group, Mesh, Object3D } from 'three';
import { expect, test } from 'vitest';
import { codeOf, expectNear, from, KERNELS } from '../support/cube-scene.ts';
import { sampleFile } from '../support/gltf-builder.ts';
import { house } from '../support/ifc-samples.ts';

test.each(KERNELS)('a scene and a view (%s)', (kernels) => {
  const scene = new Scene({ kernels });
  const geometry = scene.geometries.create(boxGeometry());
  const material = scene.materials.create({ baseColor: [1, 0, 0, 1], alphaMode: 'opaque' });
  const mesh = scene.meshes.create({ primitives: [{ geometry, material }] });
  const car = scene.createNode({ name: 'Car_Rig', position: [10, 0, 0], parent: null });
  const wheel = scene.createNode({ name: 'Wheel_FL', parent: car, mesh });
  const glass = scene.createNode({ mesh, material: scene.materials.create({ alphaMode: 'blend' }), scale: [2, 2, 2] });

  scene.setPosition(car, { 0: 11, 1: 0, 2: 0, length: 3 });
  scene.setQuaternion(wheel, Float32Array.of(0, 1, 0, 0));
  scene.setScale(wheel, [1, 2, 1]);
  const pose = [scene.getPosition(car), scene.getQuaternion(wheel), scene.getScale(wheel)];
  expect(pose.flatMap((part) => [...part])).toEqual([11, 0, 0, 0, 1, 0, 0, 1, 2, 1]);
  const world = [-1, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, 0, 11, 0, 0, 1];
  expectNear(scene.getWorldMatrix(wheel, new Float64Array(16)), world, 0);
  scene.setLocalMatrix(wheel, scene.getLocalMatrix(wheel));
  scene.setPositions([glass], [11, 0, -5]);
  scene.setQuaternions([glass], [0, 0, 0, 1]);
  scene.setScales([glass], [1, 1, 1]);
  expectNear(scene.getWorldMatrices([glass, wheel]).slice(12), [11, 0, -5, 1, ...world]);
  expect(scene.update()).toMatchObject({ transformsUpdated: 3, boundsUpdated: 2 });
  expect(scene.getWorldBounds(car)).toEqual({ min: [10.5, -1, -0.5], max: [11.5, 1, 0.5] });

  expect([scene.getParent(wheel), scene.getChildren(car), scene.getRoots()]).toEqual([car, [wheel], [car, glass]]);
  expect([scene.getName(wheel), scene.getPath(wheel)]).toEqual(['Wheel_FL', 'Car_Rig/Wheel_FL']);
  expect([scene.find('Car_Rig/Wheel_FL'), scene.findById(`${scene.getId(wheel)}`), scene.find('Bus')]).toEqual([
    wheel,
    wheel,
    null,
  ]);
  const numbers = { primitive: 0, triangle: expect.any(Number), instance: expect.any(Number) };
  const hit = { node: wheel, distance: 9.5, point: [11, 0, 0.5], normal: [0, 0, 1], ...numbers };
  expect(scene.raycast(from(11, 0))).toMatchObject(hit);
  expect(scene.raycast(from(11, 0, 0))).toMatchObject({ node: glass });

  const view = scene.createView();
  const stance = { position: [11, 0, 10], quaternion: [0, 0, 0, 1], aspect: 1, near: 0.1, far: 100 };
  for (const lens of [{ fovY: 1 }, { projection: 'orthographic', height: 5 }]) {
    view.setCamera({ ...stance, ...lens });
    view.setViewport(800, 600);
    view.cull();
    expect([view.visibleCount, view.drawCount, [...view.visibleNodes()].sort()]).toEqual([2, 2, [wheel, glass]]);
  }
  scene.setVisible(car, false);
  expect(scene.isVisible(wheel)).toBe(false);
  const explanation = { drawn: false, stage: 'visibility', reason: 'ancestor-hidden', message: expect.any(String) };
  expect(view.explain(wheel)).toMatchObject(explanation);

  expect(() => scene.setParent(car, wheel)).toThrow(HelioError);
  scene.setParent(wheel, null, { keepWorld: true });
  expectNear(scene.getWorldMatrix(wheel), world);
  scene.setName(wheel, 'Spare');
  scene.setMesh(wheel, null);
  scene.destroyNode(car);
  expect([scene.has(car), scene.nodeCount, scene.getWorldBounds(scene.find('Spare'))]).toEqual([false, 2, null]);
  expect([view.explain(car).stage, codeOf(() => scene.getName(car))]).toEqual(['node', 'STALE_HANDLE']);
  view.dispose();
  scene.dispose();
});

test('the tables have one shape, and so have the stores', () => {
  const scene = new Scene();
  const lacking = (names, verbs) =>
    names.filter((name) => verbs.some((verb) => typeof scene[name][verb] !== 'function'));
  const tables = ['geometries', 'materials', 'meshes', 'textures', 'skeletons', 'clips'];
  expect(lacking(tables, ['create', 'get', 'set', 'has', 'destroy'])).toEqual([]);
  expect(lacking(['lights', 'cameras', 'probes'], ['get', 'set', 'has', 'destroy'])).toEqual([]);
});

test('each format gives an asset of one kind, and a scene of them is saved and loaded', async () => {
  const scene = new Scene();
  const parent = scene.createNode();
  const assets = [
    await loadGltf(sampleFile().glb()),
    await loadUsd(Buffer.from('#usda 1.0\ndef Cube "Box" {}')),
    await loadIfc(house().bytes(), { worker: false }),
  ];
  const roots = assets.map((asset) => scene.instantiate(asset, { parent }));
  const bytes = await saveScene(scene);
  const loaded = await loadScene(bytes);
  expect([scene.getChildren(parent), bytes, loaded]).toEqual([roots, expect.any(Uint8Array), expect.any(Scene)]);
  expect(loaded.nodeCount).toBe(scene.nodeCount);
});

test('the other imports', () => {
  const [world, root] = [new Group(), new Group().add(new Mesh(new BoxGeometry()))];
  world.add(root);
  const { scene, object } = fromThree(root);
  expect([scene instanceof Scene, world.children[0] === object, toThree(scene) instanceof Object3D]).toEqual([
    true,
    true,
    true,
  ]);
  expect([new SceneGraph(1).count, typeof createRenderer]).toEqual([0, 'function']);
});
