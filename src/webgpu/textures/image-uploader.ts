import { HelioError } from '../../base/errors.ts';
import { TextureUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import type { DecodedImage } from './decode-image.ts';
import mipmapSource from './mipmaps.wgsl';
import type { CompressedImage } from './transcode-image.ts';

/** For colours, and for data such as normals. */
export type ImageFormat = 'rgba8unorm-srgb' | 'rgba8unorm';

/** Turns images into textures with mipmaps. */
export class ImageUploader {
  private readonly gpu: GpuContext;
  private readonly halvers: Partial<Record<GPUTextureFormat, { pipeline: GPURenderPipeline; sampler: GPUSampler }>> =
    {};

  constructor(gpu: GpuContext) {
    this.gpu = gpu;
  }

  upload(label: string, image: DecodedImage, format: ImageFormat): GPUTexture {
    if ('levels' in image) return this.uploadCompressed(label, image, format);
    const { device, stats } = this.gpu;
    const { width, height } = image;
    const longest = Math.max(width, height);
    const limit = device.limits.maxTextureDimension2D;
    if (longest > limit) {
      throw new HelioError('LIMIT_EXCEEDED', `${label} is ${width} × ${height}; this device allows ${limit} on a side`);
    }
    const texture = this.gpu.createTexture({
      label,
      size: [width, height],
      format,
      mipLevelCount: 32 - Math.clz32(longest),
      usage: TextureUsage.TEXTURE_BINDING | TextureUsage.COPY_DST | TextureUsage.RENDER_ATTACHMENT,
    });
    const size = [width, height];
    if ('pixels' in image) device.queue.writeTexture({ texture }, image.pixels, { bytesPerRow: width * 4 }, size);
    else device.queue.copyExternalImageToTexture({ source: image }, { texture }, size);
    stats.bytesUploaded += width * height * 4;
    if (texture.mipLevelCount > 1) this.drawMipmaps(texture);
    return texture;
  }

  private uploadCompressed(label: string, image: CompressedImage, format: ImageFormat): GPUTexture {
    const { width, height, levels } = image;
    const texture = this.gpu.createTexture({
      label,
      size: [width, height],
      format: format === 'rgba8unorm' ? image.format : `${image.format}-srgb`,
      mipLevelCount: levels.length,
      usage: TextureUsage.TEXTURE_BINDING | TextureUsage.COPY_DST,
    });
    for (const [mipLevel, blocks] of levels.entries()) {
      // A level is stored in whole blocks.
      const size = [width, height].map((side) => ((side >> mipLevel || 1) + 3) & ~3);
      this.gpu.device.queue.writeTexture({ texture, mipLevel }, blocks, { bytesPerRow: size[0] * 4 }, size);
      this.gpu.stats.bytesUploaded += blocks.length;
    }
    return texture;
  }

  private drawMipmaps(texture: GPUTexture): void {
    const { device } = this.gpu;
    const halver = this.halvers[texture.format] ?? createHalver(device, texture.format);
    this.halvers[texture.format] = halver;
    const { pipeline, sampler } = halver;
    const layout = pipeline.getBindGroupLayout(0);
    const viewOf = (level: number) => texture.createView({ baseMipLevel: level, mipLevelCount: 1 });
    const encoder = device.createCommandEncoder({ label: 'mipmaps' });
    for (let level = 1; level < texture.mipLevelCount; level++) {
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: viewOf(level), loadOp: 'clear', storeOp: 'store' }],
      });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, this.gpu.createBindGroup('mipmaps', layout, [viewOf(level - 1), sampler]));
      pass.draw(3);
      pass.end();
    }
    device.queue.submit([encoder.finish()]);
  }
}

function createHalver(
  device: GPUDevice,
  format: GPUTextureFormat,
): { pipeline: GPURenderPipeline; sampler: GPUSampler } {
  const module = device.createShaderModule({ label: 'mipmaps', code: mipmapSource });
  return {
    pipeline: device.createRenderPipeline({
      label: 'mipmaps',
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [{ format }] },
    }),
    sampler: device.createSampler({ minFilter: 'linear', magFilter: 'linear' }),
  };
}
