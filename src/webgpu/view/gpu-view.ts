import type { NodeHandle } from '../../base/handles.ts';
import type { Explanation } from '../../view/explain/explanation.ts';
import type { RenderFeed } from '../../view/render-feed.ts';
import type { View } from '../../view/view.ts';
import { NO_BUFFER } from '../bulk/given-rows.ts';
import { TextureUsage } from '../device/flags.ts';
import { formatsOf } from '../device/formats.ts';
import type { Frame } from '../device/frame.ts';
import { type ImageShape, type RenderedImage, readImage } from '../device/read-image.ts';
import { explainDraw } from '../draws/explain.ts';
import { ViewEdges } from '../edges/view-edges.ts';
import type { GpuScene } from '../gpu-scene.ts';
import { encodeColor } from '../passes/color-pass.ts';
import { GhostPass } from '../passes/ghost-pass.ts';
import { PickPass } from '../passes/pick-pass.ts';
import { cutFeature, SurfacePainter } from '../passes/surface-painter.ts';
import { ViewDraws } from '../paths/view-draws.ts';
import type { FrameSettings } from '../settings.ts';
import type { Supplies } from '../supplies.ts';
import { Attachments } from './attachments.ts';
import { ShownFrame } from './shown-frame.ts';
import { type Destination, destinationOf, surfaceOf } from './targets.ts';
import { ViewLighting } from './view-lighting.ts';

/** The GPU's copy of one view, and the order of its frame. */
export class GpuView {
  private readonly draws: ViewDraws;
  private readonly lighting: ViewLighting;
  private readonly painter: SurfacePainter;
  private readonly supplies: Supplies;
  private readonly scene: GpuScene;
  private readonly feed: RenderFeed;
  private readonly sampleCount: number;
  /** A probe's view sees no probes, and is left out of the statistics. */
  private readonly isProbe: boolean;
  private readonly edges = new ViewEdges();
  private attachments: Attachments | null = null;
  private ghostPass: GhostPass | null = null;
  private pickPass: PickPass | null = null;
  private shown: ShownFrame | null = null;

  constructor(supplies: Supplies, scene: GpuScene, feed: RenderFeed, sampleCount: number, isProbe = false) {
    this.supplies = supplies;
    this.scene = scene;
    this.feed = feed;
    this.sampleCount = sampleCount;
    this.isProbe = isProbe;
    this.draws = new ViewDraws(scene.draws, feed);
    this.painter = new SurfacePainter(scene.surfaces, 'color', !isProbe);
    this.lighting = new ViewLighting(
      supplies,
      scene.surfaces,
      (face) => new GpuView(supplies, scene, face, sampleCount, true),
    );
  }

  get hasDrawn(): boolean {
    return this.attachments !== null;
  }

  get hasShown(): boolean {
    return this.shown !== null;
  }

  get picking(): PickPass {
    this.pickPass ??= new PickPass(this.supplies, this.scene, this.feed);
    return this.pickPass;
  }

  /** Draws a frame for `render`, and remembers it. */
  show(frame: Frame, destination: Destination, settings: FrameSettings, target: GPUTexture | undefined): void {
    const feed = this.render(frame, destination, settings);
    this.draws.submitted();
    this.shown = new ShownFrame(feed, destination, settings, target, frame.misses === 0);
  }

  /** Whether `show` would draw just what it last did. */
  shows(destination: Destination, settings: FrameSettings, target: GPUTexture | undefined): boolean {
    const { shown } = this;
    if (!shown?.isWhole || !shown.wasAskedWith(destination, settings, target)) return false;
    return shown.isOf(this.refresh(destination, settings));
  }

  /** All commands are submitted before the first wait. Null if the frame is abandoned. */
  async renderToImage(frame: Frame, shape: ImageShape, settings: FrameSettings): Promise<RenderedImage | null> {
    const { gpu } = this.supplies;
    const usage = TextureUsage.RENDER_ATTACHMENT | TextureUsage.COPY_SRC;
    const texture = gpu.createTexture({ label: 'image', ...shape, usage });
    try {
      gpu.beginFrame();
      this.render(frame, destinationOf(gpu.device, surfaceOf(texture, shape.format)) as Destination, settings);
      if (frame.isAbandoned) return null;
      return Promise.all([readImage(gpu, texture), this.draws.counted()]).then(([image]) => image);
    } finally {
      gpu.free(texture);
    }
  }

  explain(view: View, node: NodeHandle): Promise<Explanation> {
    const bulk = this.feed.instances.bulkOf(node);
    const rowFault = bulk?.isOnGpu && !this.scene.draws.givenRows.has(bulk) ? NO_BUFFER : null;
    return explainDraw(view, node, this.draws, (state) => rowFault ?? this.painter.faultOf(state));
  }

  recaptureProbes(): void {
    this.lighting.probes.invalidate();
    if (this.shown) this.shown.isWhole = false;
  }

  /**
   * First asks for all that the frame needs, and then submits it, unless it is abandoned. Returns the feed that it
   * read. Unless this is a probe's view, `draws` is yet to be told of the submission.
   */
  render(frame: Frame, destination: Destination, settings: FrameSettings): RenderFeed {
    const { supplies, draws, lighting, painter } = this;
    const feed = this.refresh(destination, settings);
    if (frame.compilesInBackground) supplies.warmUp();
    if (!this.isProbe) lighting.probes.update(frame, feed, settings);
    const caps = draws.prepareCaps(frame);
    lighting.update(frame, feed, draws, destination, settings);
    const set = draws.prepare(feed.draws);
    const ghostSet = feed.ghosts && draws.prepare(feed.ghosts);
    lighting.updateLook(
      settings,
      set.states.some(({ material }) => !material.unlit),
    );
    painter.begin(frame, formatsOf(destination.format, this.sampleCount), lighting.features | cutFeature(feed));
    painter.request(set);
    if (caps) painter.request(caps);
    const ghosts = ghostSet && this.ghosts.request(frame, ghostSet, painter);
    const edges = this.isProbe ? null : this.edges.passFor(frame, supplies, this.scene.draws, settings);
    edges?.request(frame, set, painter, destination, settings);
    if (frame.isAbandoned) return feed;

    const { device } = supplies.gpu;
    const encoder = device.createCommandEncoder({ label: this.isProbe ? `probe, face ${destination.layer}` : 'frame' });
    lighting.encode(encoder);
    painter.passGroup = lighting.group;
    encodeColor(supplies, encoder, {
      set,
      painter,
      caps,
      ghosts,
      edges,
      attachments: this.attachmentsFor(destination),
      destination,
      settings,
    });
    device.queue.submit([encoder.finish()]);
    if (this.isProbe) draws.submitted();
    return feed;
  }

  dispose(): void {
    for (const part of [this.lighting, this.draws, this.attachments, this.edges, this.pickPass]) part?.dispose();
  }

  private get ghosts(): GhostPass {
    this.ghostPass ??= new GhostPass(this.scene.surfaces, !this.isProbe);
    return this.ghostPass;
  }

  /** Updates the scene and culls the view, if either is out of date. Gives the feed that the frame is to read. */
  private refresh({ width, height }: Destination, { culling, occlusion }: FrameSettings): RenderFeed {
    this.feed.suggestViewport(width, height);
    return this.draws.refresh(culling, occlusion);
  }

  private attachmentsFor(destination: Destination): Attachments {
    if (this.attachments?.fits(destination)) return this.attachments;
    this.attachments?.dispose();
    this.attachments = new Attachments(this.supplies.gpu, destination, this.sampleCount);
    return this.attachments;
  }
}
