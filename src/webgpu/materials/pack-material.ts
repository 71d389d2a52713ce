import { drawnSlot, type Material, TEXTURE_SLOTS } from '../../graph/resources/material.ts';
import type { TextureSlot } from '../../graph/resources/texture-slot.ts';
import { uvRowsOf } from '../../graph/resources/texture-slot.ts';

/** `Material` of material.wgsl. */
export const MATERIAL_BYTES = 224;
/** The alignment that every device accepts for a uniform binding. */
export const PARAMETERS_OFFSET = 256;

/** One of the textures that a shader binds, which the material need not have. */
export interface DrawnTexture {
  readonly slot: TextureSlot | null | undefined;
  readonly role: 'color' | 'glow' | 'normal' | 'data';
}

/** In the order of the bindings of material.wgsl. */
export function texturesOf(material: Material): DrawnTexture[] {
  const roles = ['color', material.specularGlossiness ? 'color' : 'data', 'normal', 'data', 'glow'] as const;
  return TEXTURE_SLOTS.map((name, i) => {
    const isUnread = material.unlit && !material.shader && name !== 'baseColorTexture';
    return { slot: isUnread ? null : drawnSlot(material, name), role: roles[i] };
  });
}

/** A `UvTransform` of material.wgsl for each. */
export function packUvTransforms(textures: readonly DrawnTexture[]): number[] {
  return textures.flatMap(({ slot }) => {
    if (!slot) return Array(8).fill(0);
    const [u, v] = uvRowsOf(slot);
    return [...u, slot.uvSet, ...v, 0];
  });
}

/** The material, and from `PARAMETERS_OFFSET` on the parameters of its own code, four floats each. */
export function packMaterial(material: Material): Float32Array {
  const { baseColor, emissive, emissiveStrength, alphaCutoff, metallic, roughness } = material;
  const parameters = Object.values(material.shader?.parameters ?? {});
  const floats = new Float32Array(
    parameters.length > 0 ? PARAMETERS_OFFSET / 4 + parameters.length * 4 : MATERIAL_BYTES / 4,
  );
  const glow = emissive.map((channel) => Math.min(channel * emissiveStrength, 1e30));
  const finish = material.specularGlossiness;
  floats.set([
    ...[...baseColor, ...glow, alphaCutoff],
    ...[metallic, roughness, material.normalScale, material.occlusionStrength],
    ...packUvTransforms(texturesOf(material)),
    ...(finish ? [...finish.specular, finish.glossiness] : [0, 0, 0, -1]),
  ]);
  for (const [i, value] of parameters.entries()) floats.set([value].flat(), PARAMETERS_OFFSET / 4 + i * 4);
  return floats;
}
