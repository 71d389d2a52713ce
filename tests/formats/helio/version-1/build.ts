// The scene that the two files beside this hold. They were written once, by version 1, and are never written again.

import { boxGeometry, Scene } from 'helio-scene';
import { chunksOf } from 'helio-scene/chunks';
import { tagsOf } from 'helio-scene/components';
import { prefabsOf } from 'helio-scene/edit';
import { physicsProxiesOf, scriptsOf, triggersOf } from 'helio-scene/game';
import { unitsOf } from '../../../support/describe-scene.ts';

export function buildVersion1() {
  const scene = new Scene();
  const image = { width: 1, height: 1, pixels: Uint8Array.of(200, 100, 50, 255) };
  const texture = scene.textures.create({ image, wrapU: 'clamp-to-edge' }, { id: 'rust', uri: 'rust.png' });
  scene.textures.create({ image: scene.textures.get(texture).image }, { id: 'rust, repeated' });
  scene.textures.fail(scene.textures.reserve({ id: 'lost', uri: 'lost.png' }), 'not found');
  const material = scene.materials.create({ metallic: 0.25, baseColorTexture: { texture } }, { id: 'paint' });
  const geometry = scene.geometries.create(boxGeometry(), { id: 'cube' });
  const lods = [{ primitives: [], error: 2 }];
  const mesh = scene.meshes.create({ primitives: [{ geometry, material }], lods }, { id: 'crate' });
  scene.skeletons.create({ inverseBindMatrices: Array.from({ length: 16 }, (_, i) => +(i % 5 === 0)) }, { id: 'bone' });
  scene.clips.create(
    { tracks: [{ property: 'position', times: [0, 2], values: [0, 0, 0, 4, 0, 0] }] },
    { id: 'slide' },
  );

  const yard = scene.createNode({ id: 'yard', name: 'Yard', position: [8178659.123, 0, 0] });
  tagsOf(scene).add(yard, 'outdoors');
  const crate = scene.createNode({ id: 'crate', name: 'Crate/箱', parent: yard, mesh, layers: 3, color: [1, 0.5, 0] });
  const eye = scene.createNode({ id: 'eye', parent: yard, camera: { fovY: 1 }, metadata: { $owner: ['A', 1] } });
  const lamp = scene.createNode({ id: 'lamp', name: 'Lamp', light: { type: 'spot', intensity: 7 }, visible: false });
  scene.setLocalMatrix(crate, [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1]);
  scene.setHighlight(crate, [0, 1, 0, 0.5]);
  scene.setEnabled(eye, false);
  chunksOf(scene).set(yard, { proxy: { mesh, error: 1 } });
  scene.probes.set(yard, { range: 4 });
  triggersOf(scene).set(yard, { shape: 'sphere' });
  scriptsOf(scene).set(crate, { run: 'spin', data: { speed: 2 } });
  physicsProxiesOf(scene).set(crate, { leader: 'node' });
  unitsOf(scene).set(crate, { health: Infinity, target: eye, skin: material });
  const instance = scene.instantiate(prefabsOf(scene).create({ from: lamp }, { id: 'lamp' }), { id: 'second lamp' });
  scene.lights.update(instance, { intensity: 9 });
  return scene;
}
