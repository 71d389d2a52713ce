import { HelioError } from '../base/errors.ts';
import type { Graph } from '../graph/graph.ts';
import type { Meter } from '../graph/plugs.ts';
import { liveStagesOf } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';
import type { CameraRig } from '../view/camera-rig.ts';
import type { Culler } from '../view/culler.ts';
import { cullerOf, type View } from '../view/view.ts';
import { emptyViewStats, type ViewStats } from '../view/view-stats.ts';

const CULL_TIMES = ['visibilityMs', 'lodMs', 'queueMs', 'lightMs', 'shadowMs'] as const;

/** The work that is counted for the scene, whichever view it was for. */
interface SceneWork {
  /** Calls of `scene.update`. */
  updateCount: number;
  /** In the hooks of scripts. */
  scriptsMs: number;
  /** For playing clips. */
  animationMs: number;
  /** For the physics engine's step, and the poses that go to and from it. */
  physicsMs: number;
  /** With the cameras of shot lists. */
  constraintsMs: number;
  /** For matrices and boxes, which are computed together. */
  transformMs: number;
  /** For keeping the spatial indexes. */
  indexMs: number;
  /** World matrices computed. */
  transformsUpdated: number;
  /** World boxes of mesh nodes computed. */
  boundsUpdated: number;
  /** Frames that `renderer.render` drew of any view of the scene. */
  renderCount: number;
  /** Their time on the CPU, less the updates and culls that they ran. */
  renderMs: number;
}

/** What was done between two takes. Times and the scene's counts are sums; a view's counts are of its last cull. */
export interface FrameProfile extends SceneWork, ViewStats {
  /** Culls of the view. */
  cullCount: number;
  /** Who found what the view sees. With `'gpu'`, the view's times and counts are of the share that the CPU keeps. */
  culling: 'cpu' | 'gpu';
}

/** Listens to the work that others ask of a scene, and causes none. */
export interface Profiler {
  /** What was done since the last take, for the scene and for one of its views. */
  take(view?: View): FrameProfile;
  /** With its last profiler gone, a scene takes no more measurements. */
  dispose(): void;
}

const noWork = (): SceneWork => ({
  updateCount: 0,
  scriptsMs: 0,
  animationMs: 0,
  physicsMs: 0,
  constraintsMs: 0,
  transformMs: 0,
  indexMs: 0,
  transformsUpdated: 0,
  boundsUpdated: 0,
  renderCount: 0,
  renderMs: 0,
});

/** Starts to measure each stage of the scene's frames, whoever runs them. */
export function createProfiler(scene: Scene): Profiler {
  const { graph } = liveStagesOf(scene);
  graph.plugs.meter ??= new SharedMeter();
  return new Account(graph, graph.plugs.meter as SharedMeter);
}

type Culls = ViewStats & Pick<FrameProfile, 'cullCount' | 'culling'>;

const noCulls = (culling: Culls['culling']): Culls => ({ ...emptyViewStats(), cullCount: 0, culling });

class Account implements Profiler {
  work = noWork();
  /** A renderer that culls on the GPU has a culler of its own, which shares the view's rig. */
  private readonly culls = new WeakMap<CameraRig, { cpu: Culls; gpu: Culls; last: Culls }>();
  private readonly graph: Graph;
  private readonly meter: SharedMeter;

  constructor(graph: Graph, meter: SharedMeter) {
    this.graph = graph;
    this.meter = meter;
    meter.accounts = [...meter.accounts, this];
  }

  addCull(culler: Culler): void {
    const sum = this.cullsOf(culler)['roster' in culler ? 'gpu' : 'cpu'];
    const before = CULL_TIMES.map((name) => sum[name]);
    Object.assign(sum, culler.stats).cullCount++;
    for (const [i, name] of CULL_TIMES.entries()) sum[name] += before[i];
  }

  take(view?: View): FrameProfile {
    if (!this.meter.accounts.includes(this)) throw new HelioError('DISPOSED', 'the profiler was disposed of');
    const own = view === undefined ? null : this.cullsOf(cullerOf(view));
    // A tool's own cull of a view that the GPU culls is no part of the frame.
    if (own) own.last = own.gpu.cullCount > 0 ? own.gpu : own.cpu.cullCount > 0 ? own.cpu : own.last;
    const profile = { ...this.work, ...(own?.last ?? noCulls('cpu')) };
    this.work = noWork();
    for (const sum of own ? [own.cpu, own.gpu] : []) {
      sum.cullCount = 0;
      for (const name of CULL_TIMES) sum[name] = 0;
    }
    return profile;
  }

  dispose(): void {
    const { meter, graph } = this;
    meter.accounts = meter.accounts.filter((each) => each !== this);
    if (meter.accounts.length === 0 && graph.plugs.meter === meter) graph.plugs.meter = null;
  }

  private cullsOf({ rig, stats }: Culler) {
    let own = this.culls.get(rig);
    if (!own) {
      const cpu = { ...noCulls('cpu'), ...stats };
      for (const name of CULL_TIMES) cpu[name] = 0;
      own = { cpu, gpu: noCulls('gpu'), last: cpu };
      this.culls.set(rig, own);
    }
    return own;
  }
}

class SharedMeter implements Meter {
  accounts: readonly Account[] = [];
  private lapStart = performance.now();
  /** When the frame that is being drawn began, moved on by the time of the other stages since. */
  private renderStart = 0;

  lap(part: Parameters<Meter['lap']>[0]): void {
    const now = performance.now();
    for (const { work } of this.accounts) {
      if (part === null) work.updateCount++;
      else work[part] += now - this.lapStart;
    }
    this.lapStart = now;
  }

  flushed(transformMs: number, indexMs: number, transforms: number, bounds: number): void {
    this.renderStart += transformMs + indexMs;
    for (const { work } of this.accounts) {
      work.transformMs += transformMs;
      work.indexMs += indexMs;
      work.transformsUpdated += transforms;
      work.boundsUpdated += bounds;
    }
  }

  culled(culler: Culler): void {
    for (const name of CULL_TIMES) this.renderStart += culler.stats[name];
    for (const account of this.accounts) account.addCull(culler);
  }

  rendering(starts: boolean): void {
    const now = performance.now();
    for (const { work } of starts ? [] : this.accounts) {
      work.renderCount++;
      work.renderMs += Math.max(now - this.renderStart, 0);
    }
    this.renderStart = now;
  }
}
