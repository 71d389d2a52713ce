// The glTF extensions that a scene keeps as data, as the fields of `MeshPhysicalMaterial`.
import type { MeshPhysicalMaterial } from 'three';
import type { Json, JsonObject } from '../../base/json.ts';
import type { Material } from '../../graph/resources/material.ts';
import type { TextureSlot } from '../../graph/resources/texture-slot.ts';

type Field = keyof MeshPhysicalMaterial;

/** By three.js's name: the extension after `KHR_materials_`, its member, and glTF's default. */
const FACTORS = {
  anisotropy: ['anisotropy', 'anisotropyStrength', 0],
  anisotropyRotation: ['anisotropy', 'anisotropyRotation', 0],
  attenuationDistance: ['volume', 'attenuationDistance', Infinity],
  clearcoat: ['clearcoat', 'clearcoatFactor', 0],
  clearcoatRoughness: ['clearcoat', 'clearcoatRoughnessFactor', 0],
  dispersion: ['dispersion', 'dispersion', 0],
  ior: ['ior', 'ior', 1.5],
  iridescence: ['iridescence', 'iridescenceFactor', 0],
  iridescenceIOR: ['iridescence', 'iridescenceIor', 1.3],
  sheenRoughness: ['sheen', 'sheenRoughnessFactor', 0],
  specularIntensity: ['specular', 'specularFactor', 1],
  thickness: ['volume', 'thicknessFactor', 0],
  transmission: ['transmission', 'transmissionFactor', 0],
} as const satisfies Partial<Record<Field, unknown>>;

const COLORS = {
  attenuationColor: ['volume', 'attenuationColor', 1],
  sheenColor: ['sheen', 'sheenColorFactor', 0],
  specularColor: ['specular', 'specularColorFactor', 1],
} as const satisfies Partial<Record<Field, unknown>>;

const MAPS = {
  anisotropyMap: ['anisotropy', 'anisotropyTexture'],
  clearcoatMap: ['clearcoat', 'clearcoatTexture'],
  clearcoatNormalMap: ['clearcoat', 'clearcoatNormalTexture'],
  clearcoatRoughnessMap: ['clearcoat', 'clearcoatRoughnessTexture'],
  iridescenceMap: ['iridescence', 'iridescenceTexture'],
  iridescenceThicknessMap: ['iridescence', 'iridescenceThicknessTexture'],
  sheenColorMap: ['sheen', 'sheenColorTexture'],
  sheenRoughnessMap: ['sheen', 'sheenRoughnessTexture'],
  specularColorMap: ['specular', 'specularColorTexture'],
  specularIntensityMap: ['specular', 'specularTexture'],
  thicknessMap: ['volume', 'thicknessTexture'],
  transmissionMap: ['transmission', 'transmissionTexture'],
} as const satisfies Partial<Record<Field, unknown>>;

const extensionOf = ({ extensions }: Material, name: string) => extensions[`KHR_materials_${name}`];
/** The values come from a file, unchecked. */
const numberOr = (value: Json | undefined, otherwise: number) => (typeof value === 'number' ? value : otherwise);

export function isPhysical(value: Material): boolean {
  return Object.values(FACTORS).some(([name]) => extensionOf(value, name));
}

/** Sets the factors, and returns the slot of each map. */
export function dressPhysical(material: MeshPhysicalMaterial, value: Material): [string, TextureSlot | null][] {
  const read = (name: string, member: string) => extensionOf(value, name)?.values[member];
  for (const [field, [name, member, otherwise]] of Object.entries(FACTORS)) {
    material[field as keyof typeof FACTORS] = numberOr(read(name, member), otherwise);
  }
  for (const [field, [name, member, otherwise]] of Object.entries(COLORS)) {
    const color = read(name, member) as readonly Json[] | undefined;
    material[field as keyof typeof COLORS].fromArray([0, 1, 2].map((i) => numberOr(color?.[i], otherwise)));
  }
  // An index of 0 stands for an infinite one.
  material.ior ||= 1000;
  material.sheen = extensionOf(value, 'sheen') ? 1 : 0;
  const thinnest = numberOr(read('iridescence', 'iridescenceThicknessMinimum'), 100);
  const thickest = numberOr(read('iridescence', 'iridescenceThicknessMaximum'), 400);
  const range = { iridescenceThicknessMinimum: thinnest, iridescenceThicknessMaximum: thickest };
  // Older versions have the two as a pair.
  Object.assign(
    material,
    'iridescenceThicknessMinimum' in material ? range : { iridescenceThicknessRange: [thinnest, thickest] },
  );
  const scale = numberOr((read('clearcoat', 'clearcoatNormalTexture') as JsonObject | undefined)?.scale, 1);
  material.clearcoatNormalScale.set(scale, -scale);
  return Object.entries(MAPS).map(([field, [name, member]]) => [
    field,
    extensionOf(value, name)?.textures[member] ?? null,
  ]);
}
