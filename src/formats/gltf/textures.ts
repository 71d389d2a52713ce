import { checkMetadata, type JsonObject as Metadata } from '../../base/json.ts';
import {
  copyImage,
  type EncodedImage,
  makeTexture,
  type PixelImage,
  type Texture,
  type TextureOptions,
} from '../../graph/resources/texture.ts';
import { prepareImage } from '../image-file.ts';
import { ReadFailure } from '../source/read-failure.ts';
import type { Siblings } from '../source/siblings.ts';
import type { Budget } from './budget.ts';
import { type Buffers, type BufferView, nameUri } from './buffers.ts';
import type { Document } from './document.ts';
import { readExtras } from './extras.ts';
import type { JsonObject } from './json.ts';
import { FILTERS, IMAGE_EXTENSIONS, LINEAR, REPEAT, TRILINEAR, WRAPS } from './samplers.ts';

interface ImagePlan {
  readonly json: JsonObject;
  readonly place: BufferView | string;
  /** Set by `fetch`, unless the image is a fallback that was not needed. */
  fetched?: Promise<void>;
  outcome?: EncodedImage | ReadFailure;
}

interface TexturePlan {
  readonly index: number;
  readonly options: Omit<TextureOptions, 'image'>;
  /** Each is the fallback of the one before it. */
  readonly images: readonly ImagePlan[];
  /** The members of materials that refer to it. */
  readonly roles: Set<string>;
}

/** The textures that materials use, and their images. An image that cannot be had is a warning, not an error. */
export class Textures {
  private readonly document: Document;
  private readonly buffers: Buffers;
  private readonly siblings: Siblings;
  private readonly budget: Budget;
  private readonly textures = new Map<number, TexturePlan>();
  private readonly images = new Map<BufferView | string, ImagePlan>();
  /** Of images, which many textures may share. */
  private readonly extras = new Map<object, Metadata | null>();

  constructor(document: Document, buffers: Buffers, siblings: Siblings, budget: Budget) {
    this.document = document;
    this.buffers = buffers;
    this.siblings = siblings;
    this.budget = budget;
  }

  /** Returns the index that the texture which `info` refers to will have in the asset. */
  plan(info: JsonObject, role: string): number {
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
    const fetchFirst = async ({ images }: TexturePlan) => {
      for (const plan of images) {
        plan.fetched ??= fetchOne(plan);
        await plan.fetched;
        if (isImage(plan.outcome)) return;
      }
    };
    await Promise.all(Array.from(this.textures.values(), fetchFirst));
  }

  /** Call it after `fetch`. The warnings come here so that their order does not depend on the network. */
  build(): Texture[] {
    const reported = new Set<ImagePlan>();
    return Array.from(this.textures.values(), ({ options, images, roles }) => {
      const image = images.map(({ outcome }) => outcome).find(isImage);
      for (const plan of images) {
        const { json, place, outcome } = plan;
        if (!(outcome instanceof ReadFailure) || reported.has(plan)) continue;
        reported.add(plan);
        const [key, name] = typeof place === 'string' ? ['uri', nameUri(place)] : ['bufferView', 'the embedded data'];
        const standIn = image ? "the texture's fallback" : 'a placeholder';
        json.warn(key, `${name} ${outcome.message}; ${standIn} stands in`, json.pointer());
      }
      return makeTexture({ ...options, image: image ?? placeholder(roles) });
    });
  }

  private planTexture(texture: JsonObject): TexturePlan {
    const { samplers, images } = this.document;
    const extensions = this.document.extensionsOf(texture);
    const sampler = texture.has('sampler') ? texture.follow('sampler', samplers) : texture.object('sampler');
    const sources = [...Object.values(IMAGE_EXTENSIONS).map((name) => extensions.object(name)), texture]
      .filter((owner) => owner.has('source'))
      .map((owner) => owner.follow('source', images));
    const source = sources.at(0);
    if (!source) texture.warn('source', 'the texture has no image that is read; a placeholder stands in');
    const [minFilter, mipmapFilter] = sampler.choice('minFilter', FILTERS, TRILINEAR);
    const options = {
      name: texture.string('name', '') || source?.string('name', ''),
      wrapU: sampler.choice('wrapS', WRAPS, REPEAT),
      wrapV: sampler.choice('wrapT', WRAPS, REPEAT),
      magFilter: sampler.choice('magFilter', FILTERS, LINEAR)[0],
      minFilter,
      mipmapFilter,
      metadata: readExtras(texture) ?? (source && this.extrasOf(source)),
    };
    return {
      index: this.textures.size,
      options,
      images: sources.map((each) => this.planImage(each)),
      roles: new Set(),
    };
  }

  private extrasOf(image: JsonObject): Metadata | null {
    if (!this.extras.has(image.fields)) this.extras.set(image.fields, checkMetadata(readExtras(image)));
    return this.extras.get(image.fields) ?? null;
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
    return copyImage(await prepareImage(bytes, (pixels) => this.budget.paint(pixels, json))) as EncodedImage;
  }
}

const isImage = (outcome: ImagePlan['outcome']): outcome is EncodedImage =>
  outcome !== undefined && !(outcome instanceof ReadFailure);

/** One pixel that leaves the surface as its factors describe it, neither bent nor glowing. */
function placeholder(roles: ReadonlySet<string>): PixelImage {
  let rgb = [255, 255, 255];
  if ([...roles].some((role) => /normalTexture$/i.test(role))) rgb = [128, 128, 255];
  else if (roles.has('emissiveTexture') && roles.size === 1) rgb = [0, 0, 0];
  return { width: 1, height: 1, pixels: Uint8Array.of(...rgb, 255) };
}
