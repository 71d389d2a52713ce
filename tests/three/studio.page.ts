// Runs in Chromium: both of three.js's renderers, of whichever version the server resolves `three` to.
import * as THREE from 'three';
import { WebGPURenderer } from 'three/webgpu';

export const SIZE = 96;
export type RendererName = 'WebGLRenderer' | 'WebGPURenderer';

const renderers = new Map<RendererName, THREE.WebGLRenderer>();
const paper = new OffscreenCanvas(SIZE, SIZE).getContext('2d', { willReadFrequently: true });

export const revision = () => THREE.REVISION;

export async function makeRenderer(name: RendererName): Promise<THREE.WebGLRenderer> {
  const renderer = name === 'WebGLRenderer' ? new THREE.WebGLRenderer() : new WebGPURenderer();
  await renderer.init?.();
  if (renderer.backend?.isWebGLBackend) throw new Error('WebGPURenderer fell back to WebGL');
  renderer.setSize(SIZE, SIZE);
  renderer.setClearColor(0x203040, 1);
  renderer.shadowMap.enabled = true;
  return renderer;
}

/** One for the page, so that its programs are compiled once. */
export async function rendererOf(name: RendererName): Promise<THREE.WebGLRenderer> {
  if (!renderers.has(name)) renderers.set(name, await makeRenderer(name));
  return renderers.get(name);
}

/** The pixels, as a character for each byte, that `draw` leaves in a frame of its own: `WebGPURenderer` draws shadows once in each. */
export async function shoot(renderer: THREE.WebGLRenderer, draw: () => void): Promise<string> {
  if (renderer.isWebGPURenderer) await new Promise(requestAnimationFrame);
  draw();
  paper.drawImage(renderer.domElement, 0, 0);
  return paper.getImageData(0, 0, SIZE, SIZE).data.reduce((text, byte) => text + String.fromCharCode(byte), '');
}

/** In older versions, the first frame that `WebGPURenderer` draws with a light has none of its shadow. */
export async function warmUp(renderer: THREE.WebGLRenderer, scene: THREE.Scene, camera: THREE.Camera): Promise<void> {
  if (renderer.isWebGPURenderer) await shoot(renderer, () => renderer.render(scene, camera));
}

export function lookFrom(position: number[], target = [0, 0, 0], camera = new THREE.PerspectiveCamera(45, 1, 0.5, 80)) {
  camera.position.fromArray(position);
  camera.lookAt(...target);
  camera.updateMatrixWorld();
  return camera;
}

export function makeSun(position: number[], reach: number): THREE.DirectionalLight {
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.fromArray(position);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(128);
  Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 100 });
  sun.shadow.normalBias = reach / 50;
  return sun;
}
