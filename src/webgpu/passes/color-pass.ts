import type { Color } from '../../base/vectors.ts';
import type { Material } from '../../graph/resources/material.ts';
import type { DrawList } from '../../view/render-feed.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { Group, type Layouts } from '../device/layouts.ts';
import { ATTRIBUTES, type GpuGeometry } from '../scene/gpu-geometries.ts';
import type { GpuScene } from '../scene/gpu-scene.ts';
import type { Target } from '../view/attachments.ts';
import type { GpuView } from '../view/gpu-view.ts';
import { ColorPipelines, pipelineKey, SLOT_BUFFER } from './color-pipelines.ts';

const WIDEST_ATTRIBUTE_BYTES = 16;

/** Draws a view's queue: opaque, masked, then blended. State is set only where it differs from the last draw's. */
export class ColorPass {
  private readonly gpu: GpuContext;
  private readonly pipelines: ColorPipelines;
  private readonly zeros: GPUBuffer;
  /** Whose attribute each vertex buffer holds; null for `zeros`, undefined for nothing yet. */
  private readonly bound: (GpuGeometry | null | undefined)[] = ATTRIBUTES.map(() => undefined);
  private readonly dynamicOffset = new Uint32Array(1);

  constructor(gpu: GpuContext, layouts: Layouts, sampleCount: number) {
    this.gpu = gpu;
    this.pipelines = new ColorPipelines(gpu.device, layouts, sampleCount);
    this.zeros = gpu.createBuffer('absent attribute', WIDEST_ATTRIBUTE_BYTES, BufferUsage.VERTEX);
  }

  begin(encoder: GPUCommandEncoder, view: GpuView, target: Target, [r, g, b, a]: Color): GPURenderPassEncoder {
    const { depth, samples } = view.attachmentsFor(target);
    const output = target.texture.createView({ format: target.format, dimension: '2d', mipLevelCount: 1 });
    const clearValue = [r * a, g * a, b * a, a];
    return encoder.beginRenderPass({
      label: 'colour',
      colorAttachments: [
        samples
          ? { view: samples, resolveTarget: output, clearValue, loadOp: 'clear', storeOp: 'discard' }
          : { view: output, clearValue, loadOp: 'clear', storeOp: 'store' },
      ],
      depthStencilAttachment: { view: depth, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'discard' },
    });
  }

  draw(pass: GPURenderPassEncoder, scene: GpuScene, view: GpuView, draws: DrawList, format: GPUTextureFormat): void {
    const { stats } = this.gpu;
    const { bins, firsts, counts, drawCount } = draws;
    const { dynamicOffset } = this;
    let boundKey = -1;
    let boundOffset = -1;
    let boundMaterial: Material | null = null;
    let boundIndices: GpuGeometry | null = null;
    this.bound.fill(undefined);
    pass.setBindGroup(Group.INSTANCES, scene.instances.drawGroup);
    pass.setVertexBuffer(SLOT_BUFFER, view.slots.buffer);

    for (let draw = 0; draw < drawCount; draw++) {
      const bin = bins[draw];
      if (!bin.geometry.bounds) continue;
      const geometry = scene.geometries.get(bin.geometry);
      const key = pipelineKey(bin, geometry.attributes);
      if (key !== boundKey) {
        boundKey = key;
        pass.setPipeline(this.pipelines.get(format, key));
      }
      if (view.anchoringOffsets[draw] !== boundOffset) {
        boundOffset = dynamicOffset[0] = view.anchoringOffsets[draw];
        pass.setBindGroup(Group.VIEW, view.group, dynamicOffset, 0, 1);
      }
      if (bin.material !== boundMaterial) {
        boundMaterial = bin.material;
        pass.setBindGroup(Group.MATERIAL, scene.materials.groupOf(bin.material));
      }
      this.bindAttributes(pass, geometry, key);

      if (geometry.indexFormat) {
        if (geometry !== boundIndices) pass.setIndexBuffer(geometry.buffer, geometry.indexFormat, geometry.indexOffset);
        boundIndices = geometry;
        pass.drawIndexed(geometry.cornerCount, counts[draw], 0, 0, firsts[draw]);
      } else {
        pass.draw(geometry.cornerCount, counts[draw], 0, firsts[draw]);
      }
      stats.draws++;
      stats.instances += counts[draw];
      if (bin.geometry.topology === 'triangles') stats.triangles += (geometry.cornerCount / 3) * counts[draw];
    }
  }

  private bindAttributes(pass: GPURenderPassEncoder, geometry: GpuGeometry, mask: number): void {
    const { bound } = this;
    for (let attribute = 0; attribute < bound.length; attribute++) {
      const owner = mask & (1 << attribute) ? geometry : null;
      if (owner === bound[attribute]) continue;
      bound[attribute] = owner;
      if (owner) pass.setVertexBuffer(attribute, owner.buffer, owner.attributeOffsets[attribute]);
      else pass.setVertexBuffer(attribute, this.zeros);
    }
  }
}
