// USD feeds any input from any channel of any image, and a material's slots each have one layout. So an image is
// used as it is where it fits, and its channels are packed anew where it does not.
import { HelioError, quote } from '../../../base/errors.ts';
import { decodePixels } from '../../../codecs/pixels.ts';
import {
  copyImage,
  type EncodedImage,
  makeTexture,
  type PixelImage,
  type Texture,
} from '../../../graph/resources/texture.ts';
import type { TextureSlotOptions } from '../../../graph/resources/texture-slot.ts';
import { prepareImage } from '../../image-file.ts';
import { ReadFailure } from '../../source/read-failure.ts';
import { nameOf } from '../compose/files.ts';
import type { Stage } from '../compose/open-stage.ts';
import { LayerFault } from '../layer/layer.ts';
import { type Channel, packChannels } from './channels.ts';
import type { Input, TextureInput } from './shading.ts';
import { decodeTga } from './tga.ts';

/** How a slot's numbers are stored: as sRGB but for alpha, as they are, or as a direction. */
type Storage = 'color' | 'data' | 'normal';

interface Image {
  readonly name: string;
  readonly content: EncodedImage | PixelImage;
  pixels?: Promise<PixelImage>;
}

/** One channel of a slot. Without an image it is the factor alone. */
interface Lane extends Omit<Channel, 'image'> {
  readonly image?: Image;
  /** Null for a channel that is never read. */
  readonly factor: number | null;
}

/** Of a material, with those of its coat. */
const SLOTS = 7;

const areaOf = ({ width, height }: PixelImage): number => width * height;

export class Textures {
  readonly list: Texture[] = [];
  private readonly images = new Map<string, Promise<Image | null>>();
  /** Many paths may lead to one. */
  private readonly files = new Map<Uint8Array, Promise<Image>>();
  private readonly contents = new Map<string, Promise<Image['content'] | null>>();
  private readonly places = new Map<string, number>();
  private readonly stage: Stage;

  constructor(stage: Stage) {
    this.stage = stage;
  }

  /** The inputs fill the slot's channels in turn; 1 stands for a channel that is never read. Each gives its factors. */
  async slot(
    storage: Storage,
    inputs: readonly (Input | 1)[],
    uvNames: readonly string[],
  ): Promise<{ slot: TextureSlotOptions | null; factors: number[] }> {
    const sources = inputs.map((input) => (input === 1 ? undefined : input.texture));
    const images = await Promise.all(sources.map((source) => source && this.fetch(source)));
    const lanes = inputs.flatMap((input, i) => lanesOf(storage, input, images[i] ?? undefined));
    const [first, ...others] = sources.filter((_, i) => images[i]) as TextureInput[];
    const content = first && (await this.contentOf(lanes, storage));
    if (!content) return { slot: null, factors: inputs.flatMap((input) => (input === 1 ? 1 : input.value)) };

    const { wrap, uvName, placement } = first;
    const lookup = (each: TextureInput) => JSON.stringify([each.uvName, each.placement]);
    if (others.some((other) => lookup(other) !== lookup(first))) {
      this.stage.report.warn(quote(first.asset), 'it shares a texture with another input, which takes its coordinates');
    }
    const key = `${wrap} ${keyOf(lanes, storage)}`;
    const name = first.asset.replace(/^.*[/\\]/, '');
    const texture =
      this.places.get(key) ?? this.list.push(makeTexture({ name, image: content, wrapU: wrap[0], wrapV: wrap[1] })) - 1;
    this.places.set(key, texture);
    const slot = { texture, uvSet: Number(uvNames[1] === uvName), ...placement };
    return { slot, factors: lanes.map(({ factor }) => factor ?? 1) };
  }

  private contentOf(lanes: readonly Lane[], storage: Storage): Promise<Image['content'] | null> {
    const key = keyOf(lanes, storage);
    const content = this.contents.get(key) ?? this.pack(lanes, storage);
    this.contents.set(key, content);
    return content;
  }

