import { checkNumber, checkVec3, merged } from '../base/arguments.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Quat, Vec3 } from '../base/vectors.ts';
import { Planes } from '../spatial/planes.ts';
import { castRay, type Ray, type RayHit, type RayOptions } from '../spatial/queries/ray.ts';
import type { Frustum } from '../spatial/queries/volumes.ts';
import type { FreeCamera } from './camera-rig.ts';
import { Culler } from './culler.ts';
import { copyDraws, type Draw, type PassName } from './draws.ts';
import { explain } from './explain/explain.ts';
import type { Explanation } from './explain/explanation.ts';
import type { RenderFeed } from './render-feed.ts';
import { makeViewSettings, type ViewOptions } from './view-options.ts';
import type { ViewStats } from './view-stats.ts';
import { type Pixel, Viewpoint } from './viewpoint.ts';
import type { Workshop } from './workshop.ts';

/** A pointer rarely lands on a line that is one pixel wide. */
const PICK_PIXELS = 3;

/** One camera's look at a scene: what it sees, and the draws that show it. `scene.createView` makes one. */
export class View {
  private readonly culler: Culler;

  /** @internal */
  constructor(workshop: Workshop, options?: ViewOptions) {
    this.culler = new Culler(workshop, makeViewSettings(options));
  }

  /** @internal */
  get feed(): RenderFeed {
    return this.culler;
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

  getOptions(): Readonly<Required<ViewOptions>> {
    return this.culler.settings;
  }

  /** Changes the options that are given, and keeps the others. */
  setOptions(changes: ViewOptions): void {
    this.culler.settings = makeViewSettings(merged<ViewOptions>(this.culler.settings, changes));
    this.culler.changed = true;
  }

  /** Finds what is visible, chooses levels, and builds the render queue, the light list and the shadow passes. */
  cull(): void {
    this.culler.cull();
  }

  /** A copy of the last cull's visibility list. */
  visibleNodes(): Int32Array {
    const { refs, count } = this.culler.color.list;
    return refs.array.slice(0, count);
  }

  /** A copy of the last cull's light list. */
  visibleLights(): Int32Array {
    const { array, length } = this.culler.lights;
    return array.slice(0, length);
  }

  /** A copy of the draws of one pass, or of the three colour passes, in order. Culls first if anything has changed. */
  getDraws(pass?: PassName): Draw[] {
    return copyDraws(this.culler, pass);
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

  /** The volume behind the rectangle between two corners of the picture, for `queryFrustum`. */
  frustumFromPixels(x0: number, y0: number, x1: number, y1: number): Frustum {
    const xs = [checkNumber('x0', x0), checkNumber('x1', x1)].sort((a, b) => a - b);
    const ys = [checkNumber('y0', y0), checkNumber('y1', y1)].sort((a, b) => a - b);
    const { count, values } = this.viewpoint().frustumOfRect(new Planes(), xs[0], ys[0], xs[1], ys[1]);
    return { planes: Array.from({ length: count }, (_, i) => [...values.subarray(i * 4, i * 4 + 4)]) };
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
  moveCamera(position: Vec3, quaternion: Quat, height?: number): void {
    this.culler.assertLive();
    this.culler.rig.move(position, quaternion, height);
    this.culler.changed = true;
  }

  /** @internal */
  viewpoint(): Viewpoint {
    this.culler.assertLive();
    return this.culler.rig.read(new Viewpoint());
  }
}
