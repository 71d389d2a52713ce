import { TextureUsage } from '../device/flags.ts';
import { LIGHT_FORMAT } from '../device/formats.ts';
import type { GpuContext, Resources } from '../device/gpu-context.ts';
import prefilterSource from './prefilter.wgsl';

/** prefilter.wgsl has the same two numbers. */
const ROUGHEST_SIZE = 8;
const WORKGROUP_SIZE = 8;

const USAGE = TextureUsage.TEXTURE_BINDING | TextureUsage.STORAGE_BINDING;

type Entry = 'wrap' | 'halve' | 'convolve' | 'tabulate';

/** Blurs cube maps, level by level, as ever rougher surfaces see them. Its work is submitted at once. */
export class Prefilter {
  readonly sampler: GPUSampler;
  private readonly bilinear: GPUSampler;
  private readonly gpu: GpuContext;
  private module: GPUShaderModule | undefined;
  private readonly pipelines: Partial<Record<Entry, GPUComputePipeline>> = {};

  constructor(gpu: GpuContext) {
    this.gpu = gpu;
    this.sampler = gpu.device.createSampler({ minFilter: 'linear', magFilter: 'linear', mipmapFilter: 'linear' });
    this.bilinear = gpu.device.createSampler({ minFilter: 'linear', magFilter: 'linear' });
  }

  /** What `blur` reads, once its level 0 is filled. `size` is a power of 2. */
  createSharp(label: string, size: number): GPUTexture {
    const usage = USAGE | TextureUsage.RENDER_ATTACHMENT;
    const mipLevelCount = Math.log2(size) + 1;
    return this.gpu.createTexture({ label, size: [size, size, 6], format: LIGHT_FORMAT, mipLevelCount, usage });
  }

  /** What `blur` writes. */
  createBlurred(label: string, size: number, cubes: number): GPUTexture {
    const mipLevelCount = Math.log2(size / ROUGHEST_SIZE) + 1;
    const format = LIGHT_FORMAT;
    return this.gpu.createTexture({ label, size: [size, size, 6 * cubes], format, mipLevelCount, usage: USAGE });
  }

  wrap(panorama: GPUTexture, sharp: GPUTexture): void {
    this.gpu.compute(`prefilter ${sharp.label}`, (pass) =>
      this.fill(pass, 'wrap', sharp, 0, 0, [panorama.createView()]),
    );
  }

  /** The two textures are of one size. */
  blur(sharp: GPUTexture, blurred: GPUTexture, cube: number): void {
    this.gpu.compute(`prefilter ${blurred.label}`, (pass) => {
      for (let level = 1; level < sharp.mipLevelCount; level++) {
        const finer = sharp.createView({ dimension: 'cube', baseMipLevel: level - 1, mipLevelCount: 1 });
        this.fill(pass, 'halve', sharp, level, 0, [finer, this.bilinear]);
      }
      const whole = sharp.createView({ dimension: 'cube' });
      for (let level = 0; level < blurred.mipLevelCount; level++) {
        this.fill(pass, 'convolve', blurred, level, cube, [whole, this.bilinear]);
      }
    });
  }

  createLobeTable(): GPUTexture {
    return this.gpu.createTexture({ label: 'specular lobe', size: [32, 32], format: LIGHT_FORMAT, usage: USAGE });
  }

  tabulate(table: GPUTexture): void {
    this.gpu.compute(`prefilter ${table.label}`, (pass) =>
      this.dispatch(pass, 'tabulate', [table.createView()], table.width, 1),
    );
  }

  private fill(
    pass: GPUComputePassEncoder,
    entry: Entry,
    texture: GPUTexture,
    level: number,
    cube: number,
    inputs: Resources,
  ): void {
    const part = { baseMipLevel: level, mipLevelCount: 1, baseArrayLayer: cube * 6, arrayLayerCount: 6 };
    const faces = texture.createView({ dimension: '2d-array', ...part });
    this.dispatch(pass, entry, [faces, ...inputs], texture.width >> level, 6);
  }

  private dispatch(pass: GPUComputePassEncoder, entry: Entry, bound: Resources, size: number, layers: number) {
    const { device } = this.gpu;
    const label = `prefilter: ${entry}`;
    this.module ??= device.createShaderModule({ label: 'prefilter', code: prefilterSource });
    const compute = { module: this.module, entryPoint: entry };
    this.pipelines[entry] ??= device.createComputePipeline({ label, layout: 'auto', compute });
    const pipeline = this.pipelines[entry];
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.gpu.createBindGroup(label, pipeline.getBindGroupLayout(0), bound));
    const groups = Math.ceil(size / WORKGROUP_SIZE);
    pass.dispatchWorkgroups(groups, groups, layers);
  }
}
