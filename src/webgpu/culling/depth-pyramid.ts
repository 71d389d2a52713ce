import { BufferUsage, TextureUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import type { CullingShaders } from './shaders.ts';

const WORKGROUP_SIDE = 8;

/** The farthest depth of each 2 × 2 pixels of one depth texture, of each 4 × 4, and so on. */
export class DepthPyramid {
  readonly depth: GPUTexture;
  readonly view: GPUTextureView;
  /** The depth texture's size, as a uniform. */
  readonly pictureSize: GPUBuffer;
  private readonly gpu: GpuContext;
  private readonly texture: GPUTexture;
  private readonly levels: { pipeline: GPUComputePipeline; group: GPUBindGroup; x: number; y: number }[] = [];

  constructor(gpu: GpuContext, shaders: CullingShaders, depth: GPUTexture) {
    const sizeAt = (level: number): [number, number] => [
      depth.width >> (level + 1) || 1,
      depth.height >> (level + 1) || 1,
    ];
    const mipLevelCount = 32 - Math.clz32(Math.max(...sizeAt(0)));
    const usage = TextureUsage.STORAGE_BINDING | TextureUsage.TEXTURE_BINDING;
    this.gpu = gpu;
    this.depth = depth;
    this.texture = gpu.createTexture({
      label: 'depth pyramid',
      size: sizeAt(0),
      format: 'r32float',
      mipLevelCount,
      usage,
    });
    this.view = this.texture.createView();
    this.pictureSize = gpu.createBuffer('picture size', 16, BufferUsage.UNIFORM);
    gpu.write(this.pictureSize, 0, Float32Array.of(depth.width, depth.height));

    let shader = depth.sampleCount > 1 ? shaders.fromSamples : shaders.fromDepth;
    let sources = depth.sampleCount > 1 ? [null, null, depth.createView()] : [null, depth.createView()];
    for (let level = 0; level < mipLevelCount; level++) {
      const view = this.texture.createView({ baseMipLevel: level, mipLevelCount: 1 });
      const [x, y] = sizeAt(level).map((side) => Math.ceil(side / WORKGROUP_SIDE));
      this.levels.push({ pipeline: shader.pipeline, group: shader.bind([view, ...sources]), x, y });
      shader = shaders.fromLevel;
      sources = [view];
    }
  }

  build(pass: GPUComputePassEncoder): void {
    let bound: GPUComputePipeline | null = null;
    for (const { pipeline, group, x, y } of this.levels) {
      if (pipeline !== bound) pass.setPipeline(pipeline);
      bound = pipeline;
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(x, y);
    }
  }

  dispose(): void {
    this.gpu.free(this.texture);
    this.gpu.free(this.pictureSize);
  }
}
