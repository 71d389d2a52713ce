import type { RenderFeed } from '../../view/render-feed.ts';
import type { Frame } from '../device/frame.ts';
import { ViewDraws } from '../draws/view-draws.ts';
import { ViewEdges } from '../edges/view-edges.ts';
import { encodeColor } from '../passes/color-pass.ts';
import { GhostPass } from '../passes/ghost-pass.ts';
import { PickPass } from '../passes/pick-pass.ts';
import { cutFeature, formatsOf, SurfacePainter } from '../passes/surface-painter.ts';
import type { GpuScene } from '../scene/gpu-scene.ts';
import type { FrameSettings } from '../settings.ts';
import type { Supplies } from '../supplies.ts';
import { Attachments } from './attachments.ts';
import type { Destination } from './targets.ts';
import { ViewLighting } from './view-lighting.ts';

/** The GPU's copy of one view, and the order of its frame. */
export class GpuView {
  readonly draws: ViewDraws;
  readonly lighting: ViewLighting;
  readonly painter: SurfacePainter;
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

  get picking(): PickPass {
    this.pickPass ??= new PickPass(this.supplies, this.scene, this.feed);
    return this.pickPass;
  }

  /** Updates the scene and culls the view, if either is out of date. Gives the feed that the frame is to read. */
  refresh({ width, height }: Destination, { culling, occlusion }: FrameSettings): RenderFeed {
    this.feed.suggestViewport(width, height);
    return this.draws.refresh(culling, occlusion);
  }

  /**
   * First asks for all that the frame needs, and then submits it, unless it is abandoned. Returns the feed that it
   * read. The caller then tells `draws` of the submission, unless this is a probe's view.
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

  private attachmentsFor(destination: Destination): Attachments {
    if (this.attachments?.fits(destination)) return this.attachments;
    this.attachments?.dispose();
    this.attachments = new Attachments(this.supplies.gpu, destination, this.sampleCount);
    return this.attachments;
  }
}
