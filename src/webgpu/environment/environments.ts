import { clamp } from '../../base/clamp.ts';
import { TextureUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import type { FrameSettings } from '../settings.ts';
import type { HdrImage } from './hdr.ts';
import { Prefilter } from './prefilter.ts';
import { drawStudio } from './studio.ts';

type Source = FrameSettings['environment'];

const STUDIO_SIZE = 128;
const MIN_SIZE = 64;
/** A face of 512 matches a panorama 2048 wide, and its cube takes 16 MiB. */
const MAX_SIZE = 512;
/** Half floats end at 65,504, and a sun can be brighter. */
const BRIGHTEST_TEXEL = 32768;

export interface Environment {
  readonly source: Source;
  readonly texture: GPUTexture;
  readonly view: GPUTextureView;
  /** What the texels are to be multiplied by; 0 until they are filled. */
  scale: number;
  users: number;
}

/** The environments that views are lit by. Each is filtered when first needed, so an unlit scene never pays for one. */
export class Environments {
  readonly prefilter: Prefilter;
  readonly lobeTable: GPUTextureView;
  private readonly gpu: GpuContext;
  private readonly held = new Map<Source, Environment>();
  private untabulated: GPUTexture | null;

  constructor(gpu: GpuContext) {
    this.gpu = gpu;
    this.prefilter = new Prefilter(gpu);
    this.untabulated = this.prefilter.createLobeTable();
    this.lobeTable = this.untabulated.createView();
    this.hold('studio');
  }

  hold(source: Source): Environment {
    let environment = this.held.get(source);
    if (!environment) {
      const wanted = source === 'studio' ? STUDIO_SIZE : 2 ** Math.ceil(Math.log2(source.width / 4));
      const texture = this.prefilter.createBlurred('environment', clamp(wanted, MIN_SIZE, MAX_SIZE), 1);
      environment = { source, texture, view: texture.createView({ dimension: 'cube' }), scale: 0, users: 0 };
      this.held.set(source, environment);
    }
    environment.users++;
    return environment;
  }

  release(environment: Environment): void {
    if (--environment.users > 0) return;
    this.gpu.free(environment.texture);
    this.held.delete(environment.source);
  }

  fillLobeTable(): void {
    if (this.untabulated) this.prefilter.tabulate(this.untabulated);
    this.untabulated = null;
  }

  fill(environment: Environment): void {
    if (environment.scale > 0) return;
    const { gpu, prefilter } = this;
    const { source, texture } = environment;
    const { width, height, texels, scale } = fitted(source === 'studio' ? drawStudio() : source, texture.width * 4);
    const usage = TextureUsage.TEXTURE_BINDING | TextureUsage.COPY_DST;
    const panorama = gpu.createTexture({ label: 'panorama', size: [width, height], format: 'rgba32float', usage });
    gpu.device.queue.writeTexture({ texture: panorama }, texels, { bytesPerRow: width * 16 }, [width, height]);
    gpu.stats.bytesUploaded += texels.byteLength;
    const sharp = prefilter.createSharp('sharp environment', texture.width);
    prefilter.wrap(panorama, sharp);
    prefilter.blur(sharp, texture, 0);
    gpu.free(panorama);
    gpu.free(sharp);
    environment.scale = scale;
  }
}

/** As r, g, b, a, averaged down to at most `limit` wide, and scaled to fit half floats. What is no light counts as 0. */
function fitted({ width: fullWidth, height: fullHeight, pixels }: HdrImage, limit: number) {
  const width = Math.min(fullWidth, limit);
  const height = Math.min(fullHeight, limit / 2);
  const texels = new Float32Array(width * height * 4);
  for (let y = 0, from = 0; y < fullHeight; y++) {
    const row = Math.floor((y * height) / fullHeight) * width;
    for (let x = 0; x < fullWidth; x++) {
      const to = (row + Math.floor((x * width) / fullWidth)) * 4;
      for (let channel = 0; channel < 3; channel++, from++) {
        if (pixels[from] > 0 && pixels[from] < 1e30) texels[to + channel] += pixels[from];
      }
      texels[to + 3]++;
    }
  }
  let scale = 1;
  for (let at = 0; at < texels.length; at += 4) {
    scale = Math.max(scale, Math.max(texels[at], texels[at + 1], texels[at + 2]) / texels[at + 3] / BRIGHTEST_TEXEL);
  }
  for (let at = 0; at < texels.length; at++) texels[at] /= texels[at | 3] * scale;
  return { width, height, texels, scale };
}
