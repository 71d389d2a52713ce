import { type Matrix4, type Object3D, Vector2, Vector4, VSMShadowMap, type WebGLRenderer } from 'three';
import { IntList } from '../../base/int-list.ts';
import type { Color } from '../../base/vectors.ts';
import type { Drawable } from '../../graph/drawable.ts';
import type { Graph } from '../../graph/graph.ts';
import { INDEX_MASK, MAX_PLANES, WORLD } from '../../kernels/layout.ts';
import type { ViewSettings } from '../../view/view-options.ts';
import type { Viewpoint } from '../../view/viewpoint.ts';
import { VisibilityList } from '../../view/visibility-list.ts';
import type { Workshop } from '../../view/workshop.ts';
import type { BridgeSettings } from '../options.ts';
import { Batch, Lineup } from './batch.ts';
import type { Marks } from './marks.ts';
import type { PassContext } from './members.ts';
import { isSheared } from './placement.ts';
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
  isShared = false;
  readonly graph: Graph;
  readonly surfaces: Surfaces;
  readonly settings: BridgeSettings;
  readonly stage: Object3D;
  readonly worldFromScene: Matrix4;
  readonly isShadow: boolean;
  readonly origin = new Float64Array(3);
  readonly eyePosition = new Float64Array(3);
  private readonly backstage: Backstage;
  private readonly list: CameraList;
  private readonly found = new IntList();
  /** By key; and by key and variant, those of nodes that are sheared or highlighted. */
  private readonly batches: (Batch | undefined)[] = [];
  private readonly variants = new Map<number, Map<number, Batch>>();
  private readonly active: Batch[] = [];
  private readonly lineup = new Lineup();
  private readonly singles = new Lineup();
  /** What the last cull went by: planes, eye, layers and the scene's versions. */
  private readonly grounds = new Float64Array(MAX_PLANES * 4 + 9);
  private viewSettings: ViewSettings | null = null;
  private dependsOnEye = true;
  private revision = 0;
  private moves = 0;
  private updates = 0;
  private renderer: WebGLRenderer | null = null;
  private isMeasured = false;

  constructor(backstage: Backstage, isShadow: boolean) {
    this.backstage = backstage;
    this.isShadow = isShadow;
    this.graph = backstage.workshop.graph;
    this.surfaces = backstage.surfaces;
    this.settings = backstage.settings;
    this.stage = backstage.stage;
    this.worldFromScene = backstage.worldFromScene;
    this.list = new CameraList(backstage.workshop, isShadow);
  }

  /** three.js tells an object which renderer draws it, and to what, only now. */
  readonly onBeforeRender = (renderer: WebGLRenderer): void => {
    if (this.isMeasured) return;
    this.isMeasured = true;
    this.isShared ||= this.renderer !== null && this.renderer !== renderer;
    this.renderer = this.backstage.renderer = renderer;
    if (!this.isShadow) this.height = this.backstage.height = Math.max(heightDrawnBy(renderer), 1);
  };

  /** Draws what any of the first `count` sights sees. `eye` stands in for theirs. The marks must be up to date. */
  update(sights: readonly Sight[], count: number, eye: Viewpoint | null, layers: number, settings: ViewSettings): void {
    const { backstage, list, active } = this;
    const firstEye = eye ?? sights[0].eye;
    list.layers = layers;
    list.takesReceivers = this.isShadow && (backstage.renderer?.shadowMap.type ?? VSMShadowMap) === VSMShadowMap;
    // A shadow's `onBeforeRender` is not called by every renderer.
    if (this.isShadow && backstage.renderer) this.onBeforeRender(backstage.renderer);
    const mustCull = this.takeGrounds(sights[0], firstEye, settings) || count > 1;
    if (mustCull) {
      this.eyePosition.set(firstEye.position);
      this.mark(sights, count, eye, settings);
      this.regroup();
    }
    const hasMoved = this.followEye() || this.moves !== backstage.moves;
    let kept = 0;
    for (let i = 0; i < active.length; i++) {
      const batch = active[i];
      batch.isActive = batch.members.count > 0;
      if (!batch.isActive) continue;
      if (mustCull && batch.members.facing) batch.members.renew();
      batch.update(hasMoved);
      batch.lineUp(this.lineup, this.singles);
      active[kept++] = batch;
    }
    if (kept < active.length) active.length = kept;
    const singles = this.singles.close();
    for (let i = 0; i < singles.length; i++) this.lineup.add(singles[i]);
    this.objects = this.lineup.close();
    this.moves = backstage.moves;
    this.isMeasured = false;
    if (++this.updates % SWEEP_PERIOD === 0) this.sweep();
  }

  drawableChanged(id: number): void {
    const isGone = !this.graph.drawables.byId[id];
    for (let key = id * 2; key < id * 2 + 2; key++) {
      for (const batch of [this.batches[key], ...(this.variants.get(key)?.values() ?? [])]) {
        if (isGone) batch?.release();
        else if (batch) batch.isStale = true;
      }
    }
  }

  dispose(): void {
    for (const batch of this.batches) batch?.release();
    for (const variants of this.variants.values()) for (const batch of variants.values()) batch.release();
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

  /** Marks each node that is seen with its key, and lists it in `found`. */
  private mark(sights: readonly Sight[], count: number, eye: Viewpoint | null, settings: ViewSettings): void {
    const { list, found } = this;
    const marks = this.backstage.marks.words;
    found.length = 0;
    this.dependsOnEye = settings.minPixelSize > 0;
    for (let s = 0; s < count; s++) {
      const from = eye ?? sights[s].eye;
      list.gather(sights[s].volume, from.back, from, settings);
      if (list.chooseLevels(from) + list.chunksEntered + list.proxiesUsed > 0) this.dependsOnEye = true;
      found.reserve(found.length + list.count);
      const refs = list.refs.array;
      const keys = list.keys.array;
      const indices = found.array;
      let length = found.length;
      for (let i = 0; i < list.count; i++) {
        const index = refs[i] & INDEX_MASK;
        if (s > 0 && marks[index * 2] !== 0) continue;
        marks[index * 2] = keys[i];
        indices[length++] = index;
      }
      found.length = length;
    }
  }

  /** Each batch claims the marked nodes that it has already. The others join theirs, which clears the last marks. */
  private regroup(): void {
    const { active, found } = this;
    const { words: marks, revision } = this.backstage.marks;
    for (let i = 0; i < active.length; i++) active[i].members.sift(marks, active[i].key, this.revision);
    this.revision = revision;
    const indices = found.array;
    for (let i = 0; i < found.length; i++) {
      const index = indices[i];
      const key = marks[index * 2];
      if (key === 0) continue;
      marks[index * 2] = 0;
      const batch = this.batchOf(key, index);
      batch.members.add(index);
      if (batch.isActive) continue;
      batch.wake();
      active.push(batch);
    }
  }

  private batchOf(key: number, index: number): Batch {
    const { batches, graph } = this;
    if (!this.isShadow) {
      const row = graph.handles.rowOfIndex.array[index] & INDEX_MASK;
      const sheared = isSheared(graph.worlds.values.array, row * WORLD);
      const highlighted = graph.highlights.inUse && graph.highlights.values.array[row * 4 + 3] > 0;
      if (sheared || highlighted) return this.variantOf(key, sheared, highlighted ? row : 0);
    }
    while (batches.length <= key) batches.push(undefined);
    batches[key] ??= new Batch(this, key, false, null);
    return batches[key];
  }

  /** Highlights that are equal in 7 bits a channel share a batch. */
  private variantOf(key: number, sheared: boolean, highlightedRow: number): Batch {
    const { highlights } = this.graph;
    let variant = +sheared;
    for (let i = 0; highlightedRow > 0 && i < 4; i++) {
      variant = (variant << 7) | Math.ceil(Math.sqrt(Math.min(highlights.values.array[highlightedRow * 4 + i], 1)) * 127);
    }
    let variants = this.variants.get(key);
    if (!variants) this.variants.set(key, (variants = new Map()));
    let batch = variants.get(variant);
    if (!batch) {
      const highlight: Color | null = highlightedRow > 0 ? highlights.get(highlightedRow) : null;
      variants.set(variant, (batch = new Batch(this, key, sheared, highlight)));
    }
    return batch;
  }

  /** Returns whether the origin moved. */
  private followEye(): boolean {
    const { origin, eyePosition } = this;
    let isFar = false;
    for (let axis = 0; axis < 3; axis++) isFar ||= Math.abs(eyePosition[axis] - origin[axis]) > ORIGIN_REACH;
    if (isFar) origin.set(eyePosition);
    return isFar;
  }

  private sweep(): void {
    const { batches } = this;
    for (let key = 0; key < batches.length; key++) if (batches[key]?.expire()) batches[key] = undefined;
    for (const [key, variants] of this.variants) {
      for (const [variant, batch] of variants) if (batch.expire()) variants.delete(variant);
      if (variants.size === 0) this.variants.delete(key);
    }
  }
}

const scratchGrounds = /* @__PURE__ */ new Float64Array(MAX_PLANES * 4 + 9);

function heightDrawnBy(renderer: WebGLRenderer): number {
  if ('getCurrentViewport' in renderer) return renderer.getCurrentViewport(viewport).w;
  return (renderer as WebGLRenderer).getRenderTarget()?.viewport.w ?? (renderer as WebGLRenderer).getDrawingBufferSize(size).y;
}
