import { quote } from '../../../base/errors.ts';
import type { Library } from '../../../graph/resources/library.ts';
import { type Material, type MaterialExtension, TEXTURE_SLOTS } from '../../../graph/resources/material.ts';
import { SPECULAR_GLOSSINESS } from '../specular-glossiness.ts';
import { type Def, type Draft, memberOf, once, unless } from './draft.ts';
import { Textures } from './textures.ts';

export const EMISSIVE_STRENGTH = 'KHR_materials_emissive_strength';

export interface DraftedMaterial {
  readonly index: number;
  readonly def: Def;
  /** The node's colour that is folded into it. */
  readonly tint: readonly number[] | null;
  /** How many sets of texture coordinates a primitive needs for it. */
  readonly uvSetCount: number;
}

/** glTF has no colour on a node, so a material is written once for each colour that it is drawn with. */
export class Materials {
  private readonly draft: Draft;
  private readonly library: Library;
  private readonly textures: Textures;
  private readonly drafted = new Map<Material, Map<string, DraftedMaterial>>();

  constructor(draft: Draft, library: Library) {
    this.draft = draft;
    this.library = library;
    this.textures = new Textures(draft, library);
  }

  /** Null is the scene's default material, which glTF's is not. */
  of(handle: number | null, tint: readonly number[] | null): DraftedMaterial {
    const resource = handle === null ? null : this.library.materials.resource(handle);
    if (resource?.value === null) {
      this.draft.warn(() => resource.label, 'a material that is not ready is written as plain white');
    }
    const material = resource?.value ?? this.library.defaultMaterial;
    const byTint = once(this.drafted, material, () => new Map<string, DraftedMaterial>());
    return once(byTint, String(tint), () => this.write(material, tint));
  }

  /** All that have been written of a material. */
  copiesOf(handle: number | null): DraftedMaterial[] {
    const material = this.library.materials.find(handle ?? 0)?.value;
    return [...((material && this.drafted.get(material)?.values()) ?? [])];
  }

  private write(material: Material, tint: readonly number[] | null): DraftedMaterial {
    const { draft, textures } = this;
    const warn = (message: string) => draft.warn(() => `material ${quote(material.name)}`, message);
    const clamped = (color: readonly number[]) => {
      if (color.some((channel) => channel > 1)) warn('a colour above 1 is clamped');
      return color.map((channel) => Math.min(channel, 1));
    };
    if (material.shader) warn("a material's own shader is left out");
    const baseColor = unless([1, 1, 1, 1], clamped(material.baseColor.map((channel, i) => channel * (tint?.[i] ?? 1))));
    const peak = Math.max(1, ...material.emissive);
    const def: Def = {
      name: unless('', material.name),
      pbrMetallicRoughness: {
        baseColorFactor: baseColor,
        baseColorTexture: textures.info(material.baseColorTexture),
        metallicFactor: unless(1, material.metallic),
        roughnessFactor: unless(1, material.roughness),
        metallicRoughnessTexture: textures.info(material.metallicRoughnessTexture),
      },
      normalTexture: textures.info(material.normalTexture, { scale: unless(1, material.normalScale) }),
      occlusionTexture: textures.info(material.occlusionTexture, { strength: unless(1, material.occlusionStrength) }),
      emissiveTexture: textures.info(material.emissiveTexture),
      emissiveFactor: unless(
        [0, 0, 0],
        material.emissive.map((channel) => channel / peak),
      ),
      alphaMode: unless('OPAQUE', material.alphaMode.toUpperCase()),
      alphaCutoff: material.alphaMode === 'mask' ? material.alphaCutoff : undefined,
      doubleSided: unless(false, material.doubleSided),
      extras: material.metadata ?? undefined,
    };
    for (const [name, extension] of Object.entries(material.extensions)) this.writeKept(def, name, extension);
    if (material.unlit) draft.extend(def, 'KHR_materials_unlit');
    const strength = material.emissiveStrength * peak;
    if (strength !== 1) draft.extend(def, EMISSIVE_STRENGTH).emissiveStrength = strength;
    const finish = material.specularGlossiness;
    if (finish) {
      Object.assign(draft.extend(def, SPECULAR_GLOSSINESS), {
        diffuseFactor: baseColor,
        diffuseTexture: textures.info(material.baseColorTexture),
        specularFactor: clamped(finish.specular),
        glossinessFactor: finish.glossiness,
        specularGlossinessTexture: textures.info(finish.texture),
      });
    }

    // Tangents are not kept, and a reader derives them only for a material with a normal map.
    const { KHR_materials_anisotropy: anisotropy, KHR_materials_clearcoat: clearcoat } = material.extensions;
    const directed = anisotropy?.textures.anisotropyTexture ?? clearcoat?.textures.clearcoatNormalTexture;
    if (anisotropy || directed) def.normalTexture ??= textures.flatNormals(directed?.uvSet ?? 0);

    const kept = Object.values(material.extensions).flatMap((extension) => Object.values(extension.textures));
    const slots = [...TEXTURE_SLOTS.map((name) => material[name]), finish?.texture, ...kept];
    const uvSetCount = slots.reduce((most, slot) => Math.max(most, slot ? slot.uvSet + 1 : 0), anisotropy ? 1 : 0);
    return { index: draft.lists.materials.push(def) - 1, def, tint, uvSetCount };
  }

  private writeKept(material: Def, name: string, { values, textures }: MaterialExtension): void {
    // Assigning would take a member called `__proto__` for the prototype.
    const members = Object.getOwnPropertyDescriptors(structuredClone(values));
    const def = Object.defineProperties(this.draft.extend(material, name), members);
    for (const [path, slot] of Object.entries(textures)) {
      const steps = path.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
      const info = this.textures.info(slot);
      if (info) Object.assign(steps.reduce(memberOf, def), info);
      else delete steps.slice(0, -1).reduce(memberOf, def)[steps[steps.length - 1]];
    }
  }
}
