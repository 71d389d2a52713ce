import type { NodeHandle } from '../../base/handles.ts';
import { addScaled } from '../../base/vectors.ts';
import type { Light } from '../../graph/components/light.ts';
import { isHidden } from '../../graph/visibility.ts';
import { rigidPose } from '../../graph/world-space.ts';
import { WORLD } from '../../kernels/layout.ts';
import { Planes, pointDepth } from '../../spatial/planes.ts';
import { Culler } from '../culler.ts';
import type { Cascade, LightingFeed, PlacedProbe, ProbeView } from '../lighting-feed.ts';
import type { Pass } from '../pass.ts';
import type { DrawList, RenderFeed } from '../render-feed.ts';
import { splitDepths } from './cascades.ts';
import { type LightStage, lightStageOf } from './light-stage.ts';

interface Sun {
  /** Of all cascades but the last, whose casters are those of the light's own shadow pass. */
  readonly passes: Pass[];
  cascades: Cascade[];
  cullCount: number;
}

/** Shows a view's lights, casters and probes to a renderer. */
export class Lighting implements LightingFeed {
  private readonly culler: Culler;
  private readonly stage: LightStage;
  private readonly feedOf: (culler: Culler) => RenderFeed;
  private readonly suns = new Map<NodeHandle, Sun>();
  private readonly frustum = new Planes();

  constructor(culler: Culler, feedOf: Lighting['feedOf']) {
    this.culler = culler;
    this.stage = lightStageOf(culler);
    this.feedOf = feedOf;
    culler.disposal.add(() => {
      for (const node of this.suns.keys()) this.forget(node);
    });
  }

  get lightCount(): number {
    return this.stage.lights.length;
  }

  get shadowCount(): number {
    return this.stage.shadows.size;
  }

  idOf(index: number): number {
    return this.stage.lights.array[index];
  }

  lightOf(index: number, pose: Float64Array): Light {
    const { graph } = this.culler.workshop;
    const node = this.idOf(index);
    const row = graph.handles.rowOfLive(node);
    const worlds = graph.worlds.values.array;
    const at = row * WORLD;
    const length = Math.sqrt(worlds[at + 2] ** 2 + worlds[at + 6] ** 2 + worlds[at + 10] ** 2);
    for (let axis = 0; axis < 3; axis++) {
      pose[axis] = worlds[at + axis * 4 + 3];
      pose[axis + 3] = worlds[at + axis * 4 + 2] / length;
    }
    if (!(length > 0 && length < Infinity)) pose.set(rigidPose(graph, row).frame[2], 3);
    return graph.lights.values.get(node) as Light;
  }

  castersOf(id: number): DrawList {
    return (this.stage.shadows.get(id) as Pass).queue;
  }

  cascadesOf(id: number): readonly Cascade[] {
    const { culler, suns } = this;
    for (const node of suns.keys()) if (!this.stage.shadows.has(node)) this.forget(node);
    const sun = suns.get(id) ?? { passes: [], cascades: [], cullCount: -1 };
    suns.set(id, sun);
    if (sun.cullCount === culler.cullCount) return sun.cascades;
    const box = this.sceneBox();
    const depths = box ? splitDepths(culler.eye, box, culler.settings.shadowDistance) : [];
    sun.cascades = depths.slice(1).map((far, i, all) => {
      if (i === all.length - 1) return { near: depths[i], far, casters: this.castersOf(id) };
      sun.passes[i] ??= culler.makePass('shadow');
      return { near: depths[i], far, casters: this.stage.cullCasters(sun.passes[i], id, { far }) };
    });
    sun.cullCount = culler.cullCount;
    return sun.cascades;
  }

  get probeCount(): number {
    return this.culler.workshop.graph.probes.count;
  }

  listProbes(): PlacedProbe[] {
    const { graph } = this.culler.workshop;
    const frustum = this.culler.eye.frustum(this.frustum);
    const listed: PlacedProbe[] = [];
    for (const [id, probe] of graph.probes.values) {
      const row = graph.handles.rowOfLive(id);
      if (isHidden(graph, row) || graph.chunks?.detachedRootOf(row)) continue;
      const { position } = rigidPose(graph, row);
      let plane = 0;
      while (plane < frustum.count && pointDepth(frustum, plane, position) >= -probe.range) plane++;
      if (plane === frustum.count) listed.push({ id, position, probe });
    }
    return listed;
  }

  createProbeView(): ProbeView {
    const culler = new Culler(this.culler.workshop, this.culler.settings);
    return {
      feed: this.feedOf(culler),
      aim: ({ position, probe: { near, far } }, forward, up) => {
        // One face must not inherit levels of detail from the one before.
        culler.settings = { ...this.culler.settings, lodHysteresis: 0 };
        const target = addScaled(position, forward, 1);
        culler.rig.setCamera({ position, target, up, fovY: Math.PI / 2, aspect: 1, near, far });
        culler.changed = true;
      },
      dispose: () => culler.dispose(),
    };
  }

  private forget(node: NodeHandle): void {
    for (const pass of this.suns.get(node)?.passes ?? []) pass.dispose();
    this.suns.delete(node);
  }

  /** Around all that the index holds. */
  private sceneBox(): number[] | null {
    const { regions, origin } = this.culler.workshop.index;
    const { length, floats } = regions.summarise(regions.outermost, origin.array);
    return length > 0 ? Array.from(floats.subarray(0, 6), (value, i) => value + origin.array[i % 3]) : null;
  }
}
