import { HelioError } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { Listeners } from '../base/listeners.ts';
import type { Light } from '../graph/components/light.ts';
import { Planes } from '../spatial/planes.ts';
import { CameraRig } from './camera-rig.ts';
import { casterVolume } from './caster-volume.ts';
import type { CapList } from './cut-feed.ts';
import { LevelChooser } from './detail.ts';
import { LightList } from './light-list.ts';
import { Lighting } from './lighting.ts';
import { Pass } from './pass.ts';
import type { InstanceSource, RenderFeed } from './render-feed.ts';
import { type QueueKind, RenderQueue } from './render-queue.ts';
import { Stance } from './stance.ts';
import type { ViewSettings } from './view-options.ts';
import { emptyViewStats } from './view-stats.ts';
import { Viewpoint } from './viewpoint.ts';
import type { Workshop } from './workshop.ts';

/** The stages of one view, in order, and what they last produced. */
export class Culler implements RenderFeed {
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
  readonly lights: LightList;
  /** By light. */
  readonly shadows = new Map<NodeHandle, Pass>();
  readonly lighting: Lighting = new Lighting(this, () => new Culler(this.workshop, this.settings));
  readonly stats = emptyViewStats();
  /** Set by whoever changes the camera or the settings. */
  changed = true;
  /** The row order that the queues' slots refer to. */
  rowRevision = 0;
  private sceneVersion = -1;
  private disposed = false;
  private readonly disposal = new Listeners();
  private readonly leaveScene: () => void;
  private picking: { queue: RenderQueue; cullCount: number } | null = null;
  private readonly sunPasses = new WeakSet<Pass>();
  private readonly frustum = new Planes();
  private readonly casters = new Planes();
  private readonly lightPose = new Stance();
  private readonly shadowReach = { far: Infinity };
  /** Passes whose lights left the list, kept for the lights that enter it, since making one moves the heap's blocks. */
  private readonly spareShadows: Pass[] = [];
  /** Every shadow pass would choose the same level for a node, so they share one memory of it. */
  private readonly shadowLevels = new LevelChooser();
  private readonly shadowProxies = new LevelChooser();

  constructor(workshop: Workshop, settings: ViewSettings, rig = new CameraRig(workshop.graph)) {
    this.workshop = workshop;
    this.settings = settings;
    this.rig = rig;
    this.color = this.makePass('color');
    this.lights = new LightList(workshop);
    this.leaveScene = workshop.graph.disposal.add(() => this.forgetResults());
  }

  get draws(): RenderQueue {
    return this.color.queue;
  }

