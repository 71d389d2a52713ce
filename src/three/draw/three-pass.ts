import { type Matrix4, type Object3D, Vector2, Vector4, VSMShadowMap, type WebGLRenderer } from 'three';
import type { Drawable } from '../../graph/drawable.ts';
import type { Graph } from '../../graph/graph.ts';
import { MAX_PLANES } from '../../kernels/layout.ts';
import { Planes } from '../../spatial/planes.ts';
import type { Outlook } from '../../view/bulk-feed.ts';
import { instancesOf } from '../../view/feed/instance-source.ts';
import type { InstanceSource } from '../../view/render-feed.ts';
import type { ViewSettings } from '../../view/view-options.ts';
import type { Viewpoint } from '../../view/viewpoint.ts';
import { VisibilityList } from '../../view/visibility-list.ts';
import type { Workshop } from '../../view/workshop.ts';
import type { BridgeSettings } from '../options.ts';
import { BatchTable } from './batch-table.ts';
import { Lineup } from './lineup.ts';
import type { Marks } from './marks.ts';
import type { PassContext } from './members.ts';
import { WEBGPU_IS_LATE } from './ranged-attribute.ts';
import type { Sight } from './sight.ts';
import type { Surfaces } from './surfaces.ts';

/** What all the passes of a bridge share. */
export interface Backstage {
  readonly workshop: Workshop;
  readonly marks: Marks;
  readonly surfaces: Surfaces;
  readonly settings: BridgeSettings;
  readonly stage: Object3D;
  readonly worldFromScene: Matrix4;
  /** Rises when `worldFromScene` changes. */
  readonly moves: number;
  /** The last to have drawn. */
  renderer: WebGLRenderer | null;
  /** In pixels, of the last picture. */
  height: number;
}

/** Within this of the origin, a float is exact to a tenth of a millimetre. */
const ORIGIN_REACH = 1024;
/** A batch that stays empty for this many updates is freed: some 15 seconds, so that looking around frees none. */
const SWEEP_PERIOD = 1024;

const GROUNDS = MAX_PLANES * 4 + 8;

const scratchGrounds = /* @__PURE__ */ new Float64Array(GROUNDS);
const ALL_SPACE = /* @__PURE__ */ new Planes();
const size = /* @__PURE__ */ new Vector2();
const viewport = /* @__PURE__ */ new Vector4();

/** A list that asks the three.js camera's layers too. */
class CameraList extends VisibilityList {
  layers = -1;
  /** A variance shadow map holds what only receives a shadow too. */
  takesReceivers = false;

  override admits(drawable: Drawable, settings: ViewSettings): boolean {
    const layers = drawable.renderer.layers & this.layers & settings.layers;
    return layers !== 0 && (this.takesReceivers || super.admits(drawable, settings));
  }
}

/** What one camera, or one shadow map, draws. It is kept from frame to frame, and changed by what came, went or moved. */
export class ThreePass implements PassContext {
  /** The three.js objects to draw. */
  objects: Object3D[] = [];
  /** In pixels, of what it last drew to; 0 until it has. */
  height = 0;
  readonly graph: Graph;
  readonly surfaces: Surfaces;
  readonly settings: BridgeSettings;
  readonly stage: Object3D;
  readonly worldFromScene: Matrix4;
  readonly kind: PassContext['kind'];
  readonly source: InstanceSource;
  readonly batches: BatchTable;
  readonly origin = new Float64Array(3);
  readonly eyePosition = new Float64Array(3);
  eye!: Viewpoint;
  outlook!: Outlook;
  private readonly backstage: Backstage;
  private readonly list: CameraList;
  private readonly lineup = new Lineup();
  private readonly singles = new Lineup();
  /** What the last cull went by: planes, eye, layers and the scene's versions. */
  private readonly grounds = new Float64Array(GROUNDS);
  private viewSettings: ViewSettings | null = null;
  private dependsOnEye = true;
  private moves = 0;
  private updates = 0;
  private renderer: WebGLRenderer | null = null;
  private isMeasured = false;
  /** Whether two renderers have drawn it. The first to upload a range would clear it. */
  private isShared = false;

  constructor(backstage: Backstage, kind: PassContext['kind']) {
    this.backstage = backstage;
    this.kind = kind;
    this.source = instancesOf(backstage.workshop.graph);
    this.batches = new BatchTable(this, backstage.marks);
    this.graph = backstage.workshop.graph;
    this.surfaces = backstage.surfaces;
    this.settings = backstage.settings;
    this.stage = backstage.stage;
    this.worldFromScene = backstage.worldFromScene;
    this.list = new CameraList(backstage.workshop, kind);
  }

