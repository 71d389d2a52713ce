import { length, subtract, type Vec3 } from '../../base/vectors.ts';
import type { Bin, DrawList, RenderFeed, SlotChanges } from '../../view/render-feed.ts';
import { packCamera } from '../camera/camera-uniform.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { BORDER_TEXELS, writeLampMatrix } from './light-cameras.ts';
import { MapArray } from './map-array.ts';
import type { ShadowLight, ShadowPlacement, ShadowPlan } from './shadow-maps.ts';

/** What each face of a point's cube looks against, in the order that shadows.wgsl expects. */
// biome-ignore format: a table
const FACE_BACKS: readonly Vec3[] = [[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1]];

/** A wider spot would spend its one map on its rim, so it takes a cube as a point does. */
const WIDEST_SPOT = Math.PI / 3;
const MAX_LAYERS = 256;

interface Lamp extends ShadowPlacement {
  /** What the maps show; null if they are out of date. */
  shown: { pose: number[]; bins: Bin[]; counts: Int32Array; slots: Int32Array } | null;
}

/** The maps of a view's points and spots. They do not depend on the camera, so they last until a caster changes. */
export class LampMaps {
  readonly array: MapArray;
  private readonly lamps = new Map<number, Lamp>();
  private changes: SlotChanges | null = null;
  /** 1 for each slot that has changed since the last plan. */
  private moved = new Uint8Array(0);
  private checked: { feed: RenderFeed; revision: number } | null = null;

  constructor(gpu: GpuContext, cameraLayout: GPUBindGroupLayout) {
    this.array = new MapArray(gpu, 'lamp shadows', cameraLayout);
  }

  plan({ feed, revision, settings, placements, jobs }: ShadowPlan, lights: ShadowLight[]): void {
    const { eye, lighting } = feed;
    const size = settings.shadowMapSize / 4;
    const gap = ({ position }: ShadowLight) => length(subtract(position, eye.position));
    const chosen = lights.sort((a, b) => gap(a) - gap(b) || a.id - b.id).slice(0, settings.maxShadowLights);
    this.assignLayers(chosen, size);
    this.dropOutdated(feed, revision, chosen);

    for (const { id, position, back } of chosen) {
      const lamp = this.lamps.get(id) as Lamp;
      placements.set(id, lamp);
      if (lamp.shown) continue;
      const maps = this.array.maps.slice(lamp.first, lamp.first + lamp.count);
      for (const [face, { camera }] of maps.entries()) {
        packCamera(eye, camera.floats);
        writeLampMatrix(eye, position, lamp.count > 1 ? FACE_BACKS[face] : back, lamp.slope, camera.floats);
        camera.send();
      }
      const casters = lighting.castersOf(id);
      const done = () => {
        const { bins, counts, slots, drawCount, slotCount } = casters;
        lamp.shown = {
          pose: [...position, ...back],
          bins: bins.slice(0, drawCount),
          counts: counts.slice(0, drawCount),
          slots: slots.slice(0, slotCount),
        };
      };
      // A lamp usually sits inside a bulb of its own, whose faces all point away from it.
      jobs.push({ label: `shadow of light ${id}`, casters, maps, twoSided: false, done });
    }
  }

  invalidate(): void {
    for (const lamp of this.lamps.values()) lamp.shown = null;
  }

  dispose(): void {
    this.array.dispose();
    this.changes?.dispose();
  }

  /** A light keeps its layers for as long as it is chosen, and a new one takes the first gap that fits. */
  private assignLayers(chosen: ShadowLight[], size: number): void {
    const { lamps } = this;
    const border = size / (size - 2 * BORDER_TEXELS);
    const shapes = new Map(
      chosen.map(({ id, light }) => {
        const narrow = light.type === 'spot' && light.outerAngle <= WIDEST_SPOT;
        return [id, { count: narrow ? 1 : 6, slope: (narrow ? Math.tan(light.outerAngle) : 1) * border }];
      }),
    );
    for (const [id, { count, slope }] of lamps) {
      if (shapes.get(id)?.count !== count || shapes.get(id)?.slope !== slope) lamps.delete(id);
    }
    let end = 0;
    for (const [id, shape] of shapes) {
      const lamp = lamps.get(id) ?? { ...shape, first: this.findGap(shape.count), shown: null };
      lamps.set(id, lamp);
      end = Math.max(end, lamp.first + lamp.count);
    }
    if (end > MAX_LAYERS) {
      // Only gaps can lead here, and starting again leaves none.
      lamps.clear();
      this.assignLayers(chosen, size);
    } else if (this.array.reserve(size, end)) this.invalidate();
  }

  private findGap(count: number): number {
    let at = 0;
    for (const taken of [...this.lamps.values()].sort((a, b) => a.first - b.first)) {
      if (taken.first - at >= count) break;
      at = taken.first + taken.count;
    }
    return at;
  }

  private dropOutdated(feed: RenderFeed, revision: number, chosen: ShadowLight[]): void {
    const { instances, lighting } = feed;
    if (chosen.length === 0) {
      this.changes?.dispose();
      this.changes = this.checked = null;
      return;
    }
    if (this.checked?.feed === feed && this.checked.revision === revision) return;
    this.checked = { feed, revision };
    this.changes ??= instances.trackChanges();
    if (this.moved.length < instances.slotLimit) this.moved = new Uint8Array(Math.ceil(instances.slotLimit * 1.5));
    const { moved } = this;
    let [low, high] = [moved.length, 0];
    this.changes.drain((first, count) => {
      for (let slot = first; slot < first + count; slot++) moved[slot] = 1;
      low = Math.min(low, first);
      high = first + count;
    });
    for (const light of chosen) {
      const lamp = this.lamps.get(light.id) as Lamp;
      if (!this.stillShows(lamp, light, lighting.castersOf(light.id))) lamp.shown = null;
    }
    moved.fill(0, low, high);
  }

  private stillShows({ shown }: Lamp, { position, back }: ShadowLight, casters: DrawList): boolean {
    const { bins, counts, slots, drawCount, slotCount } = casters;
    if (!shown || shown.bins.length !== drawCount || shown.slots.length !== slotCount) return false;
    return (
      [...position, ...back].every((value, i) => value === shown.pose[i]) &&
      // A billboard turns with the camera.
      shown.bins.every((bin, i) => bin === bins[i] && !bin.billboard && shown.counts[i] === counts[i]) &&
      shown.slots.every((slot, i) => slot === slots[i] && this.moved[slot] === 0)
    );
  }
}
