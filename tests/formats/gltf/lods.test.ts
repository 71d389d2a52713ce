import { Scene } from 'helio-scene';
import { loadGltf } from 'helio-scene/gltf';
import { getDraws } from 'helio-scene/queries';
import { expect, test } from 'vitest';
import { GltfBuilder } from '../../support/gltf-builder.ts';

const lod = (...ids) => ({ MSFT_lod: { ids } });

/** `build` gives the scene's one root. `part(name)` is a triangle of a material of that name. */
async function open(build) {
  const file = new GltfBuilder();
  const part = (name, more = {}) => file.mesh({ material: file.add('materials', { name, ...more }) });
  file.add('scenes', { nodes: [file.node(build(file, part))] });
  const asset = await loadGltf(file.glb());
  const scene = new Scene();
  const [node] = scene.getChildren(scene.instantiate(asset));
  /** The materials drawn when a sphere around the triangle covers this share of a 1920 × 1080 picture. */
  function drawnAt(coverage) {
    const view = scene.createView();
    const diameter = 2 * Math.sqrt((coverage * 1920 * 1080) / Math.PI);
    view.setViewport(1920, 1080);
    view.setCamera({ projection: 'orthographic', position: [0.5, 0.5, 5], height: (Math.SQRT2 * 1080) / diameter });
    view.cull();
    return getDraws(view)
      .map(({ material }) => scene.materials.get(material).name)
      .sort();
  }
  return { asset, scene, node, drawnAt };
}

test("the specification's example switches at its coverages, and its levels are no nodes of the scene", async () => {
  const { asset, scene, drawnAt } = await open((file, part) => ({
    mesh: part('high'),
    extensions: lod(file.node({ mesh: part('medium') }), file.node({ mesh: part('low') })),
    extras: { MSFT_screencoverage: [0.5, 0.2, 0.01] },
  }));
  expect([0.51, 0.49, 0.21, 0.19, 0.011, 0.009].map(drawnAt)).toEqual([
    ['high'],
    ['medium'],
    ['medium'],
    ['low'],
    ['low'],
    [],
  ]);
  expect([scene.nodeCount, scene.meshes.count, scene.metadata.count, asset.warnings]).toEqual([2, 1, 0, []]);
});

test.each([
  [undefined, 0],
  [[0.1, 0.5], 1],
  [['near'], 1],
])('with the coverages %j, the last level stays', async (MSFT_screencoverage, warnings) => {
  const { asset, drawnAt } = await open((file, part) => ({
    mesh: part('high'),
    extensions: lod(file.node({ mesh: part('low') })),
    extras: { MSFT_screencoverage },
  }));
  expect([[0.11, 0.09, 1e-4].map(drawnAt), asset.warnings.length]).toEqual([[['high'], ['low'], ['low']], warnings]);
});

test('a level is where its own nodes put it, and a mirror keeps its front', async () => {
  const { scene, node } = await open((file, part) => ({
    translation: [10, 0, 0],
    children: [file.node({ mesh: part('high'), translation: [0, 1, 0] })],
    extensions: lod(
      file.node({ translation: [10, 0, 2], children: [file.node({ mesh: part('low'), scale: [-3, 1, 1] })] }),
    ),
  }));
  const [{ primitives }] = scene.meshes.get(scene.getMesh(scene.getChildren(node)[0])).lods;
  const { positions, indices } = scene.geometries.get(primitives[0].geometry);
  expect([...positions].map((value) => value + 0)).toEqual([0, -1, 2, -3, -1, 2, 0, 0, 2]);
  expect([...indices]).toEqual([2, 1, 0]);
});

test('a subtree of several meshes gives way to its level as one', async () => {
  const { drawnAt } = await open((file, part) => ({
    children: ['body', 'wheel'].map((name) => file.node({ mesh: part(name) })),
    extensions: lod(file.node({ mesh: part('box') })),
  }));
  expect([0.2, 0.05].map(drawnAt)).toEqual([['body', 'wheel'], ['box']]);
});

test("a material's levels become levels of its mesh", async () => {
  const { drawnAt } = await open((file, part) => ({
    mesh: part('rich', { extensions: lod(file.add('materials', { name: 'plain' })) }),
  }));
  expect([0.2, 0.05].map(drawnAt)).toEqual([['rich'], ['plain']]);
});
