import {
  checkBoolean,
  checkChoice,
  checkColor,
  checkInteger,
  checkNumber,
  checkNumbers,
  checkObject,
  checkRgb,
  checkString,
} from '../../base/arguments.ts';
import type { TextureHandle } from '../../base/handles.ts';
import type { Color, Vec2, Vec3 } from '../../base/vectors.ts';
import { type MaterialShader, type MaterialShaderOptions, makeMaterialShader } from './material-shader.ts';

export type AlphaMode = 'opaque' | 'mask' | 'blend';

export interface TextureSlotOptions {
  texture: TextureHandle;
  /** 0 (default) reads a geometry's `uvs`, 1 its `uvs1`. */
  uvSet?: number;
  /** The coordinates are scaled, then rotated, then offset, as in glTF's `KHR_texture_transform`. Default: 1, 1. */
  scale?: ArrayLike<number>;
  /** In radians; the image turns clockwise about its top left corner. Default: 0. */
  rotation?: number;
  /** Default: 0, 0. */
  offset?: ArrayLike<number>;
}

export interface TextureSlot extends Readonly<Required<TextureSlotOptions>> {
  readonly scale: Readonly<Vec2>;
  readonly offset: Readonly<Vec2>;
}

/** The fields of glTF's metallic-roughness material. Colours are linear. */
export interface MaterialOptions {
  name?: string;
  /** Default: white. */
  baseColor?: ArrayLike<number>;
  /** Default: 0. */
  metallic?: number;
  /** Default: 1. */
  roughness?: number;
  /** Default: black. */
  emissive?: ArrayLike<number>;
  /** Multiplies `emissive`. Default: 1. */
  emissiveStrength?: number;
  /** Default: `'opaque'`. */
  alphaMode?: AlphaMode;
  /** With `'mask'`, a pixel of lower alpha is left out. Default: 0.5. */
  alphaCutoff?: number;
  doubleSided?: boolean;
  /** Shows the base colour as it is, whatever the light. */
  unlit?: boolean;
  baseColorTexture?: TextureSlotOptions | null;
  metallicRoughnessTexture?: TextureSlotOptions | null;
  normalTexture?: TextureSlotOptions | null;
  occlusionTexture?: TextureSlotOptions | null;
  emissiveTexture?: TextureSlotOptions | null;
  /** Scales the x and y of `normalTexture`. Default: 1. */
  normalScale?: number;
  /** How much of `occlusionTexture` applies, from 0 to 1 (default). */
  occlusionStrength?: number;
  /** WGSL that moves the vertices or changes the surface. Default: none. */
  shader?: MaterialShaderOptions | null;
}

export interface Material {
  readonly name: string;
  readonly baseColor: Readonly<Color>;
  readonly metallic: number;
  readonly roughness: number;
  readonly emissive: Readonly<Vec3>;
  readonly emissiveStrength: number;
  readonly alphaMode: AlphaMode;
  readonly alphaCutoff: number;
  readonly doubleSided: boolean;
  readonly unlit: boolean;
  readonly baseColorTexture: TextureSlot | null;
  readonly metallicRoughnessTexture: TextureSlot | null;
  readonly normalTexture: TextureSlot | null;
  readonly occlusionTexture: TextureSlot | null;
  readonly emissiveTexture: TextureSlot | null;
  readonly normalScale: number;
  readonly occlusionStrength: number;
  readonly shader: MaterialShader | null;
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
  const slot = (name: (typeof TEXTURE_SLOTS)[number]): TextureSlot | null => {
    const given = options[name];
    if (given == null) return null;
    const { texture, uvSet = 0, scale = [1, 1], rotation = 0, offset = [0, 0] } = checkObject(name, given);
    return Object.freeze({
      texture,
      uvSet: checkInteger(`${name}.uvSet`, uvSet, 0, 1),
      scale: Object.freeze(checkNumbers(`${name}.scale`, scale, 2) as Vec2),
      rotation: checkNumber(`${name}.rotation`, rotation),
      offset: Object.freeze(checkNumbers(`${name}.offset`, offset, 2) as Vec2),
    });
  };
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
  });
}

export function texturesOf(material: Material): TextureHandle[] {
  return TEXTURE_SLOTS.flatMap((name) => (material[name] ? [material[name].texture] : []));
}
