import { TextureUsage } from '../device/flags.ts';
import { DEPTH_FORMAT } from '../device/formats.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import type { Destination } from './targets.ts';

/** What a view is drawn into on the way to its destination. They are kept while its size and format stay. */
export class Attachments {
  readonly depthTexture: GPUTexture;
  readonly depth: GPUTextureView;
  /** Null without antialiasing. */
  readonly samples: GPUTextureView | null;
  /** The finished picture of a viewport, which has to be copied into place; null for a whole texture. */
  readonly inset: GPUTextureView | null;
  private readonly gpu: GpuContext;
  private readonly formats: Pick<Destination, 'format' | 'stored'>;
  private readonly textures: GPUTexture[] = [];

  constructor(gpu: GpuContext, { width, height, format, stored, viewport }: Destination, sampleCount: number) {
    this.gpu = gpu;
    this.formats = { format, stored };
    const create = (label: string, kept: GPUTextureFormat, seen: GPUTextureFormat, samples: number, read: boolean) => {
      const texture = gpu.createTexture({
        label,
        size: [width, height],
        format: kept,
        viewFormats: seen === kept ? [] : [seen],
        sampleCount: samples,
        usage: TextureUsage.RENDER_ATTACHMENT | (read ? TextureUsage.TEXTURE_BINDING : 0),
      });
      this.textures.push(texture);
      return texture.createView({ format: seen });
    };
    this.depth = create('depth', DEPTH_FORMAT, DEPTH_FORMAT, sampleCount, true);
    this.depthTexture = this.textures[0];
    // Stored as the destination is. SwiftShader resolves by the textures' formats, not the views', and
    // from an sRGB texture into a canvas it would undo the encoding.
    this.samples = sampleCount > 1 ? create('colour samples', stored, format, sampleCount, false) : null;
    this.inset = viewport ? create('viewport', stored, format, 1, true) : null;
  }

  fits({ width, height, format, stored, viewport }: Destination): boolean {
    const { depthTexture, formats } = this;
    if (depthTexture.width !== width || depthTexture.height !== height || !viewport !== !this.inset) return false;
    return this.textures.length === 1 || (formats.format === format && formats.stored === stored);
  }

  dispose(): void {
    for (const texture of this.textures) this.gpu.free(texture);
  }
}
