import { imageTypeOf } from '../../../graph/resources/image-type.ts';
import type { Library } from '../../../graph/resources/library.ts';
import { makeTexture, type Texture } from '../../../graph/resources/texture.ts';
import type { TextureSlot } from '../../../graph/resources/texture-slot.ts';
import { FILTERS, IMAGE_EXTENSIONS, WRAPS } from '../samplers.ts';
import { type Def, type Draft, once, unless } from './draft.ts';

export const TEXTURE_TRANSFORM = 'KHR_texture_transform';

const CORE_TYPES = ['image/png', 'image/jpeg'];

const numberOf = <T>(table: Readonly<Record<number, T>>, value: T): number =>
  Number(Object.entries(table).find(([, each]) => String(each) === String(value))?.[0]);

/** Writes each texture, image and sampler once. Image files go in as they are. */
export class Textures {
  private readonly draft: Draft;
  private readonly library: Library;
  private readonly textures = new Map<Texture, number | undefined>();
  private readonly images = new Map<Texture['image'], number>();
  private readonly samplers = new Map<string, number>();
  private flat: Texture | undefined;

  constructor(draft: Draft, library: Library) {
    this.draft = draft;
    this.library = library;
  }

  /** A reference to the slot's texture; undefined if there is none to write. */
  info(slot: TextureSlot | null, more: Def = {}): Def | undefined {
    if (!slot) return undefined;
    const { value, label } = this.library.textures.resource(slot.texture);
    const index = value ? this.indexOf(value) : undefined;
    if (index === undefined) {
      const reason = value ? 'whose kind of image glTF cannot hold' : 'that is not ready';
      this.draft.warn(() => label, `a texture ${reason} is left out`);
      return undefined;
    }
    const info = { ...more, index, texCoord: unless(0, slot.uvSet) };
    const transform = {
      offset: unless([0, 0], slot.offset),
      rotation: unless(0, slot.rotation),
      scale: unless([1, 1], slot.scale),
    };
    if (Object.values(transform).some((part) => part !== undefined)) {
      Object.assign(this.draft.extend(info, TEXTURE_TRANSFORM), transform);
    }
    return info;
  }

  /** A reference to a normal map that bends nothing. */
  flatNormals(uvSet: number): Def {
    this.flat ??= makeTexture({ image: { width: 1, height: 1, pixels: Uint8Array.of(128, 128, 255, 255) } });
    return { index: this.indexOf(this.flat), texCoord: unless(0, uvSet), scale: 0 };
  }

  private indexOf(texture: Texture): number | undefined {
    return once(this.textures, texture, () => {
      const { draft } = this;
      const { name, image, metadata } = texture;
      const mimeType = 'bytes' in image ? (imageTypeOf(image.bytes) ?? '') : 'image/png';
      const extension = IMAGE_EXTENSIONS[mimeType];
      if (!extension && !CORE_TYPES.includes(mimeType)) return undefined;
      const def: Def = { name: unless('', name), sampler: this.samplerOf(texture), extras: metadata ?? undefined };
      const owner = extension ? draft.extend(def, extension, true) : def;
      owner.source = once(this.images, image, () => draft.images.push({ name, image, mimeType }) - 1);
      return draft.lists.textures.push(def) - 1;
    });
  }

  private samplerOf({ wrapU, wrapV, magFilter, minFilter, mipmapFilter }: Texture): number {
    const def = {
      wrapS: numberOf(WRAPS, wrapU),
      wrapT: numberOf(WRAPS, wrapV),
      magFilter: numberOf(FILTERS, [magFilter, 'none']),
      minFilter: numberOf(FILTERS, [minFilter, mipmapFilter]),
    };
    return once(this.samplers, JSON.stringify(def), () => this.draft.lists.samplers.push(def) - 1);
  }
}
