import { type AlphaMode, type Material, type MaterialOptions, makeMaterial } from '../../graph/resources/material.ts';
import type { Document } from './document.ts';
import type { JsonObject } from './json.ts';
import type { TextureRole, Textures } from './textures.ts';

/** The numbers of the `TEXCOORD` attributes that become a geometry's `uvs` and `uvs1`. */
export type UvSets = readonly [number, number];

export interface PlannedMaterial {
  /** Its index in the asset. */
  readonly material: number;
  readonly uvSets: UvSets;
}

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

  plan(primitive: JsonObject): PlannedMaterial {
    const { materials } = this.document;
    const index = primitive.has('material') ? primitive.index('material', materials) : DEFAULT_MATERIAL;
    const known = this.planned.get(index);
    if (known) return known;
    const json = index === DEFAULT_MATERIAL ? primitive.object('material') : materials.at(index);
    const { slots, uvSets } = this.readSlots(json);
    const extensions = this.document.extensionsOf(json);
    const unlit = extensions.has('KHR_materials_unlit');
    const glow = extensions.object('KHR_materials_emissive_strength');
    const emissiveStrength = readFactor(glow, 'emissiveStrength', 1, Infinity);
    const planned = { material: this.list.length, uvSets };
    this.list.push(makeMaterial({ ...readFactors(json), ...slots, unlit, emissiveStrength }));
    this.planned.set(index, planned);
    return planned;
  }

  private readSlots(material: JsonObject): { slots: MaterialOptions; uvSets: UvSets } {
    const pbr = material.object('pbrMetallicRoughness');
    const owners: [JsonObject, TextureRole][] = [
      [pbr, 'baseColorTexture'],
      [material, 'normalTexture'],
      [pbr, 'metallicRoughnessTexture'],
      [material, 'emissiveTexture'],
      [material, 'occlusionTexture'],
    ];
    const used = owners
      .filter(([owner, role]) => owner.has(role))
      .map(([owner, role]) => {
        const info = owner.object(role);
        const transform = this.document.extensionsOf(info).object('KHR_texture_transform');
        return { role, info, transform, set: transform.whole('texCoord', info.whole('texCoord', 0)) };
      });
    const uvSets = chooseUvSets(used.map(({ set }) => set));
    const slots: MaterialOptions = {};
    for (const { role, info, transform, set } of used) {
      const uvSet = uvSets.indexOf(set);
      if (uvSet >= 0) slots[role] = { texture: this.textures.plan(info, role), uvSet, ...readTransform(transform) };
      else info.warn('texCoord', "a texture on a material's third set of coordinates is not drawn");
    }
    return { slots, uvSets };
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

const readFactor = (owner: JsonObject, key: string, fallback: number, max: number): number =>
  clamp(owner, key, owner.number(key, fallback), max);

const readColor = (owner: JsonObject, key: string, fallback: number[], max: number): number[] =>
  owner.numbers(key, fallback.length, fallback).map((channel) => clamp(owner, key, channel, max));

function clamp(owner: JsonObject, key: string, value: number, max: number): number {
  const clamped = Math.min(Math.max(value, 0), max);
  if (clamped !== value) owner.warn(key, `${value} is out of range, and was read as ${clamped}`, 'clamped factor');
  return clamped;
}
