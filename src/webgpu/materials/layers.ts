// A material's clearcoat, sheen and transmission, from its glTF extensions. Their values are unchecked JSON.
import { clamp } from '../../base/clamp.ts';
import type { Json, JsonObject } from '../../base/json.ts';
import { isTransmissive, type Material } from '../../graph/resources/material.ts';
import { type DrawnTexture, packUvTransforms } from './pack-material.ts';

const shareOf = (value: Json | undefined): number => (typeof value === 'number' ? clamp(value, 0, 1) : 0);

export function hasLayers(material: Material): boolean {
  const { KHR_materials_clearcoat: coat, KHR_materials_sheen: sheen } = material.extensions;
  return !material.unlit && (coat !== undefined || sheen !== undefined || isTransmissive(material));
}

/** In the order of the bindings of layers.wgsl. */
export function layerTexturesOf({ extensions }: Material): DrawnTexture[] {
  const coat = extensions.KHR_materials_clearcoat?.textures;
  const sheen = extensions.KHR_materials_sheen?.textures;
  return [
    { slot: coat?.clearcoatTexture, role: 'data' },
    { slot: coat?.clearcoatRoughnessTexture, role: 'data' },
    { slot: coat?.clearcoatNormalTexture, role: 'normal' },
    { slot: sheen?.sheenColorTexture, role: 'color' },
    // Alpha is linear in either format, and the image is often the colour's.
    { slot: sheen?.sheenRoughnessTexture, role: 'color' },
  ];
}

/** `LayerFactors` of layers.wgsl. */
export function packLayers(material: Material): Float32Array {
  const {
    KHR_materials_clearcoat: coat,
    KHR_materials_sheen: sheen,
    KHR_materials_transmission: glass,
  } = material.extensions;
  const sheenColor = sheen?.values.sheenColorFactor as readonly Json[] | undefined;
  const scale = (coat?.values.clearcoatNormalTexture as JsonObject | undefined)?.scale;
  return Float32Array.of(
    ...[0, 1, 2].map((channel) => shareOf(sheenColor?.[channel])),
    shareOf(sheen?.values.sheenRoughnessFactor),
    shareOf(coat?.values.clearcoatFactor),
    shareOf(coat?.values.clearcoatRoughnessFactor),
    !coat?.textures.clearcoatNormalTexture ? 0 : typeof scale === 'number' ? scale : 1,
    isTransmissive(material) ? shareOf(glass.values.transmissionFactor) : 0,
    ...packUvTransforms(layerTexturesOf(material)),
  );
}
