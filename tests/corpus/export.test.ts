import { join } from 'node:path';
import { Scene } from 'helio-scene';
import { animationsOf, getWorldVertices } from 'helio-scene/animation';
import { getVariants } from 'helio-scene/edit';
import { loadGltf } from 'helio-scene/gltf';
import { expect, test } from 'vitest';
import { depthFirst, expectNear, roundTrip } from '../support/gltf-export.ts';
import { CORPUS, EXPECTED } from './corpus.ts';

const files = Object.keys(EXPECTED).filter((path) => path.startsWith('gltf/'));

const sizeOf = ({ topology, vertexCount, indices }) => [topology, vertexCount, indices?.length];

/** What a node is, without the handles that differ from scene to scene. */
function describeNode(scene, node) {
  const mesh = scene.getMesh(node);
  const withoutHandles = (key, value) => (key === 'texture' && value ? scene.textures.get(value).name : value);
  const primitives = (mesh === null ? [] : scene.meshes.get(mesh).primitives).map(({ geometry, material }) => {
    // Without a mask a cutoff is not written, and a coat's normal map brings a flat one for the base.
    const { alphaCutoff, normalScale, normalTexture, ...fields } = scene.materials.get(material);
    const kept = { ...fields, ...(fields.alphaMode === 'mask' && { alphaCutoff }) };
    if (normalScale !== 0 && normalTexture) Object.assign(kept, { normalScale, normalTexture });
    return [sizeOf(scene.geometries.get(geometry)), JSON.parse(JSON.stringify(kept, withoutHandles))];
  });
  const { castShadow: _, ...light } = scene.lights.get(node) ?? {};
  return [
    scene.getName(node),
    scene.getVisible(node),
    scene.metadata.get(node),
    scene.cameras.get(node),
    light,
    primitives,
  ];
}

test.each(files)('%s exports to a valid file that imports to the same scene', async (path) => {
  const original = new Scene();
  const top = original.instantiate(await loadGltf(join(CORPUS, path)));
  const { scene, root, twin, warnings } = await roundTrip(original);
  expect(warnings).toEqual([]);
  const [before, after] = [depthFirst(original), depthFirst(scene, scene.getChildren(root))];
  expect(after).toHaveLength(before.length);
  for (const [i, node] of before.entries())
    expectNear(scene.getWorldMatrix(after[i]), original.getWorldMatrix(node), 1e-6);
  expect(after.map((node) => describeNode(scene, node))).toEqual(before.map((node) => describeNode(original, node)));
  expect(getVariants(scene, twin(top))).toEqual(getVariants(original, top));

  const clips = [
    [original, top],
    [scene, root],
  ].map(([each, node]) => animationsOf(each).get(node)?.clips ?? []);
  expect(clips[1].map((clip) => scene.clips.get(clip).name)).toEqual(
    clips[0].map((clip) => original.clips.get(clip).name),
  );
  for (const [i, clip] of clips[0].entries()) {
    animationsOf(original).play(top, clip);
    animationsOf(scene).play(root, clips[1][i]);
    for (const each of [original, scene]) each.update(0.37 * original.clips.get(clip).duration);
    for (const [place, node] of before.entries()) {
      if (original.getMesh(node))
        expectNear(getWorldVertices(scene, after[place]), getWorldVertices(original, node), 1e-5);
    }
  }
  for (const each of [original, scene]) each.dispose();
});
