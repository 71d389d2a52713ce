import { quote } from '../../base/errors.ts';
import { drawnSlot, type Material, TEXTURE_SLOTS } from '../../graph/resources/material.ts';
import type { InstanceSource } from '../../view/render-feed.ts';
import { BufferUsage } from '../device/flags.ts';
import type { Frame } from '../device/frame.ts';
import type { DrawState } from '../draws/draw-state.ts';
import type { Supplies } from '../supplies.ts';
import { type GpuTexture, GpuTextures } from '../textures/gpu-textures.ts';
import { MATERIAL_BYTES, PARAMETERS_OFFSET, packMaterial } from './pack-material.ts';
import type { Program } from './programs.ts';

type SlotName = (typeof TEXTURE_SLOTS)[number];

interface GpuMaterial {
  readonly buffer: GPUBuffer;
  group: GPUBindGroup | null;
  textures: GpuTexture[];
  /** The `textureRevision` at which the group had all its textures; −1 while it lacks one. */
  revision: number;
}

/** The materials and textures of a scene. Each goes up on its first draw, and is freed when the scene lets go of it. */
export class GpuSurfaces {
  /** Rises whenever a texture that was drawn is replaced or destroyed. */
  textureRevision = 0;
  readonly supplies: Supplies;
  private readonly source: InstanceSource;
  /** An image that serves as colour and as data is held twice, since its mipmaps differ. */
  private readonly colors: GpuTextures;
  private readonly data: GpuTextures;
  private readonly materials = new Map<object, GpuMaterial>();
  /** For nodes without rows, and with. */
  private readonly programs = [new WeakMap<Material, Program>(), new WeakMap<Material, Program>()];
  private readonly stopListening: () => void;

  constructor(supplies: Supplies, source: InstanceSource) {
    this.supplies = supplies;
    this.source = source;
    this.colors = new GpuTextures(supplies.gpu, supplies.imageUploader, 'rgba8unorm-srgb');
    this.data = new GpuTextures(supplies.gpu, supplies.imageUploader, 'rgba8unorm');
    this.stopListening = source.onRelease((value, successor) => this.release(value, successor));
  }

  programOf({ material, hasRows }: DrawState): Program {
    const programs = hasRows ? this.supplies.rowPrograms : this.supplies.programs;
    if (!material.shader) return programs.of(material);
    const known = this.programs[+hasRows];
    const program = known.get(material) ?? programs.of(material);
    known.set(material, program);
    return program;
  }

  /** A texture that is not ready has a stand-in, and the frame is told. */
  groupOf(frame: Frame, material: Material): GPUBindGroup {
    const entry = this.materials.get(material) ?? this.upload(material);
    if (entry.group && entry.revision === this.textureRevision) return entry.group;
    const found = TEXTURE_SLOTS.map((name) => this.textureOf(frame, material, name));
    const textures = found.map((texture, i) => texture ?? this.standInFor(TEXTURE_SLOTS[i]));
    entry.revision = found.includes(null) ? -1 : this.textureRevision;
    if (entry.group && textures.every((texture, i) => texture === entry.textures[i])) return entry.group;

    const { buffer } = entry;
    const { gpu, layouts } = this.supplies;
    entry.textures = textures;
    entry.group = gpu.createBindGroup(buffer.label, layouts.material, [
      { buffer, size: MATERIAL_BYTES },
      { buffer, offset: buffer.size > PARAMETERS_OFFSET ? PARAMETERS_OFFSET : 0 },
      ...textures.flatMap(({ view, sampler }) => [view, sampler]),
    ]);
    return entry.group;
  }

  dispose(): void {
    this.stopListening();
    for (const material of this.materials.keys()) this.release(material, null);
    this.colors.dispose();
    this.data.dispose();
  }

  private release(value: object, successor: object | null): void {
    this.supplies.gpu.free(this.materials.get(value)?.buffer ?? null);
    this.materials.delete(value);
    const held = [this.colors, this.data].map((textures) => textures.release(value, successor));
    if (held.includes(true)) this.textureRevision++;
  }

  private textureOf(frame: Frame, material: Material, name: SlotName): GpuTexture | null {
    const slot = drawnSlot(material, name);
    const unread = material.unlit && !material.shader && name !== 'baseColorTexture';
    if (!slot || unread) return name === 'normalTexture' ? this.standInFor(name) : this.supplies.standIns.white;
    const texture = this.source.texture(slot.texture);
    const isColor =
      name === 'baseColorTexture' || name === 'emissiveTexture' || slot === material.specularGlossiness?.texture;
    return texture && (isColor ? this.colors : this.data).get(frame, texture);
  }

  /** Leaves the surface neither bent nor glowing. */
  private standInFor(name: SlotName): GpuTexture {
    const { white, black, flat } = this.supplies.standIns;
    return name === 'normalTexture' ? flat : name === 'emissiveTexture' ? black : white;
  }

  private upload(material: Material): GpuMaterial {
    const { gpu } = this.supplies;
    const floats = packMaterial(material);
    const buffer = gpu.createBuffer(`material ${quote(material.name)}`, floats.byteLength, BufferUsage.UNIFORM);
    gpu.write(buffer, 0, floats);
    const entry = { buffer, group: null, textures: [], revision: -1 };
    this.materials.set(material, entry);
    return entry;
  }
}
