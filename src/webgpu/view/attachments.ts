import { TextureUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';

export const DEPTH_FORMAT = 'depth32float';

/** A texture to draw into, and the format to see it as. */
export interface Target {
  readonly texture: GPUTexture;
  readonly format: GPUTextureFormat;
  readonly sampleCount: number;
}

/** The depth and multisampled colour that go with a target. They are kept while its size and format stay. */
export class Attachments {
  readonly depth: GPUTextureView;
  /** Null without antialiasing. */
  readonly samples: GPUTextureView | null;
  private readonly gpu: GpuContext;
  private readonly format: GPUTextureFormat;
  private readonly textures: GPUTexture[] = [];

  constructor(gpu: GpuContext, { texture: { width, height }, format, sampleCount }: Target) {
    this.gpu = gpu;
    this.format = format;
    const create = (label: string, as: GPUTextureFormat) => {
      const usage = TextureUsage.RENDER_ATTACHMENT;
      const texture = gpu.createTexture({ label, size: [width, height], format: as, sampleCount, usage });
      this.textures.push(texture);
      return texture.createView();
    };
    this.depth = create('depth', DEPTH_FORMAT);
    this.samples = sampleCount > 1 ? create('colour samples', format) : null;
  }

  fits({ texture, format, sampleCount }: Target): boolean {
    const own = this.textures[0];
    const sameSize = own.width === texture.width && own.height === texture.height;
    return sameSize && own.sampleCount === sampleCount && this.format === format;
  }

  dispose(): void {
    for (const texture of this.textures) this.gpu.free(texture);
  }
}
