import { quote } from '../../base/errors.ts';
import type { Material, TextureSlot } from '../../graph/resources/material.ts';
import type { InstanceSource } from '../../view/render-feed.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import type { GpuTexture, GpuTextures } from './gpu-textures.ts';

/** The textures that stand in for one that is absent or not ready. */
export interface StandIns {
  readonly white: GpuTexture;
  readonly black: GpuTexture;
}

interface GpuMaterial {
  readonly buffer: GPUBuffer;
  group: GPUBindGroup | null;
  baseColor: GpuTexture | null;
  emissive: GpuTexture | null;
}

/** The slots that the shader samples. */
export function sampledSlots({ baseColorTexture, emissiveTexture, unlit }: Material): TextureSlot[] {
  return [baseColorTexture, unlit ? null : emissiveTexture].filter((slot) => slot !== null);
}

/** The materials of a scene that have been drawn. */
export class GpuMaterials {
  private readonly gpu: GpuContext;
  private readonly layout: GPUBindGroupLayout;
  private readonly standIns: StandIns;
  private readonly source: InstanceSource;
  private readonly textures: GpuTextures;
  private readonly resident = new Map<object, GpuMaterial>();

  constructor(
    gpu: GpuContext,
    layout: GPUBindGroupLayout,
    standIns: StandIns,
    source: InstanceSource,
    textures: GpuTextures,
  ) {
    this.gpu = gpu;
    this.layout = layout;
    this.standIns = standIns;
    this.source = source;
    this.textures = textures;
  }

  /** A texture can arrive or be replaced while its material stays the same, so each call looks. */
  groupOf(material: Material): GPUBindGroup {
    const entry = this.resident.get(material) ?? this.upload(material);
    const { white, black } = this.standIns;
    const baseColor = this.resolve(material.baseColorTexture, white);
    // Black until it arrives: under a white one the whole surface would glow.
    const emissive = material.unlit ? white : this.resolve(material.emissiveTexture, black);
    if (!entry.group || baseColor !== entry.baseColor || emissive !== entry.emissive) {
      const resources = [{ buffer: entry.buffer }, baseColor.view, baseColor.sampler, emissive.view, emissive.sampler];
      entry.group = this.gpu.createBindGroup(entry.buffer.label, this.layout, resources);
      entry.baseColor = baseColor;
      entry.emissive = emissive;
    }
    return entry.group;
  }

  release(value: object): void {
    this.gpu.free(this.resident.get(value)?.buffer ?? null);
    this.resident.delete(value);
  }

  dispose(): void {
    for (const material of this.resident.keys()) this.release(material);
  }

  private resolve(slot: TextureSlot | null, untilReady: GpuTexture): GpuTexture {
    if (!slot) return this.standIns.white;
    const texture = this.source.texture(slot.texture);
    return (texture && this.textures.get(texture)) ?? untilReady;
  }

  /** Laid out as `Material` in surface.wgsl. */
  private upload(material: Material): GpuMaterial {
    const { baseColor, emissive, alphaCutoff, roughness, baseColorTexture, emissiveTexture } = material;
    const uvSets = [baseColorTexture?.uvSet ?? 0, emissiveTexture?.uvSet ?? 0];
    const values = Float32Array.of(...baseColor, ...emissive, alphaCutoff, ...uvSets, roughness, 0);
    const buffer = this.gpu.createBuffer(`material ${quote(material.name)}`, values.byteLength, BufferUsage.UNIFORM);
    this.gpu.write(buffer, 0, values);
    const entry = { buffer, group: null, baseColor: null, emissive: null };
    this.resident.set(material, entry);
    return entry;
  }
}