  get instances(): InstanceSource {
    return this.workshop.instances;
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

  suggestViewport(width: number, height: number): void {
    if (this.rig.suggestViewport(width, height)) this.changed = true;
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
    const queued = performance.now();
    // Unsigned, the mask would be boxed.
    this.lights.gather(frustum, eye.back, settings.layers | 0);
    const lit = performance.now();
    this.cullShadows();

    stats.shadowMs = performance.now() - lit;
    stats.lightMs = lit - queued;
    stats.queueMs = queued - chosen;
    stats.lodMs = chosen - gathered;
    stats.visibilityMs = gathered - start;
    stats.boxesTested = list.boxesTested;
    stats.chunksEntered = list.chunksEntered;
    stats.proxiesUsed = list.proxiesUsed;
    stats.visibleCount = list.count;
    stats.drawCount = queue.drawCount;
    stats.instanceCount = queue.slotCount;
    stats.lightCount = this.lights.length;
    this.color.forgetLookups();
    this.changed = false;
    this.sceneVersion = workshop.graph.version;
    this.rowRevision = workshop.graph.order.revision;
    if (differs) this.cullCount++;
    workshop.graph.plugs.meter?.culled(this);
  }

  /** Built when first asked for after a cull, from the colour passes' list and levels. The view must not be stale. */
  pickingQueue(): RenderQueue {
    this.picking ??= { queue: new RenderQueue(this.workshop, 'picking'), cullCount: -1 };
    if (this.picking.cullCount !== this.cullCount) {
      this.workshop.tally.count(this.color.list);
      this.picking.queue.build(this.color.list, this.eye);
      this.picking.cullCount = this.cullCount;
    }
    return this.picking.queue;
  }

  caps(mayLeaveSome = false): CapList | null {
    return this.eye.cuts?.capsOn(this.workshop.scene, this.settings.layers, mayLeaveSome) ?? null;
  }

  copyNodesBySlot(): Int32Array {
    const { handles, rows } = this.workshop.graph;
    return handles.handleOfRow.array.slice(0, rows.limit);
  }

  onDispose(listener: () => void): () => void {
    const stops = [this.disposal.add(listener), this.workshop.graph.disposal.add(listener)];
    return () => {
      for (const stop of stops) stop();
    };
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposal.call();
    this.disposed = true;
    this.leaveScene();
    for (const pass of [this.color, ...this.shadows.values(), ...this.spareShadows]) pass.dispose();
    this.ghostPass?.dispose();
    this.picking?.queue.dispose();
    this.lighting.dispose();
    this.forgetResults();
  }

  private forgetResults(): void {
    this.shadows.clear();
    this.lights.length = this.spareShadows.length = 0;
    Object.assign(this.stats, emptyViewStats());
  }

  /** For a pass whose volume is as large as the view's. A renderer that culls for itself takes those over. */
  makePass(kind: QueueKind): Pass {
    return new Pass(this.workshop, kind);
  }

  private cullGhosts(): void {
    const { eye } = this;
    this.ghosts = null;
    if (!this.workshop.display?.hasGhosts) return;
    this.ghostPass ??= this.makePass('ghost');
    const { list, queue } = this.ghostPass;
    list.gather(this.frustum, eye.back, eye, this.settings);
    list.chooseLevels(eye);
    queue.build(list, eye);
    this.ghostPass.forgetLookups();
    this.ghosts = queue;
  }

  private cullShadows(): void {
    const { workshop, lights, shadows, stats } = this;
    stats.shadowPassCount = stats.shadowDrawCount = 0;
    for (let i = 0; i < lights.length; i++) {
      const light = workshop.graph.lights.values.get(lights.array[i]) as Light;
      if (!light.castShadow) continue;
      stats.shadowPassCount++;
      stats.shadowDrawCount += this.cullShadow(lights.array[i], light);
    }
    if (shadows.size === stats.shadowPassCount) return;
    const listed = new Set(lights.array.subarray(0, lights.length));
    for (const [node, pass] of shadows) {
      if (listed.has(node) && workshop.graph.lights.values.get(node)?.castShadow) continue;
      this.retire(pass);
      shadows.delete(node);
    }
  }

  private shadowPassOf(node: NodeHandle, { type }: Light): Pass {
    const known = this.shadows.get(node);
    const sun = type === 'directional';
    if (known && this.sunPasses.has(known) === sun) return known;
    if (known) this.retire(known);
    const pass = sun ? this.makePass('shadow') : (this.spareShadows.pop() ?? new Pass(this.workshop, 'shadow'));
    if (sun) this.sunPasses.add(pass);
    pass.list.levels = this.shadowLevels;
    pass.list.proxies = this.shadowProxies;
    this.shadows.set(node, pass);
    return pass;
  }

  private retire(pass: Pass): void {
    if (this.sunPasses.has(pass)) pass.dispose();
    else this.spareShadows.push(pass);
  }

  /** Returns the number of draws. Levels are chosen by the view's camera, since that is where their errors show. */
  private cullShadow(node: NodeHandle, light: Light): number {
    const { workshop, eye, settings } = this;
    const pass = this.shadowPassOf(node, light);
    const pose = this.lightPose.follow(workshop.graph, workshop.graph.handles.rowOfLive(node));
    this.shadowReach.far = settings.shadowDistance;
    const receivers = eye.frustum(this.frustum, this.shadowReach);
    pass.list.gather(casterVolume(light, pose, receivers, this.casters), pose.frame[2], eye, settings);
    pass.list.chooseLevels(eye);
    pass.queue.build(pass.list, eye);
    pass.forgetLookups();
    return pass.queue.drawCount;
  }
}
