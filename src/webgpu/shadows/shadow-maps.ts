import type { Vec3 } from '../../base/vectors.ts';
import type { Light } from '../../graph/components/light.ts';
import type { DrawList, RenderFeed } from '../../view/render-feed.ts';
import type { CapDraws } from '../caps/cap-draws.ts';
import { formatsOf } from '../device/formats.ts';
import type { Frame } from '../device/frame.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import type { DrawSet } from '../draws/draw-state.ts';
import type { GpuSurfaces } from '../materials/gpu-surfaces.ts';
import { Feature } from '../materials/pipeline-key.ts';
import { cutFeature, SurfacePainter } from '../passes/surface-painter.ts';
import type { ViewDraws } from '../paths/view-draws.ts';
import type { FrameSettings } from '../settings.ts';
import { LampMaps } from './lamp-maps.ts';
import type { ShadowMap } from './map-array.ts';
import { SunMaps } from './sun-maps.ts';

/** Where a light's maps are, as `Light` of lights.wgsl has it. */
export interface ShadowPlacement {
  readonly first: number;
  readonly count: number;
  readonly slope: number;
}

export interface ShadowLight {
  readonly id: number;
  readonly light: Light;
  readonly position: Vec3;
  readonly back: Vec3;
}

/** Maps that are out of date, with their cameras set. */
export interface ShadowJob {
  readonly label: string;
  readonly casters: DrawList;
  readonly maps: readonly ShadowMap[];
  /** Whether the back of a single-sided face stops the light too. */
  readonly twoSided: boolean;
  /** Called once the maps are drawn with nothing missing. */
  done(): void;
}

/** What the two kinds of map plan with, and into. */
export interface ShadowPlan {
  readonly feed: RenderFeed;
  /** Rises with each cull of the feed, and with each new colour, whose alpha can cut a masked caster. */
  readonly revision: number;
  readonly settings: FrameSettings;
  readonly placements: Map<number, ShadowPlacement>;
  readonly jobs: ShadowJob[];
}

/** The shadow maps of one view. A map is drawn again only when what it shows may have changed. */
export class ShadowMaps {
  readonly suns: SunMaps;
  readonly lamps: LampMaps;
  /** By light. */
  readonly placements = new Map<number, ShadowPlacement>();
  private readonly gpu: GpuContext;
  private readonly surfaces: GpuSurfaces;
  private readonly painter: SurfacePainter;
  private readonly pose = new Float64Array(6);
  private work: { job: ShadowJob; set: DrawSet; caps: CapDraws | null; features: number; whole: boolean }[] = [];
  private textureRevision = 0;
  private cuts: object | null = null;

  constructor(gpu: GpuContext, cameraLayout: GPUBindGroupLayout, surfaces: GpuSurfaces) {
    this.gpu = gpu;
    this.surfaces = surfaces;
    this.suns = new SunMaps(gpu, cameraLayout);
    this.lamps = new LampMaps(gpu, cameraLayout);
    this.painter = new SurfacePainter(surfaces, 'shadow', false);
  }

  /** Gives the lights their maps, and readies the draws of those that are out of date. */
  plan(frame: Frame, feed: RenderFeed, draws: ViewDraws, settings: FrameSettings): void {
    const { placements, painter, surfaces } = this;
    // A texture can cut holes in a caster, and be replaced while its material stays.
    if (this.textureRevision !== surfaces.textureRevision || this.cuts !== feed.eye.cuts) this.lamps.invalidate();
    this.cuts = feed.eye.cuts;
    this.textureRevision = surfaces.textureRevision;

    placements.clear();
    const revision = feed.cullCount + feed.instances.colorRevision;
    const plan: ShadowPlan = { feed, revision, settings, placements, jobs: [] };
    const lights = this.castingLights(feed);
    this.suns.plan(
      plan,
      lights.filter(({ light }) => light.type === 'directional'),
    );
    this.lamps.plan(
      plan,
      lights.filter(({ light }) => light.type !== 'directional'),
    );
    painter.begin(frame, formatsOf(null, 1), 0);
    this.work = plan.jobs.map((job) => {
      const set = draws.prepare(job.casters);
      const { caps } = draws;
      const features = (job.twoSided ? Feature.TWO_SIDED : 0) | cutFeature(feed);
      painter.features = features;
      const hasCaps = !caps || (painter.request(caps.casters) && caps.caps.isWhole);
      return { job, set, caps, features, whole: painter.request(set) && hasCaps };
    });
  }

  encode(encoder: GPUCommandEncoder): void {
    const { painter } = this;
    for (const { job, set, caps, features, whole } of this.work.splice(0)) {
      encoder.pushDebugGroup(job.label);
      set.cull(encoder);
      painter.features = features;
      for (const { target, group } of job.maps) {
        const pass = encoder.beginRenderPass({
          label: job.label,
          colorAttachments: [],
          depthStencilAttachment: { view: target, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'store' },
        });
        painter.passGroup = group;
        set.drawOpaque(pass, painter);
        caps?.draw(pass, painter, true);
        pass.end();
        this.gpu.stats.shadowMapsDrawn++;
      }
      encoder.popDebugGroup();
      if (whole) job.done();
    }
  }

  dispose(): void {
    this.suns.dispose();
    this.lamps.dispose();
  }

  private castingLights({ lighting }: RenderFeed): ShadowLight[] {
    const { pose } = this;
    const lights: ShadowLight[] = [];
    for (let i = 0; i < lighting.lightCount && lights.length < lighting.shadowCount; i++) {
      const light = lighting.lightOf(i, pose);
      if (!light.castShadow) continue;
      lights.push({
        id: lighting.idOf(i),
        light,
        position: [pose[0], pose[1], pose[2]],
        back: [pose[3], pose[4], pose[5]],
      });
    }
    return lights;
  }
}
