// three.js leaves a shadow's camera and bias to the application. For the scene's own lights, they are fitted here.
// `scale` is how long a unit of the scene is in three.js's world, which is what a shadow's camera measures in.
import { Box3, type DirectionalLight, Object3D, type PointLight, Sphere, type SpotLight, Vector3 } from 'three';
import type { SpatialIndex } from '../../spatial/spatial-index.ts';
import type { Viewpoint } from '../../view/viewpoint.ts';

/** Of a lamp's shadow camera: as in three.js's default, which keeps the depths of far faces apart. */
const FAR_OVER_NEAR = 1000;

const box = /* @__PURE__ */ new Box3();
const whole = /* @__PURE__ */ new Sphere();
const centre = /* @__PURE__ */ new Vector3();
const axis = /* @__PURE__ */ new Vector3();

/** Around the whole scene, or if that is smaller, around the view up to `distance`. The light shines against `back`. */
export function fitSun(
  sun: DirectionalLight,
  back: Vector3,
  index: SpatialIndex,
  eye: Viewpoint,
  distance: number,
  scale: number,
): void {
  if (!measure(index)) return;
  const { camera, mapSize } = sun.shadow;
  const spread = eye.orthographic ? 1 : distance;
  const across = (Math.max(-eye.minX, eye.maxX) ** 2 + Math.max(-eye.minY, eye.maxY) ** 2) * spread * spread;
  const depth = eye.orthographic ? distance / 2 : Math.min(distance, (distance + across / distance) / 2);
  const aroundView = Math.sqrt((distance - depth) ** 2 + across);
  const radius = distance < Infinity ? Math.min(aroundView, whole.radius) : whole.radius;
  const texel = (2 * radius) / mapSize.x;
  centre.copy(whole.center);
  if (radius < whole.radius) {
    centre.fromArray(eye.position).addScaledVector(axis.fromArray(eye.back), -depth);
    // In whole texels along the shadow camera's axes, so that edges do not crawl as the eye moves.
    snap(axis.crossVectors(Object3D.DEFAULT_UP, back).normalize(), texel);
    snap(axis.cross(back), texel);
  }
  sun.position.copy(centre).addScaledVector(back, axis.subVectors(whole.center, centre).dot(back) + whole.radius);
  camera.right = camera.top = radius * scale;
  camera.left = camera.bottom = -radius * scale;
  camera.near = 0;
  camera.far = 2 * whole.radius * scale;
  camera.updateProjectionMatrix();
  // It keeps a face from shading itself.
  sun.shadow.normalBias = texel * scale;
}

/** Out to the lamp's range, or with none, to the far side of the scene. */
export function fitLamp(lamp: PointLight | SpotLight, index: SpatialIndex, scale: number): void {
  if (!measure(index)) return;
  const { camera, mapSize } = lamp.shadow;
  const far = lamp.distance || (whole.center.distanceTo(lamp.position) + whole.radius) * scale;
  camera.near = far / FAR_OVER_NEAR;
  camera.far = far;
  camera.updateProjectionMatrix();
  // A texel, half way out.
  lamp.shadow.normalBias = (far * ('angle' in lamp ? Math.min(Math.tan(lamp.angle), 1) : 1)) / mapSize.x;
}

/** Makes `whole` the sphere around the scene, and returns whether that has anything. */
function measure({ regions, origin }: SpatialIndex): boolean {
  const { floats, length } = regions.summarise(regions.outermost, origin.array);
  box.min.fromArray(floats);
  box.max.fromArray(floats, 3);
  box.translate(axis.fromArray(origin.array)).getBoundingSphere(whole);
  return length > 0 && whole.radius > 0;
}

function snap(direction: Vector3, step: number): void {
  const along = centre.dot(direction);
  centre.addScaledVector(direction, Math.round(along / step) * step - along);
}
