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

  constructor(gpu: GpuContext, { texture: target, format, sampleCount }: Target) {
    this.gpu = gpu;
    this.format = format;
    const size: [number, number] = [target.width, target.height];
    const usage = TextureUsage.RENDER_ATTACHMENT;
    const create = (label: string, stored: GPUTextureFormat, seen: GPUTextureFormat) => {
      const viewFormats = seen === stored ? [] : [seen];
      const texture = gpu.createTexture({ label, size, format: stored, viewFormats, sampleCount, usage });
      this.textures.push(texture);
      return texture.createView({ format: seen });
    };
    this.depth = create('depth', DEPTH_FORMAT, DEPTH_FORMAT);
    // Stored as the target is. SwiftShader resolves by the textures' formats, not the views', and
    // from an sRGB texture into a canvas it would undo the encoding.
    this.samples = sampleCount > 1 ? create('colour samples', target.format, format) : null;
  }

  fits({ texture, format, sampleCount }: Target): boolean {
    const [depth, samples] = this.textures;
    if (depth.width !== texture.width || depth.height !== texture.height) return false;
    return (
      depth.sampleCount === sampleCount && (!samples || (samples.format === texture.format && this.format === format))
    );
  }

  dispose(): void {
    for (const texture of this.textures) this.gpu.free(texture);
  }
}
