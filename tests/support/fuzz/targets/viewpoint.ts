// JSON and paths that an application keeps and hands back. They are arguments, so they are refused as such.
import assert from 'node:assert/strict';
import { boxGeometry, HelioError, Scene } from 'helio-scene';
import * as cad from 'helio-scene/cad';
import { saveScene } from 'helio-scene/file';
import { jsonBytes } from '../../gltf-builder.ts';
import { mutateJsonText, mutateText } from '../mutate.ts';
import { checkRefusal, useScene } from '../oracle.ts';

function machine() {
  const scene = new Scene();
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(boxGeometry()) }] });
  const root = scene.createNode({ id: 'root', name: 'a/b[1]' });
  const parts = ['left', 'right'].map((id, x) => scene.createNode({ id, parent: root, mesh, position: [x, 0, 0] }));
  return { scene, root, parts, view: scene.createView() };
}

function seeds() {
  const { scene, root, parts, view } = machine();
  cad.hide(scene, parts[0]);
  cad.highlight(scene, parts[1]);
  cad.explode(scene, root, 0.5, { levels: 1, along: [1, 0, 0] });
  cad.sectionsOf(scene).set(scene.createNode({ id: 'cut' }), { shape: 'box', capColor: [1, 0, 0] });
  const viewpoint = cad.captureViewpoint(scene, view, { target: [0, 0, 0] });
  return [
    { viewpoint: jsonBytes(viewpoint) },
    { viewpoint: jsonBytes({ ...viewpoint, camera: { ...viewpoint.camera, projection: 'orthographic', height: 2 } }) },
    { display: jsonBytes(cad.getDisplayState(scene)) },
    { path: Buffer.from(scene.getPath(parts[1])) },
  ];
}

async function run({ pathname }, bytes) {
  const { scene, view } = machine();
  const state = async () => [await saveScene(scene), cad.getDisplayState(scene), cad.getExplosion(scene)];
  const before = await state();
  try {
    if (pathname.endsWith('path')) scene.find(bytes.toString());
    else if (pathname.endsWith('display')) cad.setDisplayState(scene, JSON.parse(bytes));
    else cad.restoreViewpoint(scene, view, JSON.parse(bytes));
  } catch (error) {
    if (!(error instanceof HelioError)) throw error;
    checkRefusal(error, ['INVALID_ARGUMENT', 'LIMIT_EXCEEDED']);
    assert.deepEqual(await state(), before, 'a refusal changed the scene');
    scene.dispose();
    return false;
  }
  view.cull();
  await useScene(scene);
  return true;
}

function mutate(bytes, random, path) {
  if (path === 'path') return mutateText(bytes, random);
  // What is nested too deeply to be copied is not mutated further.
  return bytes.includes('[[[[[[[[') ? bytes : mutateJsonText(bytes, random);
}

export default { seeds, mutate, run };
