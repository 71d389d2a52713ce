import { checkInteger, checkNumber, checkNumbers, checkObject } from '../../base/arguments.ts';
import type { TextureHandle } from '../../base/handles.ts';
import type { Vec2, Vec3 } from '../../base/vectors.ts';

/** How a material reads a texture. */
export interface TextureSlotOptions {
  /** It may still be pending. */
  texture: TextureHandle;
  /** 0 (default) reads a geometry's `uvs`, 1 its `uvs1`. */
  uvSet?: number;
  /** The coordinates are scaled, then rotated, then offset, as in glTF's `KHR_texture_transform`. Default: 1, 1. */
  scale?: ArrayLike<number>;
  /** In radians; the image turns clockwise about its top left corner. Default: 0. */
  rotation?: number;
  /** Added to the coordinates last. Default: 0, 0. */
  offset?: ArrayLike<number>;
}

/** A texture slot with every default filled in. */
export interface TextureSlot extends Readonly<Required<TextureSlotOptions>> {
  readonly scale: Readonly<Vec2>;
  readonly offset: Readonly<Vec2>;
}

export function makeTextureSlot(name: string, options: TextureSlotOptions): TextureSlot {
  const { texture, uvSet = 0, scale = [1, 1], rotation = 0, offset = [0, 0] } = checkObject(name, options);
  return Object.freeze({
    texture,
    uvSet: checkInteger(`${name}.uvSet`, uvSet, 0, 1),
    scale: Object.freeze(checkNumbers(`${name}.scale`, scale, 2) as Vec2),
    rotation: checkNumber(`${name}.rotation`, rotation),
    offset: Object.freeze(checkNumbers(`${name}.offset`, offset, 2) as Vec2),
  });
}

/** The two rows of the 2 × 3 matrix that takes a vertex's u, v, 1 to the texture's. */
export function uvRowsOf({ scale, rotation, offset }: TextureSlot): [u: Vec3, v: Vec3] {
  const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
  return [
    [cosine * scale[0], sine * scale[1], offset[0]],
    [-sine * scale[0], cosine * scale[1], offset[1]],
  ];
}