  private async pack(lanes: readonly Lane[], storage: Storage): Promise<Image['content'] | null> {
    const fitting = fittingImage(lanes, storage);
    if (fitting) return copyImage(fitting.content);
    const channels = lanes.map(async (lane) => lane.image && { ...lane, image: await this.pixelsOf(lane.image) });
    try {
      const decoded = await Promise.all(channels);
      this.stage.budget.spend('numbers', Math.max(...decoded.map((each) => (each ? areaOf(each.image) : 0))));
      return copyImage(packChannels(decoded, storage === 'color'));
    } catch (error) {
      if (error instanceof LayerFault) throw error;
      const reason = error instanceof HelioError ? error.detail : 'it could not be decoded';
      this.stage.report.warn(
        quote(lanes.find(({ image }) => image)?.image?.name ?? ''),
        `the texture is left out: ${reason}`,
      );
      return null;
    }
  }

  private pixelsOf(image: Image): Promise<PixelImage> {
    const decode = async ({ content }: Image): Promise<PixelImage> => {
      const pixels = 'pixels' in content ? content : await decodePixels(content);
      // However small its file is, it may go into each kind of slot.
      this.stage.budget.grant('numbers', areaOf(pixels) * SLOTS);
      return pixels;
    };
    image.pixels ??= decode(image);
    return image.pixels;
  }

  private fetch({ asset, anchor }: TextureInput): Promise<Image | null> {
    const key = `${nameOf(anchor)} ${asset}`;
    const image = this.images.get(key) ?? this.load(asset, anchor);
    this.images.set(key, image);
    return image;
  }

  private async load(asset: string, anchor: TextureInput['anchor']): Promise<Image | null> {
    try {
      const { place, bytes } = await this.stage.files.find(asset, anchor);
      const name = nameOf(place);
      const open = async () => ({
        name,
        content: /\.tga$/i.test(place.path) ? decodeTga(bytes) : await prepareImage(bytes),
      });
      if (!this.files.has(bytes)) this.files.set(bytes, open());
      return await (this.files.get(bytes) as Promise<Image>);
    } catch (error) {
      if (!(error instanceof ReadFailure)) throw error;
      this.stage.report.warn('', `the texture ${quote(asset)} ${error.message}; the input's fallback stands in`);
      return null;
    }
  }
}

function lanesOf(storage: Storage, input: Input | 1, image: Image | undefined): Lane[] {
  const plain = { channel: 0, isSrgb: false, scale: 1, bias: 0 };
  if (input === 1) return [{ ...plain, factor: null }];
  const { texture, value } = input;
  if (!texture || !image) return value.map((factor) => ({ ...plain, factor }));
  // Many tools leave out the scale and bias that would make a direction of a normal map.
  const isBare = texture.scale.every((scale) => scale === 1) && texture.bias.every((bias) => bias === 0);
  return texture.channels.map((channel, i) => {
    const [scale, bias] = [texture.scale[i], texture.bias[i]];
    const isColor = texture.colorSpace === 'sRGB' || (texture.colorSpace !== 'raw' && value.length === 3);
    const lane = { ...plain, image, channel, isSrgb: storage !== 'normal' && channel < 3 && isColor, factor: 1 };
    if (storage === 'normal') return isBare ? lane : { ...lane, scale: scale / 2, bias: (bias + 1) / 2 };
    return bias === 0 && scale >= 0 && (scale <= 1 || value.length === 3)
      ? { ...lane, factor: scale }
      : { ...lane, scale, bias };
  });
}

/** The one image that already has every channel where and how the slot wants it. */
function fittingImage(lanes: readonly Lane[], storage: Storage): Image | undefined {
  const first = lanes.find(({ image }) => image)?.image;
  const fits = ({ image, channel, isSrgb, scale, bias, factor }: Lane, i: number): boolean => {
    if (!image) return !factor;
    return (
      image.name === first?.name &&
      channel === i &&
      isSrgb === (storage === 'color' && i < 3) &&
      scale === 1 &&
      bias === 0
    );
  };
  return lanes.every(fits) ? first : undefined;
}

function keyOf(lanes: readonly Lane[], storage: Storage): string {
  const channels = lanes.map(({ image, channel, isSrgb, scale, bias }) => [image?.name, channel, isSrgb, scale, bias]);
  return JSON.stringify(fittingImage(lanes, storage)?.name ?? [storage, channels]);
}
