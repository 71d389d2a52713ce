import type { Light } from '../../graph/components/light.ts';
import type { RenderFeed } from '../../view/render-feed.ts';
import { cellOf } from '../camera/cells.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import type { ShadowPlacement } from '../shadows/shadow-maps.ts';

/** `Light` of lights.wgsl. */
const LIGHT_FLOATS = 20;
const KINDS = { directional: 1, point: 2, spot: 3 } as const;
const MIN_SLOTS = 4;
/** Past this many separate runs of changed lights, one write over them all is cheaper than a call for each. */
const MOST_WRITES = 32;

/**
 * The lights of a view, in a storage buffer. A light keeps its slot while it stays in view, and its position is a cell
 * and an offset, so a camera move uploads only the lights that come or go.
 */
export class LightTable {
  /** Replaced when the lights outgrow it. */
  buffer: GPUBuffer;
  /** One more than the highest slot in use. */
  slotCount = 0;
  /** The depths in the view between which lie all the lights that have a range. */
  nearest = 0;
  deepest = 0;
  private readonly gpu: GpuContext;
  private readonly slotOfId = new Map<number, number>();
  /** Per slot, the id of its light or 0, and the update that last met it. */
  private readonly ids: number[] = [];
  private readonly met: number[] = [];
  private updates = 0;
  private floats = new Float32Array(MIN_SLOTS * LIGHT_FLOATS);
  private readonly changed: number[] = [];
  private readonly record = new Float32Array(LIGHT_FLOATS);
  private readonly pose = new Float64Array(6);

  constructor(gpu: GpuContext) {
    this.gpu = gpu;
    this.buffer = gpu.createBuffer('lights', this.floats.byteLength, BufferUsage.STORAGE);
  }

  /** Returns whether any light changed. */
  update({ lighting, eye }: RenderFeed, shadows: ReadonlyMap<number, ShadowPlacement>): boolean {
    const { ids, slotOfId, pose } = this;
    this.dropUnlisted(lighting);
    if (lighting.lightCount * LIGHT_FLOATS > this.floats.length) this.grow(lighting.lightCount);
    this.nearest = Infinity;
    this.deepest = -Infinity;
    for (let i = 0, free = 0; i < lighting.lightCount; i++) {
      const id = lighting.idOf(i);
      let slot = slotOfId.get(id);
      if (slot === undefined) {
        while (ids[free]) free++;
        slot = free;
        ids[slot] = id;
        slotOfId.set(id, slot);
      }
      const light = lighting.lightOf(i, pose);
      this.pack(light, shadows.get(id));
      this.store(slot);
      if (light.type === 'directional' || light.range === Infinity) continue;
      let depth = 0;
      for (let axis = 0; axis < 3; axis++) depth += (eye.position[axis] - pose[axis]) * eye.back[axis];
      this.nearest = Math.min(this.nearest, depth - light.range);
      this.deepest = Math.max(this.deepest, depth + light.range);
    }
    while (ids.length > 0 && !ids[ids.length - 1]) ids.pop();
    this.slotCount = ids.length;
    return this.send();
  }

  dispose(): void {
    this.gpu.free(this.buffer);
  }

  private dropUnlisted(lighting: RenderFeed['lighting']): void {
    const { ids, met, slotOfId } = this;
    const update = ++this.updates;
    // Gaps cost the clusters time, so a table that is mostly gaps starts again.
    const sparse = ids.length > 2 * lighting.lightCount + 32;
    for (let i = 0; i < lighting.lightCount && !sparse; i++) {
      const slot = slotOfId.get(lighting.idOf(i));
      if (slot !== undefined) met[slot] = update;
    }
    this.record.fill(0);
    for (let slot = 0; slot < ids.length; slot++) {
      if (!ids[slot] || met[slot] === update) continue;
      slotOfId.delete(ids[slot]);
      ids[slot] = 0;
      this.store(slot);
    }
  }

  private pack(light: Light, shadow: ShadowPlacement | undefined): void {
    const { record, pose } = this;
    const placed = light.type !== 'directional';
    for (let axis = 0; axis < 3; axis++) {
      const cell = cellOf(pose[axis]);
      record[axis] = placed ? cell : 0;
      record[4 + axis] = placed ? pose[axis] - cell : 0;
      record[8 + axis] = Math.min(light.color[axis] * light.intensity, 1e30);
      record[12 + axis] = pose[3 + axis];
    }
    record[3] = KINDS[light.type];
    record[7] = placed ? 1 / light.range : 0;
    record[11] = 0;
    record[15] = 1;
    if (light.type === 'spot') {
      const outer = Math.cos(light.outerAngle);
      // glTF's own floor of 0.001 would dim the whole of a cone that is narrower than 2.5°.
      const scale = 1 / Math.max(Math.cos(light.innerAngle) - outer, Math.min(0.001, (1 - outer) / 8), 1e-7);
      record[11] = scale;
      record[15] = -outer * scale;
    }
    record[16] = shadow?.first ?? 0;
    record[17] = shadow?.count ?? 0;
    record[18] = shadow?.slope ?? 0;
  }

  private store(slot: number): void {
    const { floats, record } = this;
    const at = slot * LIGHT_FLOATS;
    for (let i = 0; i < LIGHT_FLOATS; i++) {
      if (floats[at + i] === record[i]) continue;
      floats.set(record, at);
      this.changed.push(slot);
      return;
    }
  }

  /** A new buffer and a new copy agree: both are zeros. */
  private grow(count: number): void {
    const floats = new Float32Array(Math.ceil(count * 1.5) * LIGHT_FLOATS);
    const buffer = this.gpu.createBuffer('lights', floats.byteLength, BufferUsage.STORAGE);
    this.gpu.free(this.buffer);
    this.floats = floats;
    this.buffer = buffer;
  }

  private send(): boolean {
    const { changed } = this;
    if (changed.length === 0) return false;
    changed.sort((a, b) => a - b);
    const starts = changed.filter((slot, i) => i === 0 || slot > changed[i - 1] + 1);
    const ends = changed.filter((slot, i) => i === changed.length - 1 || changed[i + 1] > slot + 1);
    const write = (first: number, last: number) =>
      this.gpu.write(
        this.buffer,
        first * LIGHT_FLOATS * 4,
        this.floats,
        first * LIGHT_FLOATS,
        (last + 1 - first) * LIGHT_FLOATS,
      );
    if (starts.length > MOST_WRITES) write(starts[0], ends[ends.length - 1]);
    else for (const [i, start] of starts.entries()) write(start, ends[i]);
    changed.length = 0;
    return true;
  }
}
