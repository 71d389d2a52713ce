import { HelioError } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { Listeners } from '../base/listeners.ts';
import { Planes } from '../spatial/planes.ts';
import { CameraRig } from './camera-rig.ts';
import { Pass } from './pass.ts';
import type { QueueKind, RenderQueue } from './render-queue.ts';
import type { ViewSettings } from './view-options.ts';
import { emptyViewStats } from './view-stats.ts';
import { Viewpoint } from './viewpoint.ts';
import type { Workshop } from './workshop.ts';

/** The last stage of a cull, which only a view that is lit has. */
export interface LightPlug {
  cullLights(frustum: Planes): void;
  /** Undefined if the last cull made no shadow pass. */
  lightsShadowedBy(node: NodeHandle, row: number): NodeHandle[] | undefined;
}

/** The stages of one view, in order, and what they last produced. */
export class Culler {
  cullCount = 0;
  readonly workshop: Workshop;
  readonly rig: CameraRig;
  settings: ViewSettings;
  /** As of the last cull. */
  readonly eye = new Viewpoint();
  readonly color: Pass;
  /** Null until something is ghosted. */
  ghostPass: Pass | null = null;
  ghosts: RenderQueue | null = null;
  lightStage: LightPlug | null = null;
  readonly stats = emptyViewStats();
  /** Set by whoever changes the camera or the settings. */
  changed = true;
  /** The row order that the queues' slots refer to. */
  rowRevision = 0;
  readonly disposal = new Listeners();
  private sceneVersion = -1;
  private disposed = false;
  private readonly frustum = new Planes();

  constructor(workshop: Workshop, settings: ViewSettings, rig = new CameraRig(workshop.graph)) {
    this.workshop = workshop;
    this.settings = settings;
    this.rig = rig;
    this.color = this.makePass('color');
    this.disposal.add(workshop.graph.disposal.add(() => this.forgetResults()));
  }

  /** Whether the scene or the view changed since the last cull. */
  get isStale(): boolean {
    const { version, worlds } = this.workshop.graph;
    return this.changed || version !== this.sceneVersion || worlds.writes > 0;
  }

  assertLive(): void {
    this.workshop.graph.assertLive();
    if (this.disposed) throw new HelioError('DISPOSED', 'the view was disposed of');
  }

  refresh(): void {
    this.assertLive();
    if (this.isStale) this.cull();
  }

  cull(): void {
    const { workshop, eye, stats, settings, frustum } = this;
    const { list, queue } = this.color;
    this.assertLive();
    workshop.scene.flush(true);
    const differs = this.isStale;
    this.rig.read(eye).frustum(frustum);
    eye.cuts = workshop.cuts;

    const start = performance.now();
    list.gather(frustum, eye.back, eye, settings);
    const gathered = performance.now();
    stats.lodCount = list.chooseLevels(eye);
    const chosen = performance.now();
    queue.build(list, eye);
    this.cullGhosts();
    stats.queueMs = performance.now() - chosen;
    this.lightStage?.cullLights(frustum);

    stats.lodMs = chosen - gathered;
    stats.visibilityMs = gathered - start;
    stats.boxesTested = list.boxesTested;
    stats.chunksEntered = list.chunksEntered;
    stats.proxiesUsed = list.proxiesUsed;
    stats.visibleCount = list.count;
    stats.drawCount = queue.drawCount;
    stats.instanceCount = queue.slotCount;
    this.color.forgetLookups();
    this.changed = false;
    this.sceneVersion = workshop.graph.version;
    this.rowRevision = workshop.graph.order.revision;
    if (differs) this.cullCount++;
    workshop.graph.plugs.meter?.culled(this);
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposal.call();
    this.disposed = true;
    this.color.dispose();
    this.ghostPass?.dispose();
    this.forgetResults();
  }

  /** For a pass whose volume is as large as the view's. A renderer that culls for itself takes those over. */
  makePass(kind: QueueKind): Pass {
    return new Pass(this.workshop, kind);
  }

  private cullGhosts(): void {
    this.ghosts = null;
    if (!this.workshop.display?.hasGhosts) return;
    this.ghostPass ??= this.makePass('ghost');
    this.ghosts = this.ghostPass.cull(this.frustum, this.eye.back, this.eye, this.settings);
  }

  private forgetResults(): void {
    Object.assign(this.stats, emptyViewStats());
  }
}
