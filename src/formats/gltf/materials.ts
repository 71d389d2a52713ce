import { type AlphaMode, type Material, type MaterialOptions, makeMaterial } from '../../graph/resources/material.ts';
import type { TextureSlotOptions } from '../../graph/resources/texture-slot.ts';
import { COVERAGE, LOD } from './coverage.ts';
import type { Document } from './document.ts';
import { readExtras } from './extras.ts';
import { readColor, readFactor } from './factors.ts';
import type { JsonObject } from './json.ts';
import { keepExtensions } from './kept-extensions.ts';
import { readSpecularGlossiness, SPECULAR_GLOSSINESS } from './specular-glossiness.ts';
import type { Textures } from './textures.ts';

/** The numbers of the `TEXCOORD` attributes that become a geometry's `uvs` and `uvs1`. */
export type UvSets = readonly [number, number];

export interface PlannedMaterial {
  /** Its index in the asset. */
  readonly material: number;
  readonly uvSets: UvSets;
  readonly json: JsonObject;
}

/** A reference to a texture, and where its slot goes. */
type TextureUse = readonly [role: string, info: JsonObject, assign: (slot: TextureSlotOptions) => void];

const ALPHA_MODES: Readonly<Record<string, AlphaMode>> = { OPAQUE: 'opaque', MASK: 'mask', BLEND: 'blend' };

/** Stands for the material of a primitive that has none. It is not the scene's default: glTF's is metallic. */
const DEFAULT_MATERIAL = -1;

/** Reads the materials that primitives use, each once. */
export class Materials {
  readonly list: Material[] = [];
  private readonly document: Document;
  private readonly textures: Textures;
  private readonly planned = new Map<number, PlannedMaterial>();

  constructor(document: Document, textures: Textures) {
    this.document = document;
    this.textures = textures;
  }

  /** The `material` of a primitive, or of a variant's mapping. */
  plan(owner: JsonObject): PlannedMaterial {
    return this.planAt(owner.has('material') ? owner.index('material', this.document.materials) : DEFAULT_MATERIAL);
  }

  /** The material at an index of the file, if anything uses it. */
  find(index: number): PlannedMaterial | undefined {
    return this.planned.get(index);
  }

  planAt(index: number): PlannedMaterial {
    const known = this.planned.get(index);
    if (known) return known;
    const { materials, root } = this.document;
    const json = index === DEFAULT_MATERIAL ? root.member('', {}) : materials.at(index);
    const { options, uses } = this.read(json);
    const planned = { material: this.list.length, uvSets: this.planTextures(uses), json };
    this.list.push(makeMaterial(options));
    this.planned.set(index, planned);
    return planned;
  }

  /** The uses are in order of importance, and those that are drawn come first. */
  private read(json: JsonObject): { options: MaterialOptions; uses: TextureUse[] } {
    const kept = keepExtensions(this.document, json);
    const extensions = this.document.extensionsOf(json);
    const pbr = json.object('pbrMetallicRoughness');
    const glossy = extensions.has(SPECULAR_GLOSSINESS) ? extensions.object(SPECULAR_GLOSSINESS) : null;
    const options: MaterialOptions = {
      ...readFactors(json),
      ...(glossy && readSpecularGlossiness(glossy)),
      unlit: extensions.has('KHR_materials_unlit'),
      emissiveStrength: readFactor(
        extensions.object('KHR_materials_emissive_strength'),
        'emissiveStrength',
        1,
        Infinity,
      ),
      metadata: extensions.has(LOD) ? readExtras(json, COVERAGE) : readExtras(json),
    };

    const uses: TextureUse[] = [];
    const use = (owner: JsonObject, key: string, target: object, field = key) => {
      if (owner.has(key)) uses.push([field, owner.object(key), (slot) => Object.assign(target, { [field]: slot })]);
    };
    use(glossy ?? pbr, glossy ? 'diffuseTexture' : 'baseColorTexture', options, 'baseColorTexture');
    use(json, 'normalTexture', options);
    if (glossy) use(glossy, 'specularGlossinessTexture', options.specularGlossiness as object, 'texture');
    else use(pbr, 'metallicRoughnessTexture', options);
    use(json, 'emissiveTexture', options);
    use(json, 'occlusionTexture', options);

    const entries = kept.map(({ name, values, infos }) => {
      const textures: Record<string, TextureSlotOptions> = {};
      for (const [path, info] of infos) uses.push([path, info, (slot) => Object.assign(textures, { [path]: slot })]);
      return [name, { values, textures }];
    });
    options.extensions = Object.fromEntries(entries);
    return { options, uses };
  }

  private planTextures(uses: readonly TextureUse[]): UvSets {
    const transforms = uses.map(([, info]) => this.document.extensionsOf(info).object('KHR_texture_transform'));
    const sets = uses.map(([, info], i) => transforms[i].whole('texCoord', info.whole('texCoord', 0)));
    const uvSets = chooseUvSets(sets);
    for (const [i, [role, info, assign]] of uses.entries()) {
      const uvSet = uvSets.indexOf(sets[i]);
      if (uvSet >= 0) assign({ texture: this.textures.plan(info, role), uvSet, ...readTransform(transforms[i]) });
      else info.warn('texCoord', "a texture on a material's third set of coordinates is left out");
    }
    return uvSets;
  }
}

/** The first two sets that are wanted. Sets 0 and 1 keep their places, and a higher one takes a free place. */
function chooseUvSets(wanted: readonly number[]): UvSets {
  const taken = [...new Set(wanted)].slice(0, 2);
  const higher = taken.filter((set) => set > 1);
  const fill = (place: number) => (taken.includes(place) ? place : (higher.shift() ?? place));
  return [fill(0), fill(1)];
}

function readTransform(transform: JsonObject) {
  return {
    scale: transform.numbers('scale', 2, [1, 1]),
    rotation: transform.number('rotation', 0),
    offset: transform.numbers('offset', 2, [0, 0]),
  };
}

function readFactors(material: JsonObject): MaterialOptions {
  const pbr = material.object('pbrMetallicRoughness');
  return {
    name: material.string('name', ''),
    baseColor: readColor(pbr, 'baseColorFactor', [1, 1, 1, 1], 1),
    metallic: readFactor(pbr, 'metallicFactor', 1, 1),
    roughness: readFactor(pbr, 'roughnessFactor', 1, 1),
    // Writers went above 1 for brighter light before an extension allowed it.
    emissive: readColor(material, 'emissiveFactor', [0, 0, 0], Infinity),
    alphaMode: material.choice('alphaMode', ALPHA_MODES, 'OPAQUE'),
    alphaCutoff: readFactor(material, 'alphaCutoff', 0.5, Infinity),
    doubleSided: material.boolean('doubleSided', false),
    normalScale: material.object('normalTexture').number('scale', 1),
    occlusionStrength: readFactor(material.object('occlusionTexture'), 'strength', 1, 1),
  };
}
