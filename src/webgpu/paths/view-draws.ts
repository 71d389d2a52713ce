import { type DelegatingFeed, isRemainder, tagOf } from '../../view/gpu-driven/culling-feed.ts';
import type { Bin, DrawList, RenderFeed } from '../../view/render-feed.ts';
import { CapDraws } from '../caps/cap-draws.ts';
import type { Catalog } from '../culling/catalog.ts';
import { CulledDraws } from '../culling/culled-draws.ts';
import type { Frame } from '../device/frame.ts';
import type { DrawSet, DrawState } from '../draws/draw-state.ts';
import { QueuedDraws } from '../draws/queued-draws.ts';
import { rowCode } from '../draws/row-code.ts';
import type { SceneDraws } from './scene-draws.ts';

/** Who finds what a view sees. `'auto'` leaves it to the GPU in a large scene. */
export type Culling = 'auto' | 'cpu' | 'gpu';

/** From this many mesh nodes on, the CPU's cull and uploads cost more than the GPU's extra passes. */
const MANY_MESHES = 16_384;

/** A list that was not drawn for this many frames gives up its memory. */
const IDLE_FRAMES = 8;

interface Prepared {
  readonly draws: QueuedDraws | CulledDraws;
  /** What it was last set from. */
  cullCount: number;
  geometryRevision: number;
  occlusion: boolean;
  rowCode: object | null;
  lastFrame: number;
}

/** The draws of one view's lists, on either path. */
export class ViewDraws {
  /** As `prepareCaps` left them. */
  caps: CapDraws | null = null;
  private readonly scene: SceneDraws;
  private readonly view: RenderFeed;
  private feed: RenderFeed;
  private driven: { readonly catalog: Catalog; readonly feed: DelegatingFeed; lastFrame: number } | null = null;
  private occlusion = false;
  private frame = 0;
  /** Whether a list was prepared since `frame` last rose. A frame that draws nothing ages nothing. */
  private drew = false;
  private readonly lists = new Map<DrawList, Prepared>();

  constructor(scene: SceneDraws, view: RenderFeed) {
    this.scene = scene;
    this.view = view;
    this.feed = view;
  }

  /** Whether the scene or the view changed since the last frame. */
  get isStale(): boolean {
    const { feed } = this;
    return feed.isStale || this.lists.get(feed.draws)?.cullCount !== feed.cullCount;
  }

  /** Starts a frame: brings the scene and the view up to date, and gives the feed to draw from. */
  refresh(culling: Culling, occlusion: boolean): RenderFeed {
    const { view } = this;
    // A scene that hovers about the threshold stays on the path that it is on.
    const many = this.feed === view ? MANY_MESHES : MANY_MESHES / 2;
    if (this.drew) this.frame++;
    this.drew = false;
    this.occlusion = occlusion;
    this.feed = culling === 'gpu' || (culling === 'auto' && view.instances.meshCount >= many) ? this.delegate() : view;
    this.forgetIdle();
    this.feed.refresh();
    return this.feed;
  }

  /** Uploads what a list of the feed needs. Buffers may be replaced, so no draw of the frame may be encoded yet. */
  prepare(list: DrawList): DrawSet {
    const { scene, feed, occlusion } = this;
    const prepared = this.lists.get(list) ?? this.add(list);
    const { draws } = prepared;
    prepared.lastFrame = this.frame;
    this.drew = true;
    scene.instances.sync();
    const current =
      prepared.cullCount === feed.cullCount &&
      prepared.geometryRevision === scene.geometries.revision &&
      prepared.rowCode === rowCode.code &&
      prepared.occlusion === occlusion;
    if (current) return draws;
    if (draws instanceof QueuedDraws) draws.set(list, feed.eye);
    else if (isRemainder(list)) draws.set(list, feed.eye, occlusion);
    prepared.cullCount = feed.cullCount;
    prepared.geometryRevision = scene.geometries.revision;
    prepared.occlusion = occlusion;
    prepared.rowCode = rowCode.code;
    return draws;
  }

  /** Once a frame: uploads the caps, if they have changed. Null while no section cuts. */
  prepareCaps(frame: Frame, picks = false): CapDraws | null {
    // A section that is dragged through a large model would else stall every frame.
    const caps = this.feed.caps(frame.mode === 'live');
    if (caps?.isWhole === false) frame.miss(Promise.resolve());
    if (caps) {
      this.caps ??= new CapDraws(this.scene, picks);
      return this.caps.set(caps);
    }
    this.caps?.dispose();
    this.caps = null;
    return null;
  }

  /** Call it once a frame's commands are submitted. */
  submitted(): void {
    this.culled(this.feed.draws)?.pollCounts();
    this.culled(this.feed.ghosts)?.pollCounts();
    this.queuedColors()?.pollCounts();
  }

  /** Call it in place of `submitted`, to wait until the statistics hold the GPU's counts of this very frame. */
  async counted(): Promise<void> {
    const rows = this.queuedColors()?.recount();
    await this.culled(this.feed.draws)?.awaitCounts();
    await this.culled(this.feed.ghosts)?.awaitCounts();
    const off = await rows;
    const { stats } = this.scene.supplies.gpu;
    stats.instanceCount += off?.instances ?? 0;
    stats.triangleCount += off?.triangles ?? 0;
  }

  stateOf(bin: Bin): DrawState {
    return this.scene.stateOf(bin);
  }

  /** Whether the last frame found a node hidden behind others. */
  async isOccluded(node: number): Promise<boolean> {
    const slot = this.driven?.feed.slotOf(node) ?? 0;
    return slot !== 0 && ((await this.culled(this.feed.draws)?.isOccluded(slot, tagOf(node))) ?? false);
  }

  dispose(): void {
    for (const { draws } of this.lists.values()) draws.dispose();
    this.lists.clear();
    this.caps?.dispose();
    this.stopDelegating();
  }

  private culled(list: DrawList | null): CulledDraws | null {
    const draws = list && this.lists.get(list)?.draws;
    return draws instanceof CulledDraws ? draws : null;
  }

  private queuedColors(): QueuedDraws | undefined {
    const draws = this.lists.get(this.feed.draws)?.draws;
    return draws instanceof CulledDraws ? draws.remainder : draws;
  }

  private delegate(): RenderFeed {
    if (!this.driven) {
      const catalog = this.scene.acquireCatalog(this.view);
      this.driven = { catalog, feed: catalog.roster.delegate(this.view), lastFrame: 0 };
    }
    this.driven.lastFrame = this.frame;
    return this.driven.feed;
  }

  private stopDelegating(): void {
    if (!this.driven) return;
    this.driven.feed.dispose();
    this.driven = null;
    this.scene.releaseCatalog();
  }

  private add(list: DrawList): Prepared {
    const { scene, driven } = this;
    const draws = driven && isRemainder(list) ? new CulledDraws(scene, driven.catalog) : new QueuedDraws(scene);
    const prepared = { draws, cullCount: -1, geometryRevision: -1, occlusion: false, rowCode: null, lastFrame: 0 };
    this.lists.set(list, prepared);
    return prepared;
  }

  private forgetIdle(): void {
    const oldest = this.frame - IDLE_FRAMES;
    for (const [list, { draws, lastFrame }] of this.lists) {
      if (lastFrame >= oldest) continue;
      draws.dispose();
      this.lists.delete(list);
    }
    if (this.driven && this.driven.lastFrame < oldest) this.stopDelegating();
  }
}
