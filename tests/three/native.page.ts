// Runs in Chromium. A helio scene that never was three.js's, beside the same built by hand of three.js objects.
import { Scene } from 'helio-scene';
import { ghost, sectionsOf } from 'helio-scene/cad';
import { instanceSetsOf } from 'helio-scene/game';
import { toThree } from 'helio-scene/three';
import * as THREE from 'three';
import { ClippingGroup } from 'three/webgpu';
import { lookFrom, type RendererName, rendererOf, shoot, warmUp } from './studio.page.ts';

const BOX = new THREE.BoxGeometry();

export async function workshop(name: RendererName) {
  const renderer = await rendererOf(name);
  const [scene, byHand] = [new Scene(), new THREE.Group()];
  const geometry = scene.geometries.create({
    positions: BOX.attributes.position.array,
    normals: BOX.attributes.normal.array,
    indices: BOX.index.array,
  });
  const [solid, glass] = [{}, { alphaMode: 'blend' } as const].map((look) =>
    scene.meshes.create({ primitives: [{ geometry, material: scene.materials.create(look) }] }),
  );
  const place = (material: THREE.Material, position: number[], scale = [1, 1, 1]) => {
    const mesh = Object.assign(new THREE.Mesh(BOX, material), {
      castShadow: !material.transparent,
      receiveShadow: true,
    });
    mesh.position.fromArray(position);
    mesh.scale.fromArray(scale);
    byHand.add(mesh);
    return mesh;
  };
  const add = (position: number[], [r, g, b, opacity = 1]: number[], scale = [1, 1, 1]) => {
    const see = opacity < 1 ? { opacity, transparent: true, depthWrite: false } : {};
    place(new THREE.MeshStandardMaterial({ color: new THREE.Color(r, g, b), ...see }), position, scale);
    return scene.createNode({ mesh: opacity < 1 ? glass : solid, position, scale, color: [r, g, b, opacity] });
  };
  add([0, -1.1, 0], [0.6, 0.6, 0.6], [9, 1, 9]);
  add([-2, 0, 1], [1, 0, 0]);
  add([1, 0, 2.5], [0, 0.5, 1, 0.5]);
  scene.setHighlight(add([2, 0, 0], [0, 1, 0]), [1, 0.5, 0, 0.5]);
  const orange = { color: new THREE.Color(1, 0.5, 0), opacity: 0.5, transparent: true, depthWrite: false };
  place(new THREE.MeshBasicMaterial(orange), [2, 0, 0]);
  const posts = [-3, 0, -2, -1, 0, -2, 1, 0, -2];
  instanceSetsOf(scene).set(scene.createNode({ mesh: solid }), { positions: posts });
  for (let at = 0; at < posts.length; at += 3) place(new THREE.MeshStandardMaterial(), posts.slice(at, at + 3));

  const light = { type: 'spot', intensity: 90, range: 20, innerAngle: 0.3, outerAngle: 0.6, castShadow: true } as const;
  scene.lookAt(scene.createNode({ position: [-3, 6, 2], light }), [0, 0, 0]);
  const spot = Object.assign(new THREE.SpotLight(0xffffff, 90, 20, 0.6, 0.5), { castShadow: true });
  spot.position.set(-3, 6, 2);
  spot.shadow.mapSize.setScalar(128);
  spot.shadow.camera.near = 0.02;
  spot.shadow.normalBias = (20 * Math.tan(0.6)) / 128;
  byHand.add(spot);

  const object = toThree(scene, { shadowMapSize: 128 });
  const camera = lookFrom([2, 6, 8]);
  const world = new THREE.Scene().add(new THREE.AmbientLight(0xffffff, 0.5));
  const show = async (each: THREE.Object3D, clippingPlanes: THREE.Plane[] = []) => {
    const isCut = clippingPlanes.length > 0;
    const top =
      isCut && renderer.isWebGPURenderer ? Object.assign(new ClippingGroup(), { clippingPlanes }).add(each) : each;
    if (!renderer.isWebGPURenderer) renderer.clippingPlanes = clippingPlanes;
    await warmUp(renderer, world.add(top), camera);
    const picture = await shoot(renderer, () => renderer.render(world, camera));
    world.remove(top);
    renderer.clippingPlanes = [];
    return picture;
  };
  const pairs = [{ name: 'workshop', plain: await show(byHand), bridged: await show(object) }];

  // One pale layer, however many ghosts are behind each other.
  const pale = { transparent: true, opacity: 0.2, flatShading: true, depthWrite: false };
  const ghosts = [0.5, 1].map((size) =>
    scene.createNode({ mesh: solid, position: [-2, 1, 2.5], scale: [size, size, size] }),
  );
  ghost(scene, ghosts);
  place(new THREE.MeshMatcapMaterial(pale), [-2, 1, 2.5]).renderOrder = 1;
  pairs.push({ name: 'ghosts', plain: await show(byHand), bridged: await show(object) });

  sectionsOf(scene).set(scene.createNode({ position: [0, 0, 1] }), {});
  object.updateMatrixWorld();
  const plane = new THREE.Plane(new THREE.Vector3(0, 0, -1), 1);
  return [
    ...pairs,
    { name: 'cut', plain: await show(byHand, [plane]), bridged: await show(object, object.sectionPlanes) },
  ];
}
