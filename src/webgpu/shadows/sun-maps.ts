import type { RenderFeed } from '../../view/render-feed.ts';
import { packCamera } from '../camera/camera-uniform.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { Uniform } from '../device/uniform.ts';
import { writeCascadeMatrix } from './light-cameras.ts';
import { MapArray } from './map-array.ts';
import type { ShadowLight, ShadowPlan } from './shadow-maps.ts';

/** `cascades` of shadows.wgsl: four for each of four suns. */
const MAX_SUNS = 4;
const CASCADE_FLOATS = 20;
const MAX_CASCADES = 16;

/** A cascade gives way to the next over this share of its depth. */
const FADE = 0.1;

/** The cascades of a view's directional lights. They follow the camera, so each cull outdates them. */
export class SunMaps {
  readonly array: MapArray;
  readonly cascades: Uniform;
  /** Per map, what it was drawn from. */
  private shown: ({ feed: RenderFeed; revision: number } | undefined)[] = [];

  constructor(gpu: GpuContext, cameraLayout: GPUBindGroupLayout) {
    this.array = new MapArray(gpu, 'sun shadows', cameraLayout);
    this.cascades = new Uniform(gpu, 'cascades', MAX_CASCADES * CASCADE_FLOATS);
  }

  plan({ feed, revision, settings, placements, jobs }: ShadowPlan, lights: ShadowLight[]): void {
    if (lights.length === 0) return;
    const { eye, lighting } = feed;
    const size = settings.shadowMapSize;
    const suns = lights.slice(0, MAX_SUNS).map((sun) => ({ ...sun, cascades: lighting.cascadesOf(sun.id) }));
    const total = suns.reduce((sum, { cascades }) => sum + cascades.length, 0);
    if (this.array.reserve(size, total)) this.shown = [];

    let next = 0;
    for (const { id, back, cascades } of suns) {
      placements.set(id, { first: next, count: cascades.length, slope: 0 });
      let from = cascades[0]?.near;
      for (const [i, { near, far, casters }] of cascades.entries()) {
        const layer = next++;
        const map = this.array.maps[layer];
        const fadeFrom = far - (far - near) * FADE;
        packCamera(eye, map.camera.floats);
        const texel = writeCascadeMatrix(eye, back, from, far, size, map.camera.floats);
        this.cascades.floats.set(map.camera.floats.subarray(0, 16), layer * CASCADE_FLOATS);
        this.cascades.floats.set([fadeFrom, far, texel], layer * CASCADE_FLOATS + 16);
        from = fadeFrom;
        if (this.shown[layer]?.feed === feed && this.shown[layer].revision === revision) continue;
        map.camera.send();
        const done = () => {
          this.shown[layer] = { feed, revision };
        };
        this.shown[layer] = undefined;
        jobs.push({ label: `shadow of light ${id}, cascade ${i}`, casters, maps: [map], twoSided: true, done });
      }
    }
    this.cascades.send();
  }

  dispose(): void {
    this.array.dispose();
    this.cascades.dispose();
  }
}
