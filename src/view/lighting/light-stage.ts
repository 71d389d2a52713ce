import type { NodeHandle } from '../../base/handles.ts';
import type { Light } from '../../graph/components/light.ts';
import { Planes } from '../../spatial/planes.ts';
import type { Culler, LightPlug } from '../culler.ts';
import { LevelChooser } from '../detail.ts';
import { Pass } from '../pass.ts';
import type { RenderQueue } from '../render-queue.ts';
import { Stance } from '../stance.ts';
import { casterVolume } from './caster-volume.ts';
import { LightList } from './light-list.ts';

/** Has each of the view's culls, from the next on, list its lights and build their shadow passes. */
export function lightStageOf(culler: Culler): LightStage {
  culler.lightStage ??= new LightStage(culler);
  return culler.lightStage as LightStage;
}

/** The lights that reach into one view, and the casters of each. */
export class LightStage implements LightPlug {
  readonly lights: LightList;
  /** By light. */
  readonly shadows = new Map<NodeHandle, Pass>();
  private readonly sunPasses = new WeakSet<Pass>();
  private readonly receivers = new Planes();
  private readonly casters = new Planes();
  private readonly lightPose = new Stance();
  private readonly shadowReach = { far: Infinity };
  /** Passes whose lights left the list, kept for the lights that enter it, since making one moves the heap's blocks. */
  private readonly spareShadows: Pass[] = [];
  /** Every shadow pass would choose the same level for a node, so they share one memory of it. */
  private readonly shadowLevels = new LevelChooser();
  private readonly shadowProxies = new LevelChooser();
  private readonly culler: Culler;

  constructor(culler: Culler) {
    this.culler = culler;
    this.lights = new LightList(culler.workshop);
    // With no light in the scene, the last cull has left nothing out.
    if (culler.workshop.graph.lights.count > 0) culler.changed = true;
    culler.disposal.add(() => {
      for (const pass of [...this.shadows.values(), ...this.spareShadows]) pass.dispose();
    });
  }

  cullLights(frustum: Planes): void {
    const { eye, settings, stats } = this.culler;
    const start = performance.now();
    // Unsigned, the mask would be boxed.
    this.lights.gather(frustum, eye.back, settings.layers | 0);
    const lit = performance.now();
    this.cullShadows();
    stats.shadowMs = performance.now() - lit;
    stats.lightMs = lit - start;
    stats.lightCount = this.lights.length;
  }

  lightsShadowedBy(node: NodeHandle, row: number): NodeHandle[] | undefined {
    if (this.shadows.size === 0) return undefined;
    const casting = [...this.shadows].filter(([, pass]) => pass.lists(node) && pass.drawsOf(row).length > 0);
    return casting.map(([light]) => light);
  }

  /**
   * Fills a pass with what can throw the light's shadow on the view, out to the depth `reach.far`. Levels are chosen by
   * the view's camera, since that is where their errors show.
   */
  cullCasters(pass: Pass, node: NodeHandle, reach: { readonly far: number }): RenderQueue {
    const { workshop, eye, settings } = this.culler;
    const { graph } = workshop;
    const pose = this.lightPose.follow(graph, graph.handles.rowOfLive(node));
    const light = graph.lights.values.get(node) as Light;
    const volume = casterVolume(light, pose, eye.frustum(this.receivers, reach), this.casters);
    return pass.cull(volume, pose.frame[2], eye, settings);
  }

  private cullShadows(): void {
    const { lights, shadows, shadowReach } = this;
    const { workshop, settings, stats } = this.culler;
    stats.shadowPassCount = stats.shadowDrawCount = 0;
    shadowReach.far = settings.shadowDistance;
    for (let i = 0; i < lights.length; i++) {
      const node = lights.array[i];
      const light = workshop.graph.lights.values.get(node) as Light;
      if (!light.castShadow) continue;
      stats.shadowPassCount++;
      stats.shadowDrawCount += this.cullCasters(this.shadowPassOf(node, light), node, shadowReach).drawCount;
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
    const { culler } = this;
    const known = this.shadows.get(node);
    const sun = type === 'directional';
    if (known && this.sunPasses.has(known) === sun) return known;
    if (known) this.retire(known);
    const pass = sun ? culler.makePass('shadow') : (this.spareShadows.pop() ?? new Pass(culler.workshop, 'shadow'));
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
}
