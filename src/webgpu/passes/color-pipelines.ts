// A pipeline's key holds all that tells it from another of the same target:
//        13       12        11          10          9          8         7       6        5     4          0
//  | textured | unlit | billboard | mirrored | two-sided | blended | masked | points | lines | attributes |
import type { Material } from '../../graph/resources/material.ts';
import type { Bin } from '../../view/render-feed.ts';
import type { Layouts } from '../device/layouts.ts';
import { ATTRIBUTES, AttributeBit } from '../scene/gpu-geometries.ts';
import { DEPTH_FORMAT } from '../view/attachments.ts';
import instanceSource from './instance.wgsl';
import lightingSource from './lighting.wgsl';
import surfaceSource from './surface.wgsl';

const LINES = 1 << 5;
const POINTS = 1 << 6;
const MASKED = 1 << 7;
const BLENDED = 1 << 8;
const TWO_SIDED = 1 << 9;
const MIRRORED = 1 << 10;
const BILLBOARD = 1 << 11;
const UNLIT = 1 << 12;
const TEXTURED = 1 << 13;

const OVER: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };

/** The vertex buffer after the geometry's attributes. */
export const SLOT_BUFFER = 5;

/** Of the `attributes` that the geometry has, the key holds only those that the material reads. */
export function pipelineKey(bin: Bin, attributes: number): number {
  const { material, pass } = bin;
  const { topology } = bin.geometry;
  const uvSets = uvSetsOf(material);
  const read = AttributeBit.POSITIONS | AttributeBit.COLORS | (material.unlit ? 0 : AttributeBit.NORMALS) | uvSets;
  return (
    (attributes & read) |
    (topology === 'lines' ? LINES : topology === 'points' ? POINTS : 0) |
    (pass === 'masked' ? MASKED : pass === 'blended' ? BLENDED : 0) |
    (material.doubleSided ? TWO_SIDED : 0) |
    (bin.mirrored ? MIRRORED : 0) |
    (bin.billboard ? BILLBOARD : 0) |
    (material.unlit ? UNLIT : 0) |
    (uvSets ? TEXTURED : 0)
  );
}

function uvSetsOf({ baseColorTexture, emissiveTexture }: Material): number {
  const baseColor = baseColorTexture ? AttributeBit.UVS << baseColorTexture.uvSet : 0;
  return baseColor | (emissiveTexture ? AttributeBit.UVS << emissiveTexture.uvSet : 0);
}

/** The pipelines of the colour passes, each compiled on its first use. */
export class ColorPipelines {
  private readonly device: GPUDevice;
  private readonly sampleCount: number;
  private readonly module: GPUShaderModule;
  private readonly layout: GPUPipelineLayout;
  private readonly byFormat = new Map<GPUTextureFormat, Map<number, GPURenderPipeline>>();

  constructor(device: GPUDevice, { instances, view, material }: Layouts, sampleCount: number) {
    this.device = device;
    this.sampleCount = sampleCount;
    const code = instanceSource + lightingSource + surfaceSource;
    this.module = device.createShaderModule({ label: 'surface', code });
    this.layout = device.createPipelineLayout({ label: 'surface', bindGroupLayouts: [instances, view, material] });
  }

  get(format: GPUTextureFormat, key: number): GPURenderPipeline {
    let pipelines = this.byFormat.get(format);
    if (!pipelines) {
      pipelines = new Map();
      this.byFormat.set(format, pipelines);
    }
    let pipeline = pipelines.get(key);
    if (!pipeline) {
      pipeline = this.device.createRenderPipeline(this.describe(format, key));
      pipelines.set(key, pipeline);
    }
    return pipeline;
  }

  private describe(format: GPUTextureFormat, key: number): GPURenderPipelineDescriptor {
    const { module, layout, sampleCount } = this;
    const has = (bits: number) => (key & bits ? 1 : 0);
    const constants = {
      MIRRORED: has(MIRRORED),
      BILLBOARD: has(BILLBOARD),
      HAS_NORMALS: has(AttributeBit.NORMALS),
      HAS_COLORS: has(AttributeBit.COLORS),
      TEXTURED: has(TEXTURED),
      UNLIT: has(UNLIT),
      TRIANGLES: 1 - has(LINES | POINTS),
      MASKED: has(MASKED),
      BLENDED: has(BLENDED),
    };
    // With a stride of 0, an absent attribute reads the same zeros for every vertex, and one shader serves all.
    const buffers: GPUVertexBufferLayout[] = ATTRIBUTES.map((attribute, shaderLocation) => ({
      arrayStride: has(1 << shaderLocation) * attribute.bytes,
      attributes: [{ shaderLocation, format: attribute.format, offset: 0 }],
    }));
    buffers[SLOT_BUFFER] = {
      arrayStride: 4,
      stepMode: 'instance',
      attributes: [{ shaderLocation: SLOT_BUFFER, format: 'uint32', offset: 0 }],
    };
    const blend = has(BLENDED) ? { color: OVER, alpha: OVER } : undefined;
    const features = Object.entries(constants).flatMap(([name, on]) => (on ? name.toLowerCase() : []));
    return {
      label: `surface (${features.join(', ')})`,
      layout,
      vertex: { module, constants, buffers },
      fragment: { module, constants, targets: [{ format, blend }] },
      primitive: {
        topology: has(LINES) ? 'line-list' : has(POINTS) ? 'point-list' : 'triangle-list',
        frontFace: has(MIRRORED) ? 'cw' : 'ccw',
        cullMode: has(TWO_SIDED) ? 'none' : 'back',
      },
      depthStencil: { format: DEPTH_FORMAT, depthCompare: 'greater-equal', depthWriteEnabled: !has(BLENDED) },
      multisample: { count: sampleCount },
    };
  }
}
