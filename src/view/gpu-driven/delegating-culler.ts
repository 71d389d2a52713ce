import { Culler } from '../culler.ts';
import { ViewFeed } from '../feed/view-feed.ts';
import { Pass } from '../pass.ts';
import type { QueueKind } from '../render-queue.ts';
import { Viewpoint } from '../viewpoint.ts';
import type { DelegatingFeed } from './culling-feed.ts';
import { RemainderList, RemainderQueue } from './remainder.ts';
import type { SceneRoster } from './scene-roster.ts';

const VECTORS = ['position', 'right', 'up', 'back'] as const;
const LENS = ['orthographic', 'minX', 'maxX', 'minY', 'maxY', 'near', 'far', 'width', 'height'] as const;

/**
 * Runs a view's stages for a renderer that culls meshes itself. It shares the view's camera and settings but none of
 * its lists, so that `view.cull`, `getDraws` and `explain` still see all.
 */
class DelegatingCuller extends Culler {
  readonly roster: SceneRoster;
  private readonly view: Culler;
  private readonly currentEye = new Viewpoint();

  constructor(view: Culler, roster: SceneRoster) {
    super(view.workshop, view.settings, view.rig);
    this.view = view;
    this.roster = roster;
  }

  /** The view's own `changed` is cleared by its own culls, so this looks at what it stands for. */
  override get isStale(): boolean {
    if (super.isStale || this.settings !== this.view.settings || this.rig.isBroken) return true;
    const { eye } = this;
    const now = this.rig.read(this.currentEye);
    return (
      LENS.some((name) => now[name] !== eye[name]) ||
      VECTORS.some((name) => now[name].some((value, axis) => value !== eye[name][axis]))
    );
  }

  override assertLive(): void {
    this.view.assertLive();
  }

  override cull(): void {
    this.changed ||= this.settings !== this.view.settings;
    this.settings = this.view.settings;
    super.cull();
  }

  override makePass(kind: QueueKind): Pass {
    const list = new RemainderList(this.workshop, kind, this);
    return new Pass(this.workshop, kind, list, new RemainderQueue(this.workshop, kind, list));
  }
}

export class RemainderFeed extends ViewFeed implements DelegatingFeed {
  constructor(view: Culler, roster: SceneRoster) {
    super(new DelegatingCuller(view, roster));
  }

  slotOf(node: number): number {
    const { handles, order } = this.culler.workshop.graph;
    return order.revision === this.culler.rowRevision ? handles.find(node) : 0;
  }

  dispose(): void {
    this.culler.dispose();
  }
}
