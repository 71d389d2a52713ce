// Runs in Chromium, for the tests that draw a file beside three.js, on WebGL.
import * as THREE from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { HDRLoader } from 'three/examples/jsm/loaders/HDRLoader.js';

const TONE_MAPPINGS = { neutral: THREE.NeutralToneMapping, aces: THREE.ACESFilmicToneMapping };

let renderer: THREE.WebGLRenderer;
let panorama: THREE.Texture;

function unlit({ color, map, vertexColors, side, transparent, opacity, alphaTest, depthWrite }) {
  return new THREE.MeshBasicMaterial({ color, map, vertexColors, side, transparent, opacity, alphaTest, depthWrite });
}

/** `look` is null for no light at all. `time` is of the file's first animation. */
export async function drawWithThree(url: string, size: number, from: number[], look, time = null) {
  const gltf = await new GLTFLoader().loadAsync(url);
  const scene = new THREE.Scene().add(gltf.scene);
  if (time !== null) {
    const mixer = new THREE.AnimationMixer(scene);
    mixer.clipAction(gltf.animations[0]).play();
    mixer.update(time);
  }
  scene.updateMatrixWorld(true);
  scene.traverse((object) => {
    if (!object.isMesh) return;
    if (!look) object.material = unlit(object.material);
    object.material.forceSinglePass = true;
    for (const value of Object.values(object.material)) {
      if (value?.minFilter === THREE.LinearMipmapLinearFilter) value.anisotropy = 8;
    }
  });
  if (look?.environment) {
    panorama ??= await new HDRLoader().loadAsync(look.environment);
    scene.environment = Object.assign(panorama, { mapping: THREE.EquirectangularReflectionMapping });
    scene.environmentIntensity = look.environmentIntensity;
  }
  const { center, radius } = new THREE.Box3().setFromObject(scene, true).getBoundingSphere(new THREE.Sphere());
  const camera = new THREE.PerspectiveCamera(40, 1, radius, 5 * radius);
  camera.position
    .fromArray(from)
    .setLength(2.9 * radius)
    .add(center);
  camera.lookAt(center);

  // An sRGB target blends in linear light, and only a canvas is tone mapped.
  const toneMapping = TONE_MAPPINGS[look?.toneMapping];
  const target = toneMapping ? null : new THREE.WebGLRenderTarget(size, size, { colorSpace: THREE.SRGBColorSpace });
  renderer ??= new THREE.WebGLRenderer();
  renderer.setSize(size, size);
  renderer.toneMapping = toneMapping ?? THREE.NoToneMapping;
  renderer.setRenderTarget(target);
  renderer.setClearColor(0xff00ff);
  renderer.render(scene, camera);
  const pixels = new Uint8Array(size * size * 4);
  const gl = renderer.getContext();
  gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const rows = Array.from({ length: size }, (_, y) => pixels.subarray(y * size * 4, (y + 1) * size * 4)).reverse();
  const { position, quaternion, near, far } = camera;
  return {
    pixels: btoa(rows.map((row) => String.fromCharCode(...row)).join('')),
    camera: { position: position.toArray(), quaternion: quaternion.toArray(), fovY: (40 * Math.PI) / 180, near, far },
  };
}
