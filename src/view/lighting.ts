import type { NodeHandle } from '../base/handles.ts';
import { addScaled } from '../base/vectors.ts';
import type { Light } from '../graph/components/light.ts';
import { isHidden } from '../graph/visibility.ts';
import { rigidPose } from '../graph/world-space.ts';
import { WORLD } from '../kernels/layout.ts';
import { Planes } from '../spatial/planes.ts';
import { splitDepths } from './cascades.ts';
import { casterVolume } from './caster-volume.ts';
import type { Culler } from './culler.ts';
import type { Cascade, LightingFeed, PlacedProbe, ProbeView } from './lighting-feed.ts';
import type { Pass } from './pass.ts';
import type { DrawList } from './render-feed.ts';

interface Sun {
  /** Of all cascades but the last, whose casters are those of the light's own shadow pass. */
  readonly passes: Pass[];
  cascades: Cascade[];
  cullCount: number;
}

/** Shows a view's lights, casters and probes to a renderer. It does nothing until one asks. */
export class Lighting implements LightingFeed {
  private readonly culler: Culler;
  private readonly createCuller: () => Culler;
  private readonly suns = new Map<NodeHandle, Sun>();
  private readonly frustum = new Planes();
  private readonly volume = new Planes();

  constructor(culler: Culler, createCuller: () => Culler) {
    this.culler = culler;
    this.createCuller = createCuller;
  }

  get lightCount(): number {
    return this.culler.lights.length;
  }

  get shadowCount(): number {
    return this.culler.shadows.size;
  }

  idOf(index: number): number {
    return this.culler.lights.array[index];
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
    return (this.culler.shadows.get(id) as Pass).queue;
  }

  cascadesOf(id: number): readonly Cascade[] {
    const { culler, suns } = this;
    for (const node of suns.keys()) if (!culler.shadows.has(node)) this.forget(node);
    const sun = suns.get(id) ?? { passes: [], cascades: [], cullCount: -1 };
    suns.set(id, sun);
    if (sun.cullCount === culler.cullCount) return sun.cascades;
    const box = this.sceneBox();
    const depths = box ? splitDepths(culler.eye, box, culler.settings.shadowDistance) : [];
    sun.cascades = depths.slice(1).map((far, i, all) => {
      if (i === all.length - 1) return { near: depths[i], far, casters: this.castersOf(id) };
      sun.passes[i] ??= culler.makePass('shadow');
      return { near: depths[i], far, casters: this.cullCasters(sun.passes[i], id, far) };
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
      if (isHidden(graph, row) || graph.chunks.detachedRootOf(row) !== 0) continue;
      const { position } = rigidPose(graph, row);
      let plane = 0;
      while (plane < frustum.count && frustum.pointDepth(plane, position) >= -probe.range) plane++;
      if (plane === frustum.count) listed.push({ id, position, probe });
    }
    return listed;
  }

  createProbeView(): ProbeView {
    const feed = this.createCuller();
    return {
      feed,
      aim: ({ position, probe: { near, far } }, forward, up) => {
        // One face must not inherit levels of detail from the one before.
        feed.settings = { ...this.culler.settings, lodHysteresis: 0 };
        const target = addScaled(position, forward, 1);
        feed.rig.setCamera({ position, target, up, fovY: Math.PI / 2, aspect: 1, near, far });
        feed.changed = true;
      },
      dispose: () => feed.dispose(),
    };
  }

  dispose(): void {
    for (const node of this.suns.keys()) this.forget(node);
  }

  private forget(node: NodeHandle): void {
    for (const pass of this.suns.get(node)?.passes ?? []) pass.dispose();
    this.suns.delete(node);
  }

  private cullCasters({ list, queue }: Pass, node: NodeHandle, depth: number): DrawList {
    const { workshop, eye, settings } = this.culler;
    const { graph } = workshop;
    const pose = rigidPose(graph, graph.handles.rowOfLive(node));
    const light = graph.lights.values.get(node) as Light;
    list.gather(
      casterVolume(light, pose, eye.frustum(this.frustum, { far: depth }), this.volume),
      pose.frame[2],
      eye,
      settings,
    );
    list.chooseLevels(eye);
    queue.build(list, eye);
    return queue;
  }

  /** Around all that the index holds. */
  private sceneBox(): number[] | null {
    const { regions, origin } = this.culler.workshop.index;
    const { length, floats } = regions.summarise(regions.outermost, origin.array);
    return length > 0 ? Array.from(floats.subarray(0, 6), (value, i) => value + origin.array[i % 3]) : null;
  }
}
