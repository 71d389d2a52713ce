import { quote } from '../../base/errors.ts';
import { type Material, TEXTURE_SLOTS } from '../../graph/resources/material.ts';
import type { InstanceSource } from '../../view/render-feed.ts';
import { BufferUsage } from '../device/flags.ts';
import type { Frame } from '../device/frame.ts';
import type { DrawState } from '../draws/draw-state.ts';
import type { Supplies } from '../supplies.ts';
import { type GpuTexture, GpuTextures } from '../textures/gpu-textures.ts';
import { hasLayers, layerTexturesOf, packLayers } from './layers.ts';
import { type DrawnTexture, MATERIAL_BYTES, PARAMETERS_OFFSET, packMaterial, texturesOf } from './pack-material.ts';
import type { Program } from './programs.ts';

interface GpuMaterial {
  readonly buffer: GPUBuffer;
  /** Null unless it `hasLayers`. */
  readonly layers: GPUBuffer | null;
  readonly slots: readonly DrawnTexture[];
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
    const { buffer, layers, slots } = entry;
    const found = slots.map((drawn) => this.textureOf(frame, drawn));
    const textures = found.map((texture, i) => texture ?? this.standInFor(slots[i]));
    entry.revision = found.includes(null) ? -1 : this.textureRevision;
    if (entry.group && textures.every((texture, i) => texture === entry.textures[i])) return entry.group;

    const { gpu, layouts } = this.supplies;
    entry.textures = textures;
    const bound = textures.flatMap(({ view, sampler }) => [view, sampler]);
    const ofLayers = bound.splice(TEXTURE_SLOTS.length * 2);
    entry.group = gpu.createBindGroup(buffer.label, layers ? layouts.layeredMaterial : layouts.material, [
      { buffer, size: MATERIAL_BYTES },
      { buffer, offset: buffer.size > PARAMETERS_OFFSET ? PARAMETERS_OFFSET : 0 },
      ...bound,
      layers,
      ...ofLayers,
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
    const entry = this.materials.get(value);
    for (const buffer of entry ? [entry.buffer, entry.layers] : []) this.supplies.gpu.free(buffer);
    this.materials.delete(value);
    const held = [this.colors, this.data].map((textures) => textures.release(value, successor));
    if (held.includes(true)) this.textureRevision++;
  }

  private textureOf(frame: Frame, drawn: DrawnTexture): GpuTexture | null {
    const { slot, role } = drawn;
    if (!slot) return role === 'normal' ? this.standInFor(drawn) : this.supplies.standIns.white;
    const texture = this.source.texture(slot.texture);
    return texture && (role === 'color' || role === 'glow' ? this.colors : this.data).get(frame, texture);
  }

  /** Leaves the surface neither bent nor glowing. */
  private standInFor({ role }: DrawnTexture): GpuTexture {
    const { white, black, flat } = this.supplies.standIns;
    return role === 'normal' ? flat : role === 'glow' ? black : white;
  }

  private upload(material: Material): GpuMaterial {
    const { gpu } = this.supplies;
    const send = (floats: Float32Array) => {
      const buffer = gpu.createBuffer(`material ${quote(material.name)}`, floats.byteLength, BufferUsage.UNIFORM);
      gpu.write(buffer, 0, floats);
      return buffer;
    };
    const layers = hasLayers(material) ? send(packLayers(material)) : null;
    const slots = [...texturesOf(material), ...(layers ? layerTexturesOf(material) : [])];
    const entry = { buffer: send(packMaterial(material)), layers, slots, group: null, textures: [], revision: -1 };
    this.materials.set(material, entry);
    return entry;
  }
}
