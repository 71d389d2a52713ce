import type { DrawList, RenderFeed } from '../../view/render-feed.ts';
import type { DrawSet } from './draw-state.ts';
import { QueuedDraws } from './queued-draws.ts';
import type { SceneDraws } from './scene-draws.ts';

/** Who finds what a view sees. */
export type Culling = 'auto' | 'cpu' | 'gpu';

/** The draws of one view's lists. */
export class ViewDraws {
  private readonly scene: SceneDraws;
  private readonly feed: RenderFeed;
  private readonly sets = new Map<DrawList, { draws: QueuedDraws; cullCount: number }>();

  constructor(scene: SceneDraws, feed: RenderFeed) {
    this.scene = scene;
    this.feed = feed;
  }

  refresh(_culling: Culling, _occlusion: boolean): RenderFeed {
    this.feed.refresh();
    return this.feed;
  }

  prepare(list: DrawList): DrawSet {
    const set = this.sets.get(list) ?? { draws: new QueuedDraws(this.scene), cullCount: -1 };
    this.sets.set(list, set);
    this.scene.instances.sync();
    if (set.cullCount !== this.feed.cullCount) set.draws.set(list);
    set.cullCount = this.feed.cullCount;
    return set.draws;
  }

  /** Call it after a frame's commands are submitted. */
  submitted(): void {}

  /** Call it in place of `submitted`, to wait until the statistics hold the GPU's counts of this very frame. */
  async counted(): Promise<void> {}

  dispose(): void {
    for (const { draws } of this.sets.values()) draws.dispose();
  }
}
