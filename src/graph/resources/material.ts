import {
  checkBoolean,
  checkChoice,
  checkColor,
  checkNumber,
  checkObject,
  checkRgb,
  checkString,
} from '../../base/arguments.ts';
import { checkJsonObject, checkMetadata, type JsonObject } from '../../base/json.ts';
import type { Color, Vec3 } from '../../base/vectors.ts';
import type { References } from '../references.ts';
import { type MaterialShader, type MaterialShaderOptions, makeMaterialShader } from './material-shader.ts';
import { makeTextureSlot, type TextureSlot, type TextureSlotOptions } from './texture-slot.ts';

/** What a material's alpha does: nothing, cut holes, or blend with what is behind. */
export type AlphaMode = 'opaque' | 'mask' | 'blend';

/** The older way to describe a finish, as in glTF's `KHR_materials_pbrSpecularGlossiness`. */
export interface SpecularGlossinessOptions {
  /** The linear r, g, b that it reflects head on. Default: white. */
  specular?: ArrayLike<number>;
  /** 1 − roughness. Default: 1. */
  glossiness?: number;
  /** Its colour multiplies `specular`, and its alpha `glossiness`. */
  texture?: TextureSlotOptions | null;
}

/** A specular-glossiness finish with every default filled in. */
export interface SpecularGlossiness extends Readonly<Required<SpecularGlossinessOptions>> {
  readonly specular: Readonly<Vec3>;
  readonly texture: TextureSlot | null;
}

/** A glTF material extension. All are kept for saving and export; clearcoat, sheen and transmission are drawn. */
export interface MaterialExtensionOptions {
  /** The extension's JSON, without the references to textures. */
  values?: JsonObject;
  /** By the member that refers to each, such as `clearcoatTexture`; a nested one is `layers/0/maskTexture`. */
  textures?: Readonly<Record<string, TextureSlotOptions>>;
}

/** A material extension with every default filled in. */
export interface MaterialExtension extends Readonly<Required<MaterialExtensionOptions>> {
  readonly textures: Readonly<Record<string, TextureSlot>>;
}

/** The fields of glTF's metallic-roughness material. Colours are linear. */
export interface MaterialOptions {
  /** For people and messages. Default: `''`. */
  name?: string;
  /** r, g, b and an optional alpha. Default: white. */
  baseColor?: ArrayLike<number>;
  /** From 0 (default) to 1, a metal. */
  metallic?: number;
  /** From 0, a mirror, to 1 (default). */
  roughness?: number;
  /** The r, g, b that it gives off. Default: black. */
  emissive?: ArrayLike<number>;
  /** Multiplies `emissive`. Default: 1. */
  emissiveStrength?: number;
  /** What the alpha does. Default: `'opaque'`. */
  alphaMode?: AlphaMode;
  /** With `'mask'`, a pixel of lower alpha is left out. Default: 0.5. */
  alphaCutoff?: number;
  /** Draws the backs of triangles too, and lets rays hit them. Default: false. */
  doubleSided?: boolean;
  /** Shows the base colour as it is, whatever the light. Default: false. */
  unlit?: boolean;
  /** Multiplies `baseColor`. The image is sRGB. */
  baseColorTexture?: TextureSlotOptions | null;
  /** Its blue multiplies `metallic`, and its green `roughness`. */
  metallicRoughnessTexture?: TextureSlotOptions | null;
  /** Normals in tangent space, with +Y up. */
  normalTexture?: TextureSlotOptions | null;
  /** Its red dims the light from all around. */
  occlusionTexture?: TextureSlotOptions | null;
  /** Multiplies `emissive`. The image is sRGB. */
  emissiveTexture?: TextureSlotOptions | null;
  /** Scales the x and y of `normalTexture`. Default: 1. */
  normalScale?: number;
  /** How much of `occlusionTexture` applies, from 0 to 1 (default). */
  occlusionStrength?: number;
  /** WGSL that moves the vertices or changes the surface. Default: none. */
  shader?: MaterialShaderOptions | null;
  /** Is drawn in place of `metallic`, `roughness` and their texture; the base colour is then the diffuse one. */
  specularGlossiness?: SpecularGlossinessOptions | null;
  /** By name, such as `KHR_materials_clearcoat`. */
  extensions?: Readonly<Record<string, MaterialExtensionOptions>>;
  /** For the application's own use; glTF's `extras`. */
  metadata?: JsonObject | null;
}

/** A material with every default filled in. */
export interface Material extends Readonly<Required<MaterialOptions>> {
  readonly baseColor: Readonly<Color>;
  readonly emissive: Readonly<Vec3>;
  readonly baseColorTexture: TextureSlot | null;
  readonly metallicRoughnessTexture: TextureSlot | null;
  readonly normalTexture: TextureSlot | null;
  readonly occlusionTexture: TextureSlot | null;
  readonly emissiveTexture: TextureSlot | null;
  readonly shader: MaterialShader | null;
  readonly specularGlossiness: SpecularGlossiness | null;
  readonly extensions: Readonly<Record<string, MaterialExtension>>;
}

