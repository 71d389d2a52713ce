import type { RenderFeed } from '../view/render-feed.ts';
import type { GpuContext } from './device/gpu-context.ts';
import { GpuScene } from './gpu-scene.ts';
import { Replicas } from './replicas.ts';
import { Supplies } from './supplies.ts';
import { GpuView } from './view/gpu-view.ts';

/** All that a renderer holds on one device. When the device goes, this goes whole, and the scenes fill a new one. */
export class Residents {
  readonly gpu: GpuContext;
  readonly views: Replicas<RenderFeed, GpuView>;
  readonly scenes: Replicas<RenderFeed['instances'], GpuScene>;

  constructor(gpu: GpuContext, sampleCount: number) {
    const supplies = new Supplies(gpu);
    this.gpu = gpu;
    this.scenes = new Replicas((source) => new GpuScene(supplies, source));
    this.views = new Replicas((feed) => new GpuView(supplies, this.scenes.of(feed.instances), feed, sampleCount));
  }

  dispose(): void {
    this.views.dispose();
    this.scenes.dispose();
    this.gpu.freeAll();
  }
}
