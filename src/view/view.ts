import { checkNumber, checkVec3, merged } from '../base/arguments.ts';
import { invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Vec3 } from '../base/vectors.ts';
import { castRay, type Ray, type RayHit, type RayOptions } from '../spatial/queries/ray.ts';
import type { FreeCamera } from './camera-rig.ts';
import { Culler } from './culler.ts';
import { explain } from './explain/explain.ts';
import type { Explanation } from './explain/explanation.ts';
import { makeViewSettings, type ViewOptions } from './view-options.ts';
import type { ViewStats } from './view-stats.ts';
import { type Pixel, Viewpoint } from './viewpoint.ts';
import type { Workshop } from './workshop.ts';

/** A pointer rarely lands on a line that is one pixel wide. */
const PICK_PIXELS = 3;

/** One camera's look at a scene: what it sees, and the draws that show it. `scene.createView` makes one. */
export class View {
  /** @internal */
  readonly culler: Culler;

  /** @internal */
  constructor(workshop: Workshop, options?: ViewOptions) {
    this.culler = new Culler(workshop, makeViewSettings(options));
  }

  /** Mesh nodes in the visibility list. */
  get visibleCount(): number {
    return this.culler.stats.visibleCount;
  }

  /** Draws in the queue's colour passes. */
  get drawCount(): number {
    return this.culler.stats.drawCount;
  }

  /** Counts and times of the last cull. The object is reused. */
  get stats(): Readonly<ViewStats> {
    return this.culler.stats;
  }

  /** A camera of the view's own, or a node with a camera, which the view then follows. */
  setCamera(camera: FreeCamera | NodeHandle): void {
    this.culler.rig.setCamera(camera);
    this.culler.changed = true;
  }

  /** In pixels. Default: the size that the view was last rendered at, or else 1920 × 1080. */
  setViewport(width: number, height: number): void {
    this.culler.rig.setViewport(width, height);
    this.culler.changed = true;
  }

  /** The options that hold now, with every default filled in. */
  getOptions(): Readonly<Required<ViewOptions>> {
    return this.culler.settings;
  }

  /** Changes the options that are given, and keeps the others. */
  setOptions(changes: ViewOptions): void {
    this.culler.settings = makeViewSettings(merged<ViewOptions>(this.culler.settings, changes));
    this.culler.changed = true;
  }

  /** Finds what is visible, chooses levels, and builds the render queue; once a renderer draws the view, its lights and shadows too. */
  cull(): void {
    this.culler.cull();
  }

  /** A copy of the last cull's visibility list. */
  visibleNodes(): Int32Array {
    const { refs, count } = this.culler.color.list;
    return refs.array.slice(0, count);
  }

  /** Why the node is or is not drawn. It never throws on a stale handle. */
  explain(node: NodeHandle): Explanation {
    return explain(this.culler, node);
  }

  /** The ray through a place in the picture, from the near plane to the far one. (0, 0) is the top left corner. */
  rayFromPixel(x: number, y: number): Required<Ray> & { origin: Vec3; direction: Vec3 } {
    return this.viewpoint().rayThrough(checkNumber('x', x), checkNumber('y', y));
  }

  /** Where a point of the world shows, which may be outside the picture; null if it is behind a perspective camera. */
  pixelFromPoint(point: ArrayLike<number>): Pixel | null {
    return this.viewpoint().pixelOf(checkVec3('point', point));
  }

  /** The nearest hit under a pixel, among the view's layers. Lines and points are hit within 3 pixels by default. */
  pick(x: number, y: number, options: RayOptions = {}): RayHit | null {
    const { workshop, settings } = this.culler;
    const all = merged<RayOptions>({ layers: settings.layers, pixelTolerance: PICK_PIXELS }, options);
    return castRay(workshop.scene, this.rayFromPixel(x, y), all, 'nearest')[0] ?? null;
  }

  /** Frees the view's lists. The scene and its other views go on. */
  dispose(): void {
    this.culler.dispose();
  }

  /** @internal */
  viewpoint(): Viewpoint {
    this.culler.assertLive();
    return this.culler.rig.read(new Viewpoint());
  }
}

/** The way from a user's view to its stages. Throws for what is no view, and for one that was disposed of. */
export function cullerOf(view: View): Culler {
  if (typeof view?.culler?.refresh !== 'function') throw invalid('view', 'a view from scene.createView()', view);
  view.culler.assertLive();
  return view.culler;
}
