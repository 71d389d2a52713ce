import type { TEXTURE_SLOTS } from '../../graph/resources/material.ts';
import {
  copyImage,
  type EncodedImage,
  makeTexture,
  type PixelImage,
  type Texture,
  type TextureFilter,
  type TextureOptions,
  type TextureWrap,
} from '../../graph/resources/texture.ts';
import { prepareImage } from '../image-file.ts';
import { ReadFailure } from '../source/read-failure.ts';
import type { Siblings } from '../source/siblings.ts';
import type { Budget } from './budget.ts';
import { type Buffers, type BufferView, nameUri } from './buffers.ts';
import type { Document } from './document.ts';
import type { JsonObject } from './json.ts';

export type TextureRole = (typeof TEXTURE_SLOTS)[number];

const REPEAT = 10497;
const LINEAR = 9729;
const TRILINEAR = 9987;
const WRAPS: Readonly<Record<number, TextureWrap>> = {
  10497: 'repeat',
  33071: 'clamp-to-edge',
  33648: 'mirror-repeat',
};
const FILTERS: Readonly<Record<number, readonly [filter: TextureFilter, mipmapFilter: TextureFilter | 'none']>> = {
  9728: ['nearest', 'none'],
  9729: ['linear', 'none'],
  9984: ['nearest', 'nearest'],
  9985: ['linear', 'nearest'],
  9986: ['nearest', 'linear'],
  9987: ['linear', 'linear'],
};

interface ImagePlan {
  readonly json: JsonObject;
  readonly place: BufferView | string;
  /** Set by `fetch`. */
  outcome?: EncodedImage | ReadFailure;
}

interface TexturePlan {
  readonly index: number;
  readonly options: Omit<TextureOptions, 'image'>;
  readonly image: ImagePlan | null;
  readonly roles: Set<TextureRole>;
}

/** The textures that materials use, and their images. An image that cannot be had is a warning, not an error. */
export class Textures {
  private readonly document: Document;
  private readonly buffers: Buffers;
  private readonly siblings: Siblings;
  private readonly budget: Budget;
  private readonly textures = new Map<number, TexturePlan>();
  private readonly images = new Map<BufferView | string, ImagePlan>();

  constructor(document: Document, buffers: Buffers, siblings: Siblings, budget: Budget) {
    this.document = document;
    this.buffers = buffers;
    this.siblings = siblings;
    this.budget = budget;
  }

  /** Returns the index that the texture which `info` refers to will have in the asset. */
  plan(info: JsonObject, role: TextureRole): number {
    const index = info.index('index', this.document.textures);
    const plan = this.textures.get(index) ?? this.planTexture(this.document.textures.at(index));
    this.textures.set(index, plan);
    plan.roles.add(role);
    return plan.index;
  }

  async fetch(): Promise<void> {
    // Differently spelt URIs can lead to one file.
    const prepared = new Map<Uint8Array, Promise<EncodedImage>>();
    const fetchOne = async (plan: ImagePlan) => {
      try {
        const bytes = await this.bytesAt(plan.place);
        const image = prepared.get(bytes) ?? this.prepare(bytes, plan.json);
        prepared.set(bytes, image);
        plan.outcome = await image;
      } catch (error) {
        if (!(error instanceof ReadFailure)) throw error;
        plan.outcome = error;
      }
    };
    await Promise.all(Array.from(this.images.values(), fetchOne));
  }

  /** Call it after `fetch`. The warnings come here so that their order does not depend on the network. */
  build(): Texture[] {
    for (const { json, place, outcome } of this.images.values()) {
      if (!(outcome instanceof ReadFailure)) continue;
      const [key, name] = typeof place === 'string' ? ['uri', nameUri(place)] : ['bufferView', 'the embedded data'];
      json.warn(key, `${name} ${outcome.message}; a placeholder stands in`, json.pointer());
    }
    return Array.from(this.textures.values(), ({ options, image, roles }) => {
      const outcome = image?.outcome;
      return makeTexture({
        ...options,
        image: !outcome || outcome instanceof ReadFailure ? placeholder(roles) : outcome,
      });
    });
  }

  private planTexture(texture: JsonObject): TexturePlan {
    const { samplers, images } = this.document;
    this.document.extensionsOf(texture);
    const sampler = texture.has('sampler') ? texture.follow('sampler', samplers) : texture.object('sampler');
    const source = texture.has('source') ? texture.follow('source', images) : null;
    if (!source) texture.warn('source', 'the texture has no image that is read; a placeholder stands in');
    const [minFilter, mipmapFilter] = sampler.choice('minFilter', FILTERS, TRILINEAR);
    const options = {
      name: texture.string('name', '') || source?.string('name', ''),
      wrapU: sampler.choice('wrapS', WRAPS, REPEAT),
      wrapV: sampler.choice('wrapT', WRAPS, REPEAT),
      magFilter: sampler.choice('magFilter', FILTERS, LINEAR)[0],
      minFilter,
      mipmapFilter,
    };
    return { index: this.textures.size, options, image: source && this.planImage(source), roles: new Set() };
  }

  private planImage(json: JsonObject): ImagePlan {
    const place = json.has('bufferView') ? this.buffers.plan(json) : json.string('uri', '');
    const plan = this.images.get(place) ?? { json, place };
    this.images.set(place, plan);
    return plan;
  }

  private async bytesAt(place: BufferView | string): Promise<Uint8Array> {
    if (place === '') throw new ReadFailure('names no image');
    if (typeof place === 'string') return this.siblings.read(place);
    await this.buffers.fetch();
    return this.buffers.bytes(place);
  }

  private async prepare(bytes: Uint8Array, json: JsonObject): Promise<EncodedImage> {
    this.budget.spend(bytes.length, json);
    return copyImage(await prepareImage(bytes)) as EncodedImage;
  }
}

/** One pixel that leaves the surface as its factors describe it, neither bent nor glowing. */
function placeholder(roles: ReadonlySet<TextureRole>): PixelImage {
  let rgb = [255, 255, 255];
  if (roles.has('normalTexture')) rgb = [128, 128, 255];
  else if (roles.has('emissiveTexture') && roles.size === 1) rgb = [0, 0, 0];
  return { width: 1, height: 1, pixels: Uint8Array.of(...rgb, 255) };
}
