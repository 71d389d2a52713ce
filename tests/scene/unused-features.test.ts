import { boxGeometry, Scene } from 'helio-scene';
import { trackChanges } from 'helio-scene/edit';
import { expect, test } from 'vitest';

/** The bytes of a scene that has been moved, updated and culled. `touch` is given it while it is empty. */
function bytesOf(count, touch = (_scene) => {}) {
  // The twins' buffer, unlike a WebAssembly memory, does not grow in pages.
  const scene = new Scene({ kernels: 'twin' });
  touch(scene);
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(boxGeometry()) }] });
  const view = scene.createView();
  const nodes = Array.from({ length: count }, (_, i) => scene.createNode({ mesh, position: [i % 99, 0, -i / 99] }));
  view.cull();
  scene.setPosition(nodes[0], [0, 1, 0]);
  scene.update(0.1);
  view.cull();
  return scene.stages.graph.machine.heap.filled;
}

/** What 6,000 more nodes take, which leaves out whatever a feature takes once. */
const growthOf = (touch?) => bytesOf(9000, touch) - bytesOf(3000, touch);

test('features that are imported, and even asked about, cost a node no bytes until they are used', async () => {
  const plain = growthOf();
  const animation = await import('helio-scene/animation');
  const layers = await import('helio-scene/layers');
  const game = await import('helio-scene/game');
  const cad = await import('helio-scene/cad');
  const debug = await import('helio-scene/debug');
  await import('helio-scene/tiles');
  expect(growthOf()).toBe(plain);

  const { animationsOf, constraintsOf, morphsOf, shotListsOf, skinsOf } = animation;
  const stores = [
    animationsOf,
    constraintsOf,
    morphsOf,
    shotListsOf,
    skinsOf,
    layers.dataLayersOf,
    game.instanceSetsOf,
  ];
  for (const ask of [...stores, cad.sectionsOf, cad.selectionSetsOf, cad.getDisplayState, debug.getMemory]) {
    expect(growthOf(ask), ask.name).toBe(plain);
  }
  // The measure sees a feature that is in use, though it takes three bits a node.
  expect(growthOf((scene) => trackChanges(scene))).toBeGreaterThan(plain);
});
