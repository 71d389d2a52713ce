import type { Culler } from '../culler.ts';
import type { CapList } from '../cut-feed.ts';
import { Lighting } from '../lighting/lighting.ts';
import { pickingQueueOf } from '../picking-queue.ts';
import type { DrawList, Eye, InstanceSource, RenderFeed } from '../render-feed.ts';
import { suggestViewport } from '../steering.ts';
import { cullerOf, type View } from '../view.ts';
import { instancesOf } from './instance-source.ts';

const feeds = new WeakMap<Culler, ViewFeed>();

/** One for each view, however many renderers draw it. Throws for what is no live view. */
export function feedOf(view: View): RenderFeed {
  const culler = cullerOf(view);
  return feeds.get(culler) ?? new ViewFeed(culler);
}

/** Shows what a view's stages produced to a renderer. */
export class ViewFeed implements RenderFeed {
  readonly culler: Culler;
  readonly eye: Eye;
  readonly draws: DrawList;
  readonly lighting: Lighting;
  readonly instances: InstanceSource;

  constructor(culler: Culler) {
    this.culler = culler;
    this.eye = culler.eye;
    this.draws = culler.color.queue;
    this.lighting = new Lighting(culler, (other) => new ViewFeed(other));
    this.instances = instancesOf(culler.workshop.graph);
    feeds.set(culler, this);
  }

  get isStale(): boolean {
    return this.culler.isStale;
  }

  get cullCount(): number {
    return this.culler.cullCount;
  }

  get ghosts(): DrawList | null {
    return this.culler.ghosts;
  }

  assertLive(): void {
    this.culler.assertLive();
  }

  refresh(): void {
    this.culler.refresh();
  }

  suggestViewport(width: number, height: number): void {
    suggestViewport(this.culler, width, height);
  }

  pickingQueue(): DrawList {
    return pickingQueueOf(this.culler);
  }

  caps(mayLeaveSome = false): CapList | null {
    const { workshop, settings } = this.culler;
    return this.eye.cuts?.capsOn(workshop.scene, settings.layers, mayLeaveSome) ?? null;
  }

  copyNodesBySlot(): Int32Array {
    const { handles, rows } = this.culler.workshop.graph;
    return handles.handleOfRow.array.slice(0, rows.limit);
  }

  onDispose(listener: () => void): () => void {
    const stops = [this.culler.disposal.add(listener), this.instances.onDispose(listener)];
    return () => {
      for (const stop of stops) stop();
    };
  }
}
