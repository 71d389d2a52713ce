import { boxGeometry, Scene } from 'helio-scene';
import { animationsOf, constraintsOf, shotListsOf } from 'helio-scene/animation';
import { captureViewpoint, sectionsOf, selectionSetsOf, viewpointsOf } from 'helio-scene/cad';
import { loadScene, saveScene } from 'helio-scene/file';
import { instanceSetsOf } from 'helio-scene/game';
import { loadGltf } from 'helio-scene/gltf';
import { dataLayersOf } from 'helio-scene/layers';
import { buildVersion1 } from '../../../formats/helio/version-1/build.ts';
import { sampleAsset } from '../../document-edits.ts';
import { editedScene, joinBinary, linesOf, splitBinary } from '../../saved-files.ts';
import { jsonText, mutateBytes, mutateFile, mutateJson } from '../mutate.ts';
import { kernelsFor, refusedOrUsable, useScene } from '../oracle.ts';
import { animatedFile, repeatedFile } from './gltf-seeds.ts';

/** With a right checksum, so that it reaches the parser. */
function mutateBinary(bytes, random) {
  const { version, json, arrays } = splitBinary(bytes);
  return random.chance(0.7)
    ? joinBinary({ version, text: jsonText(mutateJson(json, random)), arrays })
    : joinBinary({ version, json, arrays: mutateBytes(arrays, random) });
}

/** A line with no checksum counts as written by hand. */
const mutateLines = (bytes, random) =>
  Buffer.concat(mutateJson(linesOf(bytes), random).flatMap((line) => [jsonText(line), Buffer.from('\n')]));

/** With the kinds of component and resource that random edits do not make. */
async function furnishedScene() {
  const scene = new Scene();
  const root = scene.instantiate(await loadGltf(animatedFile().glb()));
  animationsOf(scene).play(root, 'Walk', { fade: 1 });
  const [lamp, cuts, grass, dots, words, plane] = ['lamp', 'cuts', 'grass', 'dots', 'words', 'plane'].map((id) =>
    scene.createNode({ id }),
  );
  constraintsOf(scene).set(lamp, { lookAt: root, parent: grass, copyScale: dots });
  shotListsOf(scene).set(cuts, { shots: [{ start: 0, camera: scene.find('Body/Hip', root) }], clock: root });
  const shader = { code: 'fn displace(vertex: Vertex) -> vec3f {}', parameters: { sway: [1, 2] }, margin: 1 };
  const primitive = { geometry: scene.geometries.create(boxGeometry()), material: scene.materials.create({ shader }) };
  scene.setMesh(grass, scene.meshes.create({ primitives: [primitive] }));
  const rows = { positions: [0, 0, 0, 2, 0, 0], times: [1, 2], classes: [0, 1], values: [3, 4] };
  instanceSetsOf(scene).set(grass, { ...rows, scales: [1, 1, 1, 2, 2, 2], quaternions: [0, 0, 0, 1, 1, 0, 0, 0] });
  dataLayersOf(scene).set(dots, { type: 'voxels', ...rows, filter: { time: [0, 1], classes: [0] } });
  dataLayersOf(scene).set(words, { type: 'labels', positions: [0, 0, 0], texts: ['here'] });
  sectionsOf(scene).set(plane, { shape: 'box', size: [9, 9, 9] });
  selectionSetsOf(scene).set('few', [lamp, grass]);
  viewpointsOf(scene).set('start', captureViewpoint(scene, scene.createView()));
  scene.update(0.1);
  return scene;
}

/** What is on a shelf is checked when it is first read. */
async function useSaved(scene) {
  for (const shelf of [selectionSetsOf(scene), viewpointsOf(scene)]) {
    for (const name of shelf.names()) {
      await refusedOrUsable(
        () => shelf.get(name),
        () => {},
      );
    }
  }
  await useScene(scene);
}

export default {
  async seeds() {
    const asset = await sampleAsset();
    const repeated = new Scene();
    repeated.instantiate(await loadGltf(repeatedFile().glb()));
    const edited = [1, 2].map((seed) => editedScene(seed, asset, 60).scene);
    const seeds = [];
    for (const scene of [buildVersion1(), await furnishedScene(), repeated, ...edited]) {
      seeds.push({ 'a.helio': await saveScene(scene) }, { 'a.jsonl': await saveScene(scene, { encoding: 'text' }) });
    }
    return seeds;
  },
  mutate: (bytes, random, path) => mutateFile(bytes, random, path === 'a.helio' ? mutateBinary : mutateLines),
  run: (_, bytes) =>
    refusedOrUsable(
      () => loadScene(bytes, { kernels: kernelsFor(bytes[bytes.length - 1] + bytes.length), onWarning() {} }),
      useSaved,
    ),
};
