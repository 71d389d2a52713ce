import { HelioError, quote } from '../../base/errors.ts';
import { isOpenBitmap } from '../../codecs/bitmap.ts';
import type { EncodedImage, Texture } from '../../graph/resources/texture.ts';
import type { Fault, Frame } from '../device/frame.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { type DecodedImage, decodeImage } from './decode-image.ts';
import type { ImageFormat, ImageUploader } from './image-uploader.ts';

/** Keeps a road sharp at a grazing angle, at half the cost of the 16 that GPUs offer. */
const ANISOTROPY = 8;

export interface GpuTexture {
  readonly view: GPUTextureView;
  readonly sampler: GPUSampler;
}

/** An image on its way to the GPU: decoding, then decoded or failed, then resident from its first draw on. */
interface ImageState {
  readonly label: string;
  /** Textures that differ only in sampling share an image. */
  users: number;
  decoding: Promise<void> | null;
  decoded: DecodedImage | null;
  /** Whether `decoded` is a bitmap that was made here, and so must be closed here. */
  ownsBitmap: boolean;
  fault: Fault | null;
  resident: GPUTexture | null;
}

interface TextureState {
  readonly source: Texture['image'];
  readonly image: ImageState;
  bound: GpuTexture | null;
}

/** The textures of a scene that have been asked for in one format. */
export class GpuTextures {
  private readonly gpu: GpuContext;
  private readonly uploader: ImageUploader;
  private readonly format: ImageFormat;
  private readonly textures = new Map<object, TextureState>();
  private readonly images = new Map<Texture['image'], ImageState>();

  constructor(gpu: GpuContext, uploader: ImageUploader, format: ImageFormat) {
    this.gpu = gpu;
    this.uploader = uploader;
    this.format = format;
  }

  /** Null while the image is being decoded, and if it could not be. The frame is told which. */
  get(frame: Frame, texture: Texture): GpuTexture | null {
    const state = this.stateOf(texture);
    if (state.bound) return state.bound;
    const { image } = state;
    if (image.decoded) {
      image.resident = this.uploader.upload(image.label, image.decoded, this.format);
      dropDecoded(image);
    }
    if (image.decoding) frame.miss(image.decoding);
    if (image.fault) frame.fail(image.fault);
    if (!image.resident) return null;
    state.bound = { view: image.resident.createView(), sampler: this.gpu.device.createSampler(samplingOf(texture)) };
    return state.bound;
  }

  /** Returns whether the value was one of these textures. A successor that differs only in sampling keeps its image. */
  release(value: object, successor: object | null = null): boolean {
    const state = this.textures.get(value);
    if (state && (successor as Texture | null)?.image === state.source) this.stateOf(successor as Texture);
    this.textures.delete(value);
    if (!state || --state.image.users > 0) return state !== undefined;
    this.images.delete(state.source);
    this.gpu.free(state.image.resident);
    dropDecoded(state.image);
    return true;
  }

  dispose(): void {
    for (const texture of this.textures.keys()) this.release(texture);
  }

  private stateOf(texture: Texture): TextureState {
    let state = this.textures.get(texture);
    if (!state) {
      state = { source: texture.image, image: this.images.get(texture.image) ?? this.addImage(texture), bound: null };
      state.image.users++;
      this.textures.set(texture, state);
    }
    return state;
  }

  private addImage({ name, image: source }: Texture): ImageState {
    const image: ImageState = {
      label: name ? `texture ${quote(name)}` : 'a texture',
      users: 0,
      decoding: null,
      decoded: null,
      ownsBitmap: false,
      fault: null,
      resident: null,
    };
    this.images.set(source, image);
    if (!('bytes' in source)) image.decoded = source;
    else if (this.isUsable(source.bitmap)) image.decoded = source.bitmap;
    else image.decoding = this.decode(source, image);
    return image;
  }

  private isUsable(bitmap: EncodedImage['bitmap']): bitmap is ImageBitmap {
    if (!isOpenBitmap(bitmap)) return false;
    return Math.max(bitmap.width, bitmap.height) <= this.gpu.device.limits.maxTextureDimension2D;
  }

  private async decode(source: EncodedImage, image: ImageState): Promise<void> {
    this.gpu.stats.texturesPending++;
    try {
      image.decoded = await decodeImage(source, this.gpu.device);
      image.ownsBitmap = 'close' in image.decoded;
      if (image.users === 0) dropDecoded(image);
    } catch (cause) {
      const why = quote((cause as Error).message.split('\n')[0]);
      const error =
        cause instanceof HelioError
          ? cause
          : new HelioError('INVALID_FILE', `the image of ${image.label} cannot be decoded: ${why}`, { cause });
      image.fault = { error, reported: false };
    }
    image.decoding = null;
    this.gpu.stats.texturesPending--;
  }
}

function dropDecoded(image: ImageState): void {
  if (image.ownsBitmap) (image.decoded as ImageBitmap | null)?.close();
  image.decoded = null;
}

function samplingOf({ wrapU, wrapV, magFilter, minFilter, mipmapFilter }: Texture): GPUSamplerDescriptor {
  const filters = { addressModeU: wrapU, addressModeV: wrapV, magFilter, minFilter };
  // Under 0.5, so that level 0 is always the nearest; above 0, or `minFilter` would never apply.
  if (mipmapFilter === 'none') return { ...filters, mipmapFilter: 'nearest', lodMaxClamp: 0.25 };
  const smooth = magFilter === 'linear' && minFilter === 'linear' && mipmapFilter === 'linear';
  return { ...filters, mipmapFilter, maxAnisotropy: smooth ? ANISOTROPY : 1 };
}
