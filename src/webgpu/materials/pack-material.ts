import { drawnSlot, type Material, TEXTURE_SLOTS } from '../../graph/resources/material.ts';

/** `Material` of material.wgsl. */
export const MATERIAL_BYTES = 224;
/** The alignment that every device accepts for a uniform binding. */
export const PARAMETERS_OFFSET = 256;

/** The material, and from `PARAMETERS_OFFSET` on the parameters of its own code, four floats each. */
export function packMaterial(material: Material): Float32Array {
  const { baseColor, emissive, emissiveStrength, alphaCutoff, metallic, roughness } = material;
  const parameters = Object.values(material.shader?.parameters ?? {});
  const floats = new Float32Array(
    parameters.length > 0 ? PARAMETERS_OFFSET / 4 + parameters.length * 4 : MATERIAL_BYTES / 4,
  );
  const glow = emissive.map((channel) => Math.min(channel * emissiveStrength, 1e30));
  floats.set([
    ...baseColor,
    ...glow,
    alphaCutoff,
    metallic,
    roughness,
    material.normalScale,
    material.occlusionStrength,
  ]);
  for (const [i, name] of TEXTURE_SLOTS.entries()) {
    const slot = drawnSlot(material, name);
    if (!slot) continue;
    const { scale, rotation, offset, uvSet } = slot;
    const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
    const u = [cosine * scale[0], sine * scale[1], offset[0], uvSet];
    floats.set([...u, -sine * scale[0], cosine * scale[1], offset[1]], 12 + i * 8);
  }
  const finish = material.specularGlossiness;
  floats.set(finish ? [...finish.specular, finish.glossiness] : [0, 0, 0, -1], 12 + TEXTURE_SLOTS.length * 8);
  for (const [i, value] of parameters.entries()) floats.set([value].flat(), PARAMETERS_OFFSET / 4 + i * 4);
  return floats;
}
