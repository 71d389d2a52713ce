// KHR_materials_pbrSpecularGlossiness.
import type { MaterialOptions } from '../../graph/resources/material.ts';
import { readColor, readFactor } from './factors.ts';
import type { JsonObject } from './json.ts';

export const SPECULAR_GLOSSINESS = 'KHR_materials_pbrSpecularGlossiness';

/** What glTF's dielectric reflects head on. */
const DIELECTRIC = 0.04;

/** All but the textures. `metallic` and `roughness` are the nearest, for whatever knows no other finish. */
export function readSpecularGlossiness(json: JsonObject): MaterialOptions {
  const baseColor = readColor(json, 'diffuseFactor', [1, 1, 1, 1], 1);
  const specular = readColor(json, 'specularFactor', [1, 1, 1], 1);
  const glossiness = readFactor(json, 'glossinessFactor', 1, 1);
  // With a texture the factors are only its upper bounds, and most surfaces are neither metal nor mirror.
  const mapped = json.has('specularGlossinessTexture');
  return {
    baseColor,
    metallic: mapped ? 0 : metallicOf(baseColor, specular),
    roughness: 1 - glossiness * (mapped ? 0.5 : 1),
    specularGlossiness: { specular, glossiness },
  };
}

/**
 * A surface of base colour c and metalness m reflects S = 0.04 (1 − m) + c m specularly, and 0.96 c (1 − m) diffusely.
 * With D for c (1 − m), dropping c leaves 0.04 m² + (D + S − 0.08) m + 0.04 − S = 0.
 */
function metallicOf(diffuse: readonly number[], specular: readonly number[]): number {
  const brightness = ([r, g, b]: readonly number[]) => Math.sqrt(0.299 * r * r + 0.587 * g * g + 0.114 * b * b);
  const shine = brightness(specular);
  if (shine <= DIELECTRIC) return 0;
  const b = (brightness(diffuse) * (1 - Math.max(...specular))) / (1 - DIELECTRIC) + shine - 2 * DIELECTRIC;
  return Math.min((Math.sqrt(b * b + 4 * DIELECTRIC * (shine - DIELECTRIC)) - b) / (2 * DIELECTRIC), 1);
}
