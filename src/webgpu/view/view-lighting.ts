import type { RenderFeed } from '../../view/render-feed.ts';
import { CAMERA_FLOATS, packCamera } from '../camera/camera-uniform.ts';
import { Bindings } from '../device/bindings.ts';
import type { Frame } from '../device/frame.ts';
import { Uniform } from '../device/uniform.ts';
import type { Environment } from '../environment/environments.ts';
import { type FaceRenderer, Probes } from '../environment/probes.ts';
import { Clusters } from '../lights/clusters.ts';
import { LightTable } from '../lights/light-table.ts';
import type { GpuSurfaces } from '../materials/gpu-surfaces.ts';
import { Feature } from '../materials/pipeline-key.ts';
import type { ViewDraws } from '../paths/view-draws.ts';
import { type FrameSettings, TONE_MAPPINGS } from '../settings.ts';
import { ShadowMaps } from '../shadows/shadow-maps.ts';
import type { Supplies } from '../supplies.ts';
import type { Destination } from './targets.ts';

/** `Look` of look.wgsl. */
const LOOK_FLOATS = 8;

/** All that bind group 1 gives a view's colour passes: its camera, lights, shadows, environment and probes. */
export class ViewLighting {
  readonly probes: Probes;
  private readonly supplies: Supplies;
  private readonly camera: Uniform;
  private readonly look: Uniform;
  private readonly lights: LightTable;
  private readonly clusters: Clusters;
  private readonly shadows: ShadowMaps;
  private readonly bindings: Bindings;
  private environment: Environment;

  constructor(supplies: Supplies, surfaces: GpuSurfaces, createFaceRenderer: (feed: RenderFeed) => FaceRenderer) {
    const { gpu, layouts, environments } = supplies;
    this.supplies = supplies;
    this.camera = new Uniform(gpu, 'camera', CAMERA_FLOATS);
    this.look = new Uniform(gpu, 'look', LOOK_FLOATS);
    this.lights = new LightTable(gpu);
    this.clusters = new Clusters(gpu, supplies.assignLights);
    this.shadows = new ShadowMaps(gpu, layouts.camera, surfaces);
    this.probes = new Probes(gpu, environments.prefilter, createFaceRenderer);
    this.bindings = new Bindings(gpu, 'lighting', layouts.lighting);
    this.environment = environments.hold('studio');
  }

  /** The `Feature`s that the frame's pipelines need. A scene pays in its shaders for no other. */
  get features(): number {
    return (
      (this.lights.slotCount > 0 ? Feature.LIGHTS : 0) |
      (this.shadows.placements.size > 0 ? Feature.SHADOWS : 0) |
      (this.probes.count > 0 ? Feature.PROBES : 0)
    );
  }

  get group(): GPUBindGroup {
    const { environments, standIns, shadowSampler } = this.supplies;
    const { suns, lamps } = this.shadows;
    return this.bindings.of([
      this.camera.buffer,
      this.look.buffer,
      this.environment.view,
      environments.prefilter.sampler,
      environments.lobeTable,
      this.probes.maps ?? standIns.probeMaps,
      this.probes.uniform.buffer,
      this.clusters.grid.buffer,
      this.lights.buffer,
      this.clusters.buffer,
      suns.cascades.buffer,
      suns.array.view ?? standIns.shadowMaps,
      lamps.array.view ?? standIns.shadowMaps,
      shadowSampler,
    ]);
  }

  update(frame: Frame, feed: RenderFeed, draws: ViewDraws, { width, height }: Destination, settings: FrameSettings) {
    const { camera, lights, shadows } = this;
    packCamera(feed.eye, camera.floats);
    const turned = camera.send();
    shadows.plan(frame, feed, draws, settings);
    const relit = lights.update(feed, shadows.placements);
    this.clusters.update(feed.eye, width, height, lights, turned || relit);
  }

  /** `lit` tells whether any material in view takes light. */
  updateLook(settings: FrameSettings, lit: boolean): void {
    const { environments } = this.supplies;
    const { exposure, toneMapping, environmentIntensity, environmentRotation: turn } = settings;
    if (this.environment.source !== settings.environment) {
      const held = environments.hold(settings.environment);
      environments.release(this.environment);
      this.environment = held;
    }
    if (lit) environments.fillLobeTable();
    if ((lit || settings.sky) && environmentIntensity > 0) environments.fill(this.environment);
    const intensity = environmentIntensity * this.environment.scale;
    const curve = TONE_MAPPINGS.indexOf(toneMapping);
    this.look.floats.set([exposure, curve, intensity, settings.ghostOpacity, Math.cos(turn), Math.sin(turn)]);
    this.look.send();
  }

  encode(encoder: GPUCommandEncoder): void {
    this.clusters.encode(encoder, this.camera.buffer, this.lights);
    this.shadows.encode(encoder);
  }

  dispose(): void {
    for (const part of [this.camera, this.look, this.lights, this.clusters, this.shadows, this.probes]) part.dispose();
    this.supplies.environments.release(this.environment);
  }
}