  get takesRanges(): boolean {
    const { renderer } = this;
    return renderer !== null && !this.isShared && !(WEBGPU_IS_LATE && 'isWebGPURenderer' in renderer);
  }

  /** three.js tells an object which renderer draws it, and to what, only now. */
  readonly onBeforeRender = (renderer: WebGLRenderer): void => {
    if (this.isMeasured) return;
    this.isMeasured = true;
    this.isShared ||= this.renderer !== null && this.renderer !== renderer;
    this.renderer = this.backstage.renderer = renderer;
    if (this.kind !== 'shadow') this.height = this.backstage.height = Math.max(heightDrawnBy(renderer), 1);
  };

  /** Draws what any of the first `count` sights sees. `eye` stands in for theirs. The marks must be up to date. */
  update(sights: readonly Sight[], count: number, eye: Viewpoint | null, layers: number, settings: ViewSettings): void {
    const { backstage, list } = this;
    const firstEye = eye ?? sights[0].eye;
    list.layers = layers;
    list.takesReceivers = list.castersOnly && (backstage.renderer?.shadowMap.type ?? VSMShadowMap) === VSMShadowMap;
    // A shadow's `onBeforeRender` is not called by every renderer.
    if (list.castersOnly && backstage.renderer) this.onBeforeRender(backstage.renderer);
    const mustCull = this.takeGrounds(sights[0], firstEye, settings) || count > 1;
    this.eye = firstEye;
    if (mustCull) {
      this.eyePosition.set(firstEye.position);
      this.cull(sights, count, eye, settings);
    }
    const hasMoved = this.followEye() || this.moves !== backstage.moves;
    const { active } = this.batches;
    for (let i = 0; i < active.length; i++) {
      active[i].update(hasMoved, mustCull);
      active[i].lineUp(this.lineup, this.singles);
    }
    this.lineup.addAll(this.singles.close());
    this.objects = this.lineup.close();
    this.moves = backstage.moves;
    this.isMeasured = false;
    if (++this.updates % SWEEP_PERIOD === 0) this.batches.sweep();
  }

  dispose(): void {
    this.batches.dispose();
    this.list.dispose();
  }

  /** Returns whether they differ from the last. */
  private takeGrounds({ volume }: Sight, eye: Viewpoint, settings: ViewSettings): boolean {
    const { grounds, list } = this;
    const next = scratchGrounds.fill(0);
    next.set(volume.values);
    let at = volume.count * 4;
    next[at++] = this.graph.version;
    next[at++] = this.backstage.marks.revision;
    next[at++] = list.layers;
    next[at++] = +list.takesReceivers;
    for (let axis = 0; axis < 3; axis++) next[at + axis] = eye.position[axis];
    next[at + 3] = eye.height / (eye.maxY - eye.minY);
    let differs = settings !== this.viewSettings;
    for (let i = 0, end = this.dependsOnEye ? at + 4 : at; i < end; i++) differs ||= next[i] !== grounds[i];
    grounds.set(next);
    this.viewSettings = settings;
    return differs;
  }

  private cull(sights: readonly Sight[], count: number, eye: Viewpoint | null, settings: ViewSettings): void {
    const { list, batches } = this;
    this.dependsOnEye = settings.minPixelSize > 0 || this.graph.plugs.bulks !== null;
    for (let i = 0; i < count; i++) {
      const from = eye ?? sights[i].eye;
      list.gather(sights[i].volume, from.back, from, settings);
      if (list.chooseLevels(from) + list.chunksEntered + list.proxiesUsed > 0) this.dependsOnEye = true;
      batches.mark(list);
    }
    batches.regroup();
    this.outlook = count > 1 ? { volume: ALL_SPACE, tolerance: list.tolerance } : list;
  }

  /** Returns whether the origin moved. */
  private followEye(): boolean {
    const { origin, eyePosition } = this;
    let isFar = false;
    for (let axis = 0; axis < 3; axis++) isFar ||= Math.abs(eyePosition[axis] - origin[axis]) > ORIGIN_REACH;
    if (isFar) origin.set(eyePosition);
    return isFar;
  }
}

function heightDrawnBy(renderer: WebGLRenderer): number {
  if ('getCurrentViewport' in renderer) return renderer.getCurrentViewport(viewport).w;
  return (
    (renderer as WebGLRenderer).getRenderTarget()?.viewport.w ??
    (renderer as WebGLRenderer).getDrawingBufferSize(size).y
  );
}
