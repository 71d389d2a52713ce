import { Stage, TextureUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { ComputeShader } from '../tables/compute-step.ts';
import cullSource from './cull-tiles.wgsl';
import fieldsSource from './row-fields.wgsl';

/** What the draws of rows share on one device. It is made with the first of them. */
export class RowSupplies {
  /** Of bind group 0: the buffers of vertex.wgsl and rows.wgsl, and then the atlas of labels. */
  readonly layout: GPUBindGroupLayout;
  /** One white texel, in place of an atlas. */
  readonly blank: GPUTextureView;
  readonly culling: Record<'markTiles' | 'markRows' | 'listTiles', ComputeShader>;

  constructor(gpu: GpuContext, buffers: readonly GPUBindGroupLayoutEntry[]) {
    const { device } = gpu;
    const atlas = { binding: buffers.length, visibility: Stage.FRAGMENT, texture: {} };
    this.layout = device.createBindGroupLayout({ label: 'rows', entries: [...buffers, atlas] });
    const usage = TextureUsage.TEXTURE_BINDING | TextureUsage.COPY_DST;
    const texture = gpu.createTexture({ label: 'no labels', size: [1, 1], format: 'rgba8unorm', usage });
    device.queue.writeTexture({ texture }, Uint8Array.of(255, 255, 255, 255), {}, [1, 1]);
    this.blank = texture.createView();
    const shader = (entry: string) => new ComputeShader(gpu, `cull rows: ${entry}`, fieldsSource + cullSource, entry);
    this.culling = { markTiles: shader('markTiles'), markRows: shader('markRows'), listTiles: shader('listTiles') };
  }
}
