import { checkChoice, checkInteger, checkObject, checkString } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { checkMetadata, type JsonObject } from '../../base/json.ts';

/** 8-bit r, g, b, a with straight alpha, rows from the top. */
export interface PixelImage {
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** `width × height × 4` bytes. */
  readonly pixels: Uint8Array | Uint8ClampedArray;
}

/** An image file, such as a PNG, a JPEG or a KTX2. The renderer decodes it. */
export interface EncodedImage {
  /** The whole file. */
  readonly bytes: Uint8Array;
  /** Such as `'image/png'`. */
  readonly mimeType: string;
  /** An `ImageBitmap` of the same bytes, not premultiplied. With it, the first frame already shows the texture. */
  readonly bitmap?: { readonly width: number; readonly height: number };
}

/** What shows beyond the coordinates 0 to 1. */
export type TextureWrap = 'repeat' | 'mirror-repeat' | 'clamp-to-edge';
/** Whether neighbouring texels are blended. */
export type TextureFilter = 'linear' | 'nearest';

/** An image, and how it is sampled. The slot that reads it tells whether it is sRGB. */
export interface TextureOptions {
  /** For people and messages. Default: `''`. */
  name?: string;
  /** Pixels, or a file's bytes. They are copied. */
  image: PixelImage | EncodedImage;
  /** Across the image. Default: `'repeat'`. */
  wrapU?: TextureWrap;
  /** Down the image. Default: `'repeat'`. */
  wrapV?: TextureWrap;
  /** Where a texel is larger than a pixel. Default: `'linear'`. */
  magFilter?: TextureFilter;
  /** Where a texel is smaller than a pixel. Default: `'linear'`. */
  minFilter?: TextureFilter;
  /** Between mipmaps. `'none'` samples the full-size image alone. Default: `'linear'`. */
  mipmapFilter?: TextureFilter | 'none';
  /** For the application's own use; glTF's `extras`. */
  metadata?: JsonObject | null;
}

/** A texture with every default filled in. */
export type Texture = Readonly<Required<TextureOptions>>;

const WRAPS = ['repeat', 'mirror-repeat', 'clamp-to-edge'] as const;

export function makeTexture(options: TextureOptions): Texture {
  const { name = '', image, wrapU = 'repeat', wrapV = 'repeat' } = checkObject('texture', options);
  const { magFilter = 'linear', minFilter = 'linear', mipmapFilter = 'linear' } = options;
  return Object.freeze({
    name: checkString('name', name),
    image: copyImage(checkObject('image', image)),
    wrapU: checkChoice('wrapU', wrapU, WRAPS),
    wrapV: checkChoice('wrapV', wrapV, WRAPS),
    magFilter: checkChoice('magFilter', magFilter, ['linear', 'nearest']),
    minFilter: checkChoice('minFilter', minFilter, ['linear', 'nearest']),
    mipmapFilter: checkChoice('mipmapFilter', mipmapFilter, ['linear', 'nearest', 'none']),
    metadata: checkMetadata(options.metadata),
  });
}

/** Images that `copyImage` made. They never change, so textures that differ only in sampling share one. */
let ownImages: WeakSet<object> | undefined;

export function copyImage(image: PixelImage | EncodedImage): PixelImage | EncodedImage {
  ownImages ??= new WeakSet();
  if (ownImages.has(image)) return image;
  const copy = Object.freeze('bytes' in image ? copyEncoded(image) : copyPixels(image));
  ownImages.add(copy);
  return copy;
}

function copyEncoded({ bytes, mimeType, bitmap }: EncodedImage): EncodedImage {
  if (!isBytes(bytes)) throw invalid('image.bytes', 'a Uint8Array', bytes);
  return { bytes: new Uint8Array(bytes), mimeType: checkString('image.mimeType', mimeType), bitmap };
}

function copyPixels({ width, height, pixels }: PixelImage): PixelImage {
  const size = checkInteger('image.width', width, 1) * checkInteger('image.height', height, 1) * 4;
  if (!isBytes(pixels) || pixels.length !== size) throw invalid('image.pixels', `a Uint8Array of ${size}`, pixels);
  return { width, height, pixels: new Uint8Array(pixels) };
}

function isBytes(value: unknown): boolean {
  return ArrayBuffer.isView(value) && (value as Uint8Array).BYTES_PER_ELEMENT === 1;
}
