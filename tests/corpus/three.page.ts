// Runs in Chromium: a file as plain three.js draws it, as it draws it adopted, and as helio's own importer has it.
import { Scene } from 'helio-scene';
import { animationsOf } from 'helio-scene/animation';
import { loadGltf } from 'helio-scene/gltf';
import { fromThree, toThree } from 'helio-scene/three';
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/examples/jsm/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/examples/jsm/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/examples/jsm/loaders/KTX2Loader.js';
import { lookFrom, type RendererName, rendererOf, shoot } from '../three/studio.page.ts';

const LIBS = '/node_modules/three/examples/jsm/libs';
const draco = new DRACOLoader().setDecoderPath(`${LIBS}/draco/gltf/`).setWorkerLimit(1);
const ktx2 = new KTX2Loader().setWorkerLimit(1).detectSupport(await rendererOf('WebGLRenderer'));
const loader = new GLTFLoader().setDRACOLoader(draco).setKTX2Loader(ktx2).setMeshoptDecoder(MeshoptDecoder);
// The lamp names its KTX2 files without the extension that would say what they are.
loader.manager.addHandler(/\.ktx2$/, ktx2);
const sun = new THREE.DirectionalLight(0xffffff, 2);
const stage = new THREE.Scene().add(new THREE.AmbientLight(0xffffff, 0.8), sun);
sun.position.set(1, 3, 2);

/** Three copies side by side, the last one mirrored, so that every mesh is instanced too. */
const COPIES = [-1, 0, 1];

function frame(root: THREE.Object3D) {
  const { center, radius } = new THREE.Box3().setFromObject(root, true).getBoundingSphere(new THREE.Sphere());
  const eye = new THREE.Vector3(0.3, 0.4, 1).setLength(2.5 * radius).add(center);
  return lookFrom(eye.toArray(), center.toArray(), new THREE.PerspectiveCamera(45, 1, radius, 4 * radius));
}

async function show(renderer: THREE.WebGLRenderer, object: THREE.Object3D, camera: THREE.Camera) {
  const picture = await shoot(renderer, () => renderer.render(stage.add(object), camera));
  stage.remove(object);
  return picture;
}

/** Both pictures are drawn from the same textures, and a software GPU takes seconds over the mipmaps of large ones. */
async function shrinkImages(model: THREE.Object3D): Promise<void> {
  const textures = model.getObjectsByProperty('isMesh', true).flatMap(({ material }) => Object.values(material));
  for (const texture of textures.filter((each) => each?.isTexture)) {
    if (!(texture.image instanceof ImageBitmap) || texture.image.width <= 128) continue;
    texture.image = await createImageBitmap(texture.image, {
      resizeWidth: 128,
      resizeHeight: 128,
      premultiplyAlpha: 'none',
    });
  }
}

export async function adopted(url: string, names: RendererName[], inCopies: boolean) {
  const { scene: model } = await loader.loadAsync(url);
  await shrinkImages(model);
  const box = new THREE.Box3().setFromObject(model, true);
  const [centre, size] = [box.getCenter(new THREE.Vector3()), box.getSize(new THREE.Vector3())];
  const root = new THREE.Group();
  for (const place of inCopies ? COPIES : [0]) {
    const holder = new THREE.Group().add(place === 0 ? model : model.clone());
    holder.position.set(place === 1 ? 2 * centre.x : 0, place * 1.1 * Math.max(size.y, size.z), 0);
    holder.scale.x = place === 1 ? -1 : 1;
    root.add(holder);
  }
  const camera = frame(root);
  const pairs = [];
  for (const name of names) pairs.push({ name, plain: await show(await rendererOf(name), root, camera) });
  const { object, scene } = fromThree(root);
  for (const pair of pairs) pair.bridged = await show(await rendererOf(pair.name), object, camera);
  return { pairs, meshNodes: scene.meshRenderers.count };
}

/** `time` is of the file's first animation, or null. With `isBare`, neither has tangents or mipmaps. */
export async function imported(url: string, names: RendererName[], time: number | null, isBare = false) {
  const [gltf, asset] = await Promise.all([loader.loadAsync(url), loadGltf(new URL(url, location.href))]);
  for (const { geometry, material } of isBare ? gltf.scene.getObjectsByProperty('isMesh', true) : []) {
    // As the loader has it for a file with none.
    if (geometry.hasAttribute('tangent'))
      for (const scale of [material.normalScale, material.clearcoatNormalScale]) scale?.setY(-scale.x);
    geometry.deleteAttribute('tangent');
  }
  const scene = new Scene();
  const root = scene.instantiate(asset);
  for (const texture of isBare ? scene.textures.handles() : [])
    scene.textures.update(texture, { mipmapFilter: 'none' });
  if (time !== null) {
    const mixer = new THREE.AnimationMixer(gltf.scene);
    mixer.clipAction(gltf.animations[0]).play();
    mixer.update(time);
    animationsOf(scene).play(root, animationsOf(scene).get(root).clips[0]);
    scene.update(time);
  }
  gltf.scene.updateMatrixWorld(true);
  const camera = frame(gltf.scene);
  const object = toThree(scene);
  await object.prepare();
  const pairs = [];
  for (const name of names) {
    const renderer = await rendererOf(name);
    pairs.push({
      name,
      plain: await show(renderer, gltf.scene, camera),
      bridged: await show(renderer, object, camera),
    });
  }
  return pairs;
}
