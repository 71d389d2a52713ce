import {
  ClampToEdgeWrapping,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  LinearMipmapNearestFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  NearestMipmapLinearFilter,
  NearestMipmapNearestFilter,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
  Texture as ThreeTexture,
} from 'three';
import { decodeBitmap, isOpenBitmap } from '../../codecs/bitmap.ts';
import { KTX2, readKtx2Header, transcodeKtx2 } from '../../codecs/ktx2.ts';
import { IMAGE_KINDS, imageTypeOf } from '../../graph/resources/image-type.ts';
import type { EncodedImage, PixelImage, Texture } from '../../graph/resources/texture.ts';

const WRAPS = {
  repeat: RepeatWrapping,
  'mirror-repeat': MirroredRepeatWrapping,
  'clamp-to-edge': ClampToEdgeWrapping,
} as const;
const FILTERS = {
  linear: { none: LinearFilter, linear: LinearMipmapLinearFilter, nearest: LinearMipmapNearestFilter },
  nearest: { none: NearestFilter, linear: NearestMipmapLinearFilter, nearest: NearestMipmapNearestFilter },
} as const;

/** An image on its way to three.js. The textures that show it are clones of `texture`, and so share one upload. */
export interface Decoding {
  texture: ThreeTexture | null;
  /** Why it could not be decoded. */
  failure: string | null;
  /** Null once it has ended. It never rejects. */
  pending: Promise<void> | null;
}

/** Decodes the images of a scene, each once, and keeps a three.js texture for each way in which one is sampled. */
export class ThreeTextures {
  private readonly decodings = new WeakMap<Texture['image'], Decoding>();
  private readonly textures = new Map<Texture, (ThreeTexture | undefined)[]>();

  decode({ image }: Texture): Decoding {
    const decoding = this.decodings.get(image) ?? startDecoding(image);
    this.decodings.set(image, decoding);
    return decoding;
  }

  failureOf({ image }: Texture): string | null {
    return this.decodings.get(image)?.failure ?? null;
  }

  /** Null until it is decoded, and if it cannot be. */
  get(value: Texture, isColor: boolean, uvSet: number): ThreeTexture | null {
    const { texture: decoded } = this.decode(value);
    if (!decoded) return null;
    const variants = this.textures.get(value) ?? [];
    const variant = uvSet * 2 + +isColor;
    this.textures.set(value, variants);
    variants[variant] ??= Object.assign(decoded.clone(), {
      name: value.name,
      channel: uvSet,
      colorSpace: isColor ? SRGBColorSpace : NoColorSpace,
      flipY: false,
      wrapS: WRAPS[value.wrapU],
      wrapT: WRAPS[value.wrapV],
      magFilter: FILTERS[value.magFilter].none,
      minFilter: FILTERS[value.minFilter][value.mipmapFilter],
      generateMipmaps: value.mipmapFilter !== 'none',
    });
    return variants[variant];
  }

  release(value: Texture): void {
    for (const texture of this.textures.get(value) ?? []) texture?.dispose();
    this.textures.delete(value);
  }

  dispose(): void {
    for (const value of this.textures.keys()) this.release(value);
  }
}

function startDecoding(image: Texture['image']): Decoding {
  const decoding: Decoding = { texture: null, failure: null, pending: null };
  if (!('bytes' in image)) decoding.texture = textureOfPixels(image);
  else if (isOpenBitmap(image.bitmap)) decoding.texture = new ThreeTexture(image.bitmap);
  else {
    decoding.pending = decodeFile(image).then(
      (texture) => void Object.assign(decoding, { texture, pending: null }),
      (error) => void Object.assign(decoding, { failure: (error as Error).message, pending: null }),
    );
  }
  return decoding;
}

function textureOfPixels({ pixels, width, height }: PixelImage): ThreeTexture {
  return new DataTexture(new Uint8Array(pixels.buffer, pixels.byteOffset, pixels.length), width, height);
}

async function decodeFile({ bytes }: EncodedImage): Promise<ThreeTexture> {
  const type = imageTypeOf(bytes);
  if (!type) throw new Error(`it is not a ${IMAGE_KINDS} file`);
  if (type === KTX2) {
    const [pixels] = await transcodeKtx2(bytes, 'rgba8', 0, 1);
    return textureOfPixels({ ...readKtx2Header(bytes), pixels });
  }
  return new ThreeTexture(await decodeBitmap(bytes));
}
