import { length, subtract, type Vec3 } from '../../base/vectors.ts';
import type { PlacedProbe, ProbeView } from '../../view/lighting-feed.ts';
import type { RenderFeed } from '../../view/render-feed.ts';
import { LIGHT_FORMAT } from '../device/formats.ts';
import type { Frame } from '../device/frame.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { Uniform } from '../device/uniform.ts';
import type { FrameSettings } from '../settings.ts';
import type { Destination } from '../view/targets.ts';
import type { Prefilter } from './prefilter.ts';

/** `Probes` of ambient.wgsl. */
const MAX_PROBES = 8;
const HEADER_FLOATS = 4;
const PROBE_FLOATS = 8;

const MIN_SIZE = 32;
const MAX_SIZE = 1024;

/** Forward and up for the layers of a cube map that holds Z negated. */
// biome-ignore format: one face a line
const FACES: readonly (readonly [Vec3, Vec3])[] = [
  [[1, 0, 0], [0, 1, 0]],
  [[-1, 0, 0], [0, 1, 0]],
  [[0, 1, 0], [0, 0, 1]],
  [[0, -1, 0], [0, 0, -1]],
  [[0, 0, -1], [0, 1, 0]],
  [[0, 0, 1], [0, 1, 0]],
];

/** Draws a probe's view, as a view's own frames are drawn. */
export interface FaceRenderer {
  render(frame: Frame, destination: Destination, settings: FrameSettings): unknown;
  dispose(): void;
}

interface Capture {
  readonly cube: number;
  /** The probe as it was set when it was captured whole; null if it is to be captured again. */
  probe: PlacedProbe['probe'] | null;
}

/** The reflection probes of one view. A capture is kept until its cube is needed for another probe. */
export class Probes {
  readonly uniform: Uniform;
  /** Null until there is a probe. */
  maps: GPUTextureView | null = null;
  /** How many the frame uses. */
  count = 0;
  private readonly gpu: GpuContext;
  private readonly prefilter: Prefilter;
  private readonly createRenderer: (feed: RenderFeed) => FaceRenderer;
  /** By id, the least recently used first. */
  private readonly captures = new Map<number, Capture>();
  private textures: { sharp: GPUTexture; blurred: GPUTexture } | null = null;
  private camera: { view: ProbeView; renderer: FaceRenderer } | null = null;

  constructor(gpu: GpuContext, prefilter: Prefilter, createRenderer: (feed: RenderFeed) => FaceRenderer) {
    this.gpu = gpu;
    this.prefilter = prefilter;
    this.createRenderer = createRenderer;
    this.uniform = new Uniform(gpu, 'probes', HEADER_FLOATS + MAX_PROBES * PROBE_FLOATS);
  }

  /** Captures the probes in view that need it, in submissions of their own. */
  update(frame: Frame, feed: RenderFeed, settings: FrameSettings): void {
    const { lighting, eye } = feed;
    this.count = 0;
    if (lighting.probeCount === 0) this.release();
    else {
      const gap = ({ position }: PlacedProbe) => length(subtract(position, eye.position));
      const nearest = lighting.listProbes().sort((a, b) => gap(a) - gap(b));
      const chosen = nearest.slice(0, MAX_PROBES).sort((a, b) => a.probe.range - b.probe.range || a.id - b.id);
      if (chosen.length > 0) this.use(frame, feed, settings, chosen);
    }
    this.uniform.floats[0] = this.count;
    this.uniform.send();
  }

  invalidate(): void {
    for (const capture of this.captures.values()) capture.probe = null;
  }

  dispose(): void {
    this.release();
    this.uniform.dispose();
  }

  private use(frame: Frame, feed: RenderFeed, settings: FrameSettings, chosen: PlacedProbe[]): void {
    const { captures } = this;
    const cubes = this.reserve(chosen, Math.min(feed.lighting.probeCount, MAX_PROBES));
    for (const { id } of chosen) {
      const capture = captures.get(id);
      if (capture && captures.delete(id)) captures.set(id, capture);
    }
    for (const placed of chosen) {
      const capture = captures.get(placed.id) ?? { cube: this.freeCube(cubes), probe: null };
      captures.set(placed.id, capture);
      if (capture.probe !== placed.probe) this.capture(frame, feed, settings, placed, capture);
      const fromEye = subtract(placed.position, feed.eye.position);
      const range = Math.min(placed.probe.range, 1e30);
      this.uniform.floats.set([...fromEye, range, capture.cube], HEADER_FLOATS + this.count++ * PROBE_FLOATS);
    }
  }

  /** The cubes are layers of one texture, so all have the size of the largest. Returns how many there are. */
  private reserve(chosen: PlacedProbe[], count: number): number {
    const wanted = 2 ** Math.ceil(Math.log2(Math.max(MIN_SIZE, ...chosen.map(({ probe }) => probe.resolution))));
    const old = this.textures?.blurred;
    const size = Math.max(Math.min(wanted, MAX_SIZE), old?.width ?? 0);
    if (old?.width === size && old.depthOrArrayLayers >= count * 6) return old.depthOrArrayLayers / 6;
    this.freeTextures();
    const blurred = this.prefilter.createBlurred('probes', size, count);
    this.textures = { sharp: this.prefilter.createSharp('probe capture', size), blurred };
    this.maps = blurred.createView({ dimension: 'cube-array' });
    return count;
  }

  private freeCube(cubes: number): number {
    if (this.captures.size < cubes) return this.captures.size;
    const [[id, { cube }]] = this.captures;
    this.captures.delete(id);
    return cube;
  }

  private capture(frame: Frame, feed: RenderFeed, settings: FrameSettings, placed: PlacedProbe, capture: Capture) {
    if (!this.textures) return;
    if (!this.camera) {
      const view = feed.lighting.createProbeView();
      this.camera = { view, renderer: this.createRenderer(view.feed) };
    }
    const { sharp, blurred } = this.textures;
    const { width, height } = sharp;
    const raw: FrameSettings = {
      ...settings,
      toneMapping: 'none',
      exposure: 1,
      sky: true,
      shadowMapSize: Math.min(settings.shadowMapSize, width * 4),
      // No face is like the one before, so the last depth tells nothing about what is hidden.
      occlusion: false,
    };
    const { misses } = frame;
    for (const [layer, [forward, up]] of FACES.entries()) {
      this.camera.view.aim(placed, forward, up);
      const face = { width, height, format: LIGHT_FORMAT, stored: LIGHT_FORMAT, texture: () => sharp, layer } as const;
      this.camera.renderer.render(frame, { ...face, viewport: null, depth: null }, raw);
    }
    capture.probe = null;
    if (frame.isAbandoned) return;
    this.prefilter.blur(sharp, blurred, capture.cube);
    this.gpu.stats.probesCaptured++;
    if (frame.misses === misses) capture.probe = placed.probe;
  }

  private freeTextures(): void {
    this.gpu.free(this.textures?.sharp ?? null);
    this.gpu.free(this.textures?.blurred ?? null);
    this.textures = this.maps = null;
    this.captures.clear();
  }

  private release(): void {
    this.freeTextures();
    this.camera?.renderer.dispose();
    this.camera?.view.dispose();
    this.camera = null;
  }
}
