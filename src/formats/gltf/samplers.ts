import type { TextureFilter, TextureWrap } from '../../graph/resources/texture.ts';

/** The extension that gives a texture an image of each further type. A reader prefers the first, and `source` last. */
export const IMAGE_EXTENSIONS: Readonly<Record<string, string>> = {
  'image/ktx2': 'KHR_texture_basisu',
  'image/webp': 'EXT_texture_webp',
  'image/avif': 'EXT_texture_avif',
};

export const REPEAT = 10497;
export const LINEAR = 9729;
export const TRILINEAR = 9987;
export const WRAPS: Readonly<Record<number, TextureWrap>> = {
  10497: 'repeat',
  33071: 'clamp-to-edge',
  33648: 'mirror-repeat',
};
export const FILTERS: Readonly<Record<number, readonly [filter: TextureFilter, mipmapFilter: TextureFilter | 'none']>> =
  {
    9728: ['nearest', 'none'],
    9729: ['linear', 'none'],
    9984: ['nearest', 'nearest'],
    9985: ['linear', 'nearest'],
    9986: ['nearest', 'linear'],
    9987: ['linear', 'linear'],
  };
