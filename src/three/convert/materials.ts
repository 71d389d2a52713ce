import {
  DoubleSide,
  FrontSide,
  LineBasicMaterial,
  MeshBasicMaterial,
  MeshPhysicalMaterial,
  MeshStandardMaterial,
  PointsMaterial,
  type Texture as ThreeTexture,
} from 'three';
import type { Library } from '../../graph/resources/library.ts';
import type { Material, TEXTURE_SLOTS } from '../../graph/resources/material.ts';
import type { Resource } from '../../graph/resources/resource.ts';
import type { Texture } from '../../graph/resources/texture.ts';
import type { TextureSlot } from '../../graph/resources/texture-slot.ts';
import { uvRowsOf } from '../../graph/resources/texture-slot.ts';
import type { Shape } from '../sources.ts';
import { dressPhysical, isPhysical } from './physical.ts';
import { ThreeTextures } from './textures.ts';

type Converted = MeshStandardMaterial | MeshBasicMaterial | LineBasicMaterial | PointsMaterial;

const MAPS = {
  map: 'baseColorTexture',
  emissiveMap: 'emissiveTexture',
  normalMap: 'normalTexture',
  aoMap: 'occlusionTexture',
  roughnessMap: 'metallicRoughnessTexture',
  metalnessMap: 'metallicRoughnessTexture',
} as const satisfies Record<string, (typeof TEXTURE_SLOTS)[number]>;
const COLOR_MAPS = ['map', 'emissiveMap', 'sheenColorMap', 'specularColorMap'];

/** One three.js material. It outlives the values of its resource, so that animating those compiles nothing. */
interface Entry {
  readonly material: Converted;
  /** What it was last dressed in; null if a texture has changed since. */
  value: Material | null;
  /** Its own clones of textures, for the slots that have a transform. */
  readonly moved: Map<string, { of: ThreeTexture; texture: ThreeTexture }>;
}

/** A three.js material for each of a scene's, and each kind of geometry that it is drawn on, as `GLTFLoader` has it. */
export class ThreeMaterials {
  readonly textures = new ThreeTextures();
  /** By handle, 0 for the default material; then by variant. */
  private readonly entries = new Map<number, Map<string, Entry>>();
  private readonly library: Library;
  private readonly stopListening: () => void;

  constructor(library: Library) {
    this.library = library;
    this.stopListening = library.releases.add((value, successor, handle) => {
      if ('image' in value) this.releaseTexture(value, handle);
      else if (!successor) this.release(handle);
    });
  }

  get(resource: Resource<Material> | null, { kind, geometry }: Shape): Converted {
    const value = resource?.value ?? this.library.defaultMaterial;
    const [vertexColors, flatShading] = [geometry.hasAttribute('color'), !geometry.hasAttribute('normal')];
    const variant = `${kind} ${value.unlit} ${isPhysical(value)} ${vertexColors} ${flatShading}`;
    const variants = this.entries.get(resource?.handle ?? 0) ?? new Map<string, Entry>();
    let entry = variants.get(variant);
    if (!entry) {
      entry = { material: makeBlank(kind, value, flatShading), value: null, moved: new Map() };
      entry.material.vertexColors = vertexColors;
      this.entries.set(resource?.handle ?? 0, variants.set(variant, entry));
    }
    if (entry.value !== value) this.dress(entry, value);
    return entry.material;
  }

  dispose(): void {
    this.stopListening();
    for (const handle of this.entries.keys()) this.release(handle);
    this.textures.dispose();
  }

  private dress(entry: Entry, value: Material): void {
    const { material } = entry;
    const { baseColor, alphaMode, specularGlossiness: finish } = value;
    entry.value = value;
    material.name = value.name;
    material.color.fromArray(baseColor);
    material.opacity = baseColor[3];
    material.transparent = alphaMode === 'blend';
    material.depthWrite = alphaMode !== 'blend';
    material.alphaTest = alphaMode === 'mask' ? value.alphaCutoff : 0;
    material.side = value.doubleSided ? DoubleSide : FrontSide;
    const isLit = material instanceof MeshStandardMaterial;
    if (isLit) {
      material.metalness = finish ? 0 : value.metallic;
      material.roughness = finish ? 1 - finish.glossiness : value.roughness;
      material.emissive.fromArray(value.emissive);
      material.emissiveIntensity = value.emissiveStrength;
      material.aoMapIntensity = value.occlusionStrength;
      // With no tangents, three.js derives them for images whose v runs upwards.
      material.normalScale.set(value.normalScale, -value.normalScale);
    }
    const slots = Object.entries(isLit ? MAPS : { map: MAPS.map }).map(
      ([name, field]): [string, TextureSlot | null] => [
        name,
        finish && field === 'metallicRoughnessTexture' ? null : value[field],
      ],
    );
    if (material instanceof MeshPhysicalMaterial) slots.push(...dressPhysical(material, value));
    const waiting: Promise<void>[] = [];
    for (const [name, slot] of slots) {
      const texture = slot && this.library.textures.resource(slot.texture).value;
      const pending = texture && this.textures.decode(texture).pending;
      if (pending) waiting.push(pending);
      Object.assign(material, { [name]: texture && this.mapOf(entry, name, slot, texture) });
    }
    material.visible = waiting.length === 0;
    material.needsUpdate = true;
    if (waiting.length > 0) Promise.all(waiting).then(() => entry.value === value && this.dress(entry, value));
  }

  private mapOf({ moved }: Entry, name: string, slot: TextureSlot, value: Texture): ThreeTexture | null {
    const { scale, offset, rotation } = slot;
    const shared = this.textures.get(value, COLOR_MAPS.includes(name), slot.uvSet);
    let own = moved.get(name);
    if (own && own.of !== shared) {
      own.texture.dispose();
      moved.delete(name);
      own = undefined;
    }
    if (!shared || (!own && `${scale} ${offset} ${rotation}` === '1,1 0,0 0')) return shared;
    own ??= { of: shared, texture: Object.assign(shared.clone(), { matrixAutoUpdate: false }) };
    moved.set(name, own);
    const [u, v] = uvRowsOf(slot);
    own.texture.matrix.set(...u, ...v, 0, 0, 1);
    return own.texture;
  }

  private releaseTexture(value: Texture, handle: number): void {
    for (const user of this.library.textures.find(handle)?.users ?? []) {
      for (const entry of this.entries.get((user as Resource).handle)?.values() ?? []) entry.value = null;
    }
    this.textures.release(value);
  }

  private release(handle: number): void {
    for (const entry of this.entries.get(handle)?.values() ?? []) {
      entry.value = null;
      entry.material.dispose();
      for (const { texture } of entry.moved.values()) texture.dispose();
    }
    this.entries.delete(handle);
  }
}

function makeBlank(kind: Shape['kind'], value: Material, flatShading: boolean): Converted {
  if (kind === 'Points') return new PointsMaterial({ sizeAttenuation: false });
  if (kind !== 'Mesh') return new LineBasicMaterial();
  if (value.unlit) return new MeshBasicMaterial();
  return new (isPhysical(value) ? MeshPhysicalMaterial : MeshStandardMaterial)({ flatShading });
}