export const TEXTURE_SLOTS = [
  'baseColorTexture',
  'metallicRoughnessTexture',
  'normalTexture',
  'occlusionTexture',
  'emissiveTexture',
] as const;

export function makeMaterial(options: MaterialOptions = {}): Material {
  checkObject('material', options);
  const slot = (name: (typeof TEXTURE_SLOTS)[number]) => slotOrNull(name, options[name]);
  return Object.freeze({
    name: checkString('name', options.name ?? ''),
    baseColor: Object.freeze(checkColor('baseColor', options.baseColor ?? [1, 1, 1, 1])),
    metallic: checkNumber('metallic', options.metallic ?? 0, 0, 1),
    roughness: checkNumber('roughness', options.roughness ?? 1, 0, 1),
    emissive: Object.freeze(checkRgb('emissive', options.emissive ?? [0, 0, 0])),
    emissiveStrength: checkNumber('emissiveStrength', options.emissiveStrength ?? 1, 0),
    alphaMode: checkChoice('alphaMode', options.alphaMode ?? 'opaque', ['opaque', 'mask', 'blend']),
    alphaCutoff: checkNumber('alphaCutoff', options.alphaCutoff ?? 0.5, 0),
    doubleSided: checkBoolean('doubleSided', options.doubleSided ?? false),
    unlit: checkBoolean('unlit', options.unlit ?? false),
    baseColorTexture: slot('baseColorTexture'),
    metallicRoughnessTexture: slot('metallicRoughnessTexture'),
    normalTexture: slot('normalTexture'),
    occlusionTexture: slot('occlusionTexture'),
    emissiveTexture: slot('emissiveTexture'),
    normalScale: checkNumber('normalScale', options.normalScale ?? 1),
    occlusionStrength: checkNumber('occlusionStrength', options.occlusionStrength ?? 1, 0, 1),
    shader: options.shader == null ? null : makeMaterialShader(options.shader),
    specularGlossiness: options.specularGlossiness == null ? null : makeSpecularGlossiness(options.specularGlossiness),
    extensions: mapValues(checkObject('extensions', options.extensions ?? {}), makeExtension),
    metadata: checkMetadata(options.metadata),
  });
}

export function mapMaterial(material: Material, to: References): Material {
  const map = (slot: TextureSlot) => Object.freeze({ ...slot, texture: to.resource(slot.texture, 'texture') });
  const { specularGlossiness: finish, extensions } = material;
  return Object.freeze({
    ...material,
    ...Object.fromEntries(TEXTURE_SLOTS.map((name) => [name, material[name] && map(material[name])])),
    specularGlossiness: finish && Object.freeze({ ...finish, texture: finish.texture && map(finish.texture) }),
    extensions: mapValues(extensions, ({ values, textures }) =>
      Object.freeze({ values, textures: mapValues(textures, map) }),
    ),
  });
}

/** Whether it is glass, which is blended whatever its `alphaMode`. With a texture, part of it must hide what is behind. */
export function isTransmissive({ unlit, extensions: { KHR_materials_transmission: glass } }: Material): boolean {
  const factor = glass?.values.transmissionFactor;
  return !unlit && typeof factor === 'number' && factor > 0 && !glass.textures.transmissionTexture;
}

/** The texture that is drawn in a slot. */
export function drawnSlot(material: Material, name: (typeof TEXTURE_SLOTS)[number]): TextureSlot | null {
  const finish = material.specularGlossiness;
  return finish && name === 'metallicRoughnessTexture' ? finish.texture : material[name];
}

function slotOrNull(name: string, options: TextureSlotOptions | null | undefined): TextureSlot | null {
  return options == null ? null : makeTextureSlot(name, options);
}

function makeSpecularGlossiness(options: SpecularGlossinessOptions): SpecularGlossiness {
  const { specular = [1, 1, 1], glossiness = 1, texture } = checkObject('specularGlossiness', options);
  return Object.freeze({
    specular: Object.freeze(checkRgb('specular', specular)),
    glossiness: checkNumber('glossiness', glossiness, 0, 1),
    texture: slotOrNull('specularGlossiness.texture', texture),
  });
}

function makeExtension(options: MaterialExtensionOptions): MaterialExtension {
  const { values = {}, textures = {} } = checkObject('an extension', options);
  return Object.freeze({
    values: checkJsonObject('values', values),
    textures: mapValues(checkObject('textures', textures), (slot) => makeTextureSlot("an extension's texture", slot)),
  });
}

function mapValues<From, To>(record: Readonly<Record<string, From>>, map: (value: From) => To) {
  return Object.freeze(Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)])));
}
