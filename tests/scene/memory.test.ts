import { Scene } from 'helio-scene';
import { chunksOf } from 'helio-scene/chunks';
import { getDraws } from 'helio-scene/queries';
import { describe, expect, test } from 'vitest';
import { cubeScene, KERNELS, seen, squareView } from '../support/cube-scene.ts';
import { Random } from '../support/model-math.ts';

describe.each(KERNELS)('%s', (kernels) => {
  test('adding, drawing and destroying 1,000 casters, 100 times over, takes no more memory than twice', () => {
    const { scene, cube } = cubeScene(kernels);
    const kept = cube([0, 0, -5]);
    scene.createNode({ light: { type: 'directional', castShadow: true } });
    const view = squareView(scene);
    const sizes = Array.from({ length: 100 }, () => {
      const parent = scene.createNode();
      for (let i = 0; i < 1000; i++) cube([i % 40, Math.floor(i / 40), -50], { parent });
      view.cull();
      scene.destroyNode(parent);
      return scene.byteLength;
    });
    expect(sizes[99]).toBe(sizes[1]);
    expect(seen(view)).toEqual([kept]);
  });

  test('replacing nodes, meshes, lights and chunks at random, 20 times over, leaves the memory level', () => {
    const { scene, cube, material } = cubeScene(kernels);
    const random = new Random(1);
    const view = squareView(scene, { position: [0, 0, 150] });
    const add = () => {
      const { primitives } = scene.meshes.get(scene.meshes.handles()[0]);
      const mesh = scene.meshes.create({ primitives });
      const root = scene.createNode({ position: random.vector(100), light: { type: 'point', range: 5 } });
      const parts = Array.from({ length: 19 }, () => cube(random.vector(5), { parent: root, mesh, material }));
      if (random.chance(0.2)) chunksOf(scene).set(root, {});
      return { root, mesh, parts };
    };
    const groups = Array.from({ length: 100 }, add);
    const sizes = Array.from({ length: 250 }, () => {
      for (let i = 0; i < 8; i++) {
        const at = random.below(groups.length);
        scene.destroyNode(groups[at].root);
        scene.meshes.destroy(groups[at].mesh);
        groups[at] = add();
        scene.setPosition(random.pick(groups).root, random.vector(100));
      }
      scene.update();
      if (random.chance(0.1)) view.cull();
      return scene.byteLength;
    });
    expect(scene.nodeCount).toBe(2000);
    expect(sizes[249]).toBeLessThanOrEqual(sizes[50] * 1.25);
  });

  test('views that are disposed of give their room to the next', () => {
    const { scene, cube } = cubeScene(kernels);
    for (let i = 0; i < 5000; i++) cube([0, 0, -5 - i]);
    scene.createNode({ light: { type: 'directional', castShadow: true } });
    const sizes = Array.from({ length: 40 }, () => {
      const view = squareView(scene);
      getDraws(view, 'picking');
      view.dispose();
      return scene.byteLength;
    });
    expect(sizes[39]).toBe(sizes[5]);
  });
});

test('a thousand small scenes live at once, few of them with a WebAssembly memory, and one that grows gets one', () => {
  const scenes = Array.from({ length: 1000 }, (_, i) => {
    const { scene, cube } = cubeScene();
    return { scene, node: cube([0, 0, -5 - i]), view: squareView(scene) };
  });
  expect(scenes.filter(({ view, node }) => seen(view)[0] !== node)).toEqual([]);
  expect(scenes.filter(({ scene }) => scene.kernels === 'simd').length).toBeLessThanOrEqual(16);

  const { scene, node, view } = scenes[999];
  expect([scene.kernels, scene.byteLength < 100_000]).toEqual(['twin', true]);
  for (let i = 0; i < 5000; i++) scene.createNode({ parent: node });
  expect([scene.kernels, seen(view), scene.getWorldPosition(node)]).toEqual(['simd', [node], [0, 0, -1004]]);
  for (const each of scenes) each.scene.dispose();
  expect(new Scene().kernels).toBe('simd');
});
