// Runs in Chromium. The city corner as three.js objects, as those adopted, and as the helio scene that it is.
import { exportGlb } from 'helio-scene/export';
import { fromThree, toThree } from 'helio-scene/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { buildCityCorner } from '../../examples/city-corner.ts';
import { lookFrom, makeSun, type RendererName, rendererOf, shoot, warmUp } from './studio.page.ts';

export async function cityCorner(name: RendererName) {
  const renderer = await rendererOf(name);
  const corner = buildCityCorner();
  // three.js cannot have 80 lamps with shadows. A file has no levels that it reads, and no flags for shadows.
  for (const node of corner.lights.nodes())
    if (!corner.getName(node).startsWith('Headlight')) corner.lights.destroy(node);
  for (const mesh of corner.meshes.handles()) corner.meshes.update(mesh, { lods: [] });
  const bytes = await exportGlb(corner, { onWarning() {} });
  const { scene: root } = await new GLTFLoader().parseAsync(bytes.slice().buffer, '');
  root.traverse(
    (object) =>
      object.isMesh && Object.assign(object, { castShadow: !object.material.transparent, receiveShadow: true }),
  );

  const scene = new THREE.Scene().add(new THREE.AmbientLight(0xffffff, 0.6), makeSun([-30, 25, 12], 40));
  const camera = lookFrom([7.5, 5.4, 12.5], [-9.5, 4.2, -11], new THREE.PerspectiveCamera(45, 1, 0.5, 500));
  const show = async (object: THREE.Object3D) => {
    const picture = await shoot(renderer, () => renderer.render(scene.add(object), camera));
    scene.remove(object);
    return picture;
  };
  await warmUp(renderer, scene.add(root), camera);
  const plain = await show(root);
  return [
    { name: 'adopted', plain, bridged: await show(fromThree(root).object) },
    { name: 'not adopted', plain, bridged: await show(toThree(corner)) },
  ];
}
