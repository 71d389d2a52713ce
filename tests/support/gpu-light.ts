// Light as the glTF specification defines it, in plain doubles, and a stage on which nothing else shines.

import { planeGeometry } from 'helio-scene/shapes';
import { stage } from './gpu.ts';
import { dot } from './model-math.ts';

/** With these, a pixel of a linear image is 255 times the radiance that the scene's own lights cause. */
export const RAW = { antialias: false, toneMapping: 'none', environmentIntensity: 0 } as const;

export const unit = (v) => v.map((value) => value / Math.hypot(...v));
export const minus = (a, b) => a.map((value, i) => value - b[i]);
const clamp = (value) => Math.min(Math.max(value, 0), 1);

/** Appendix B, times the cosine: the radiance for one lux. */
export function gltfRadiance({ baseColor = [1, 1, 1], metallic = 0, roughness = 1 }, normal, toEye, toLight) {
  const halfway = unit(toEye.map((value, i) => value + toLight[i]));
  const [nl, nv, nh] = [toLight, toEye, halfway].map((each) => dot(normal, each));
  if (nl <= 0) return [0, 0, 0];
  const a2 = roughness ** 4;
  const distribution = a2 / (Math.PI * (nh * nh * (a2 - 1) + 1) ** 2);
  const visibility = 1 / (2 * (nv * Math.sqrt(a2 + (1 - a2) * nl * nl) + nl * Math.sqrt(a2 + (1 - a2) * nv * nv)));
  const specular = distribution * visibility;
  const slant = (1 - Math.abs(dot(toEye, halfway))) ** 5;
  const fresnel = 0.04 + 0.96 * slant;
  return baseColor.slice(0, 3).map((color) => {
    const dielectric = ((1 - fresnel) * color) / Math.PI + fresnel * specular;
    return ((1 - metallic) * dielectric + metallic * specular * (color + (1 - color) * slant)) * nl;
  });
}

/** KHR_lights_punctual: the lux that a point or spot at `position`, shining along `axis`, gives at `point`. */
export function gltfLux({ intensity, range = Infinity, outerAngle, innerAngle = 0 }, position, point, axis = null) {
  const distance = Math.hypot(...minus(point, position));
  const lux = (intensity * clamp(1 - (distance / range) ** 4)) / distance ** 2;
  if (!axis) return lux;
  const cosine = dot(axis, unit(minus(point, position)));
  return lux * clamp((cosine - Math.cos(outerAngle)) / (Math.cos(innerAngle) - Math.cos(outerAngle))) ** 2;
}

export const codes = (radiance) => [...radiance.map((value) => Math.round(255 * clamp(value))), 255];

export const DOWN = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];

/** White ground at y = 0, seen from straight above: x and z from −`reach` to `reach`, with +Z at the bottom. */
export function yard(reach = 8, size = 2 * reach) {
  const built = stage();
  built.view.setCamera({
    projection: 'orthographic',
    position: [0, 1, 0],
    quaternion: DOWN,
    height: 2 * reach,
    near: 0,
  });
  return { ...built, ground: built.add(planeGeometry({ width: size, depth: size })) };
}

/** A panorama whose radiance in each direction is `lightAlong([x, y, z])`. */
export function panorama(lightAlong, width = 128) {
  const height = width / 2;
  const pixels = new Float32Array(width * height * 3);
  for (let i = 0; i < width * height; i++) {
    const azimuth = (((i % width) + 0.5) / width - 0.5) * 2 * Math.PI;
    const polar = ((Math.floor(i / width) + 0.5) / height) * Math.PI;
    pixels.set(
      lightAlong([Math.sin(polar) * Math.cos(azimuth), Math.cos(polar), Math.sin(polar) * Math.sin(azimuth)]),
      i * 3,
    );
  }
  return { width, height, pixels };
}

/** A slot with a texture of one texel. */
export const texel = (scene, r, g, b, a = 255) => ({
  texture: scene.textures.create({ image: { width: 1, height: 1, pixels: Uint8Array.of(r, g, b, a) } }),
});

export function sunlit(toLight, intensity = 1) {
  const built = stage();
  const sun = built.scene.createNode({ position: toLight, light: { type: 'directional', intensity } });
  built.scene.lookAt(sun, [0, 0, 0]);
  return built;
}

/** Draws small pictures of light as it is, for `codes` to be compared with. */
export const linearPictures =
  (gpu) =>
  (view, options = {}) =>
    gpu.renderer.renderToImage(view, { width: 16, height: 16, colorSpace: 'linear', ...options });
