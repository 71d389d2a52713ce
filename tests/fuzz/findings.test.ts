// What goes wrong only a step after a load: in a save, an export, or a call that is given JSON.

import { boxGeometry, Scene } from 'helio-scene';
import { animationsOf } from 'helio-scene/animation';
import { sectionsOf, selectionSetsOf, setDisplayState } from 'helio-scene/cad';
import { exportGlb } from 'helio-scene/export';
import { loadScene } from 'helio-scene/file';
import { loadGltf } from 'helio-scene/gltf';
import { expect, test } from 'vitest';
import { animatedFile } from '../support/fuzz/targets/gltf-seeds.ts';
import { GltfBuilder, splitGlb } from '../support/gltf-builder.ts';
import { refusal } from '../support/gltf-refusal.ts';
import { handWritten, reloaded } from '../support/saved-files.ts';

async function sceneOf(file) {
  const scene = new Scene();
  return { scene, root: scene.instantiate(await loadGltf(file.glb())) };
}

const exported = (scene) => exportGlb(scene, { onWarning() {} });

test('a scene is read back whose animation rests at a scale beyond floats', async () => {
  const file = animatedFile();
  file.json.nodes[0].scale = [1e100, 1, 1];
  const { scene, root } = await sceneOf(file);
  animationsOf(scene).play(root);
  scene.update(0.5);
  const saved = await reloaded(scene, 'binary');
  animationsOf(saved).stop(saved.find('model'));
  saved.update();
  expect(saved.getScale(saved.find('model/Body'))).toEqual([1e100, 1, 1]);
});

test('a key that is named __proto__ stays data, through a load, a save and an export', async () => {
  const odd = JSON.parse('{"__proto__":{"x":1}}');
  const file = new GltfBuilder();
  file.show({ material: file.add('materials', { extras: odd, extensions: { X_odd: odd, ...odd } }) });
  const { json } = splitGlb(await exported(await reloaded((await sceneOf(file)).scene, 'text')));
  const { extras, extensions } = json.materials[0];
  expect(JSON.stringify([extras, extensions])).toBe(
    '[{"__proto__":{"x":1}},{"X_odd":{"__proto__":{"x":1}},"__proto__":{"x":1}}]',
  );
});

test("a key from the file reaches a message's pointer as safe text", async () => {
  const file = new GltfBuilder();
  file.node({ mesh: file.mesh(), extensions: { EXT_mesh_gpu_instancing: { attributes: { '\x1b[2J': 9 } } } });
  expect(await refusal(loadGltf(file.glb()))).toContain('/attributes/\\u001b[2J: must be an index');
});

test('a key before time 0 does not move the later ones of an export', async () => {
  const scene = new Scene();
  const clip = scene.clips.create({ tracks: [{ property: 'position', times: [-2, 1], values: [0, 0, 0, 1, 1, 1] }] });
  animationsOf(scene).set(scene.createNode(), { clips: [clip] });
  expect([...(await loadGltf(await exported(scene))).content.clips[0].tracks[0].times]).toEqual([0, 1]);
});

test('an export refuses a number that its floats cannot hold', async () => {
  const scene = new Scene();
  const clip = scene.clips.create({ tracks: [{ property: 'camera.aspect', times: [0], values: [1e30] }] });
  const camera = scene.createNode({ camera: { projection: 'orthographic', height: 1e30 } });
  animationsOf(scene).set(camera, { clips: [clip] });
  expect(await refusal(exported(scene))).toMatch(/^LIMIT_EXCEEDED: .*32-bit floats/);
});

test('a length with no items is no list', () => {
  expect(() => setDisplayState(new Scene(), { hidden: { length: 4e9 } })).toThrow(
    /INVALID_ARGUMENT: hidden must be an array/,
  );
  expect(() => setDisplayState(new Scene(), { hidden: { 0: 'a', length: 1 } })).not.toThrow();
});

test('a section whose planes overflow cuts nothing', () => {
  const scene = new Scene();
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(boxGeometry()) }] });
  const [cube, cut] = [scene.createNode({ mesh, position: [0, 0, -5] }), scene.createNode()];
  scene.setLocalMatrix(cut, [5e-324, 0, 0, 0, 0, 1, 0, 0, 0, 1e155, 1, 0, 0, 0, 0, 1]);
  sectionsOf(scene).set(cut, { shape: 'box' });
  const view = scene.createView();
  view.cull();
  expect(view.explain(cube).drawn).toBe(true);
});

test('a saved selection set with an empty name is not listed, as no call could ask for it', async () => {
  const sets = ['', 'few'].map((name, i) => ({
    resource: 'selectionSet',
    id: `${i}`,
    value: { name, value: { ids: [] } },
  }));
  expect(selectionSetsOf(await loadScene(handWritten(...sets))).names()).toEqual(['few']);
});
