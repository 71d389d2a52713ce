// Runs in Chromium, for render.test.ts: three.js reads and draws a file, without light, on WebGL.
import * as THREE from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

let renderer: THREE.WebGLRenderer;

export async function drawWithThree(url: string, size: number, from: number[]) {
  const { scene } = await new GLTFLoader().loadAsync(url);
  scene.traverse((object) => {
    if (!object.isMesh) return;
    const { color, map, vertexColors, side, transparent, opacity, alphaTest, depthWrite } = object.material;
    const unlit = { color, map, vertexColors, side, transparent, opacity, alphaTest, depthWrite };
    object.material = new THREE.MeshBasicMaterial({ ...unlit, forceSinglePass: true });
    if (map?.minFilter === THREE.LinearMipmapLinearFilter) map.anisotropy = 8;
  });
  const { center, radius } = new THREE.Box3().setFromObject(scene, true).getBoundingSphere(new THREE.Sphere());
  const camera = new THREE.PerspectiveCamera(40, 1, radius, 5 * radius);
  camera.position
    .fromArray(from)
    .setLength(2.9 * radius)
    .add(center);
  camera.lookAt(center);

  // An sRGB target, unlike a canvas, blends in linear light.
  const target = new THREE.WebGLRenderTarget(size, size, { colorSpace: THREE.SRGBColorSpace });
  const pixels = new Uint8Array(size * size * 4);
  renderer ??= new THREE.WebGLRenderer();
  renderer.setRenderTarget(target);
  renderer.setClearColor(0xff00ff);
  renderer.render(scene, camera);
  await renderer.readRenderTargetPixelsAsync(target, 0, 0, size, size, pixels);
  const rows = Array.from({ length: size }, (_, y) => [...pixels.subarray(y * size * 4, (y + 1) * size * 4)]);
  const { position, quaternion, near, far } = camera;
  return {
    pixels: btoa(
      rows
        .reverse()
        .map((row) => String.fromCharCode(...row))
        .join(''),
    ),
    camera: { position: position.toArray(), quaternion: quaternion.toArray(), fovY: (40 * Math.PI) / 180, near, far },
  };
}
