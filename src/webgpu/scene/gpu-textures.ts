import { HelioError, quote } from '../../base/errors.ts';
import type { EncodedImage, PixelImage, Texture } from '../../graph/resources/texture.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { decodeImage } from './decode-image.ts';
import type { ImageUploader } from './image-uploader.ts';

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
  decoded: PixelImage | ImageBitmap | null;
  /** Whether `decoded` is a bitmap that was made here, and so must be closed here. */
  ownsBitmap: boolean;
  failure: HelioError | null;
  reported: boolean;
  resident: GPUTexture | null;
}

interface TextureState {
  readonly source: Texture['image'];
  readonly image: ImageState;
  bound: GpuTexture | null;
}

/** The textures of a scene that have been asked for. */
export class GpuTextures {
  private readonly gpu: GpuContext;
  private readonly uploader: ImageUploader;
  private readonly onError: (error: HelioError) => void;
  private readonly textures = new Map<object, TextureState>();
  private readonly images = new Map<Texture['image'], ImageState>();

  constructor(gpu: GpuContext, uploader: ImageUploader, onError: (error: HelioError) => void) {
    this.gpu = gpu;
    this.uploader = uploader;
    this.onError = onError;
  }

  /** Null while the image is being decoded, and if it could not be: that is reported once. */
  get(texture: Texture): GpuTexture | null {
    const state = this.stateOf(texture);
    if (state.bound) return state.bound;
    const { image } = state;
    if (image.decoded) {
      image.resident = this.uploader.upload(image.label, image.decoded);
      dropDecoded(image);
    }
    if (image.failure && !image.reported) {
      image.reported = true;
      // After the frame, so that the listener is free to edit the scene.
      Promise.resolve(image.failure).then(this.onError);
    }
    if (!image.resident) return null;
    state.bound = { view: image.resident.createView(), sampler: this.gpu.device.createSampler(samplingOf(texture)) };
    return state.bound;
  }

  /** Starts decoding, and gives what to wait for, or null if `get` is ready. Throws if decoding has failed. */
  request(texture: Texture): Promise<void> | null {
    const { image } = this.stateOf(texture);
    if (image.failure) throw image.failure;
    return image.decoding;
  }

  release(value: object): void {
    const state = this.textures.get(value);
    this.textures.delete(value);
    if (!state || --state.image.users > 0) return;
    this.images.delete(state.source);
    this.gpu.free(state.image.resident);
    dropDecoded(state.image);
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
      failure: null,
      reported: false,
      resident: null,
    };
    this.images.set(source, image);
    if (!('bytes' in source)) image.decoded = source;
    else if (this.isUsable(source.bitmap)) image.decoded = source.bitmap;
    else image.decoding = this.decode(source, image);
    return image;
  }

  /** A bitmap that its owner has closed has a width of 0. */
  private isUsable(bitmap: EncodedImage['bitmap']): bitmap is ImageBitmap {
    if (typeof ImageBitmap === 'undefined' || !(bitmap instanceof ImageBitmap) || bitmap.width === 0) return false;
    return Math.max(bitmap.width, bitmap.height) <= this.gpu.device.limits.maxTextureDimension2D;
  }

  private async decode(source: EncodedImage, image: ImageState): Promise<void> {
    this.gpu.stats.texturesPending++;
    try {
      image.decoded = await decodeImage(source, this.gpu.device.limits.maxTextureDimension2D);
      image.ownsBitmap = !('pixels' in image.decoded);
      if (image.users === 0) dropDecoded(image);
    } catch (cause) {
      const why = quote((cause as Error).message.split('\n')[0]);
      image.failure =
        cause instanceof HelioError
          ? cause
          : new HelioError('INVALID_FILE', `the image of ${image.label} cannot be decoded: ${why}`, { cause });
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
