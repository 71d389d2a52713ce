import { IntList } from '../base/int-list.ts';
import { keyOfFloat } from '../base/radix-sort.ts';
import type { Bounds } from '../base/vectors.ts';
import { WORLD } from '../kernels/layout.ts';
import { Column } from '../memory/column.ts';
import type { FoundList } from '../spatial/frustum-walk.ts';
import type { QueueBin } from './bins.ts';
import type { Outlook } from './bulk-feed.ts';
import type { DrawList, Eye } from './render-feed.ts';
import type { Workshop } from './workshop.ts';

/**
 * `color`: opaque and masked bins by state, then blended items far to near.
 * `shadow`: opaque and masked triangles, by state.
 * `picking`: all that is pickable, by state, as nothing blends there.
 * `ghost`: all that is ghosted, by state, as only the nearest surface shows.
 */
export type QueueKind = DrawList['kind'];

const NONE: readonly QueueBin[] = [];
/** Per blended item: its slot, its drawable's render order, and where its bin is in `blendedBins`. */
const ITEM = 3;

/**
 * Turns a visibility list into instanced draws by one counting sort on its keys. The sort is stable,
 * so the list's rough order from near to far survives among instances, and among bins of equal state.
 */
export class RenderQueue implements DrawList {
  drawCount = 0;
  slotCount = 0;
  outlook!: Outlook;
  readonly bins: QueueBin[] = [];
  private readonly drawFirsts = new IntList();
  private readonly drawCounts = new IntList();
  private readonly slotColumn: Column<Int32Array>;
  private readonly met: QueueBin[] = [];
  /** How many entries each of the tally's keys has. */
  private readonly runs = new IntList();
  private readonly items = new IntList();
  private readonly blendedBins: QueueBin[] = [];
  readonly kind: QueueKind;
  protected readonly workshop: Workshop;

  constructor(workshop: Workshop, kind: QueueKind) {
    this.workshop = workshop;
    this.kind = kind;
    this.slotColumn = new Column(workshop.graph.machine.heap, Int32Array);
  }

  get firsts(): Int32Array {
    return this.drawFirsts.array;
  }

  get counts(): Int32Array {
    return this.drawCounts.array;
  }

  get slots(): Int32Array {
    return this.slotColumn.array;
  }

  /** The workshop must hold the list's tally, which this uses up. */
  build(list: FoundList & Outlook, eye: Eye): void {
    const { graph, tally } = this.workshop;
    this.outlook = list;
    const blendedCount = this.countBins();
    this.layOutBins();
    // A key's rows go to its first bin. Those of a key that has none are parked behind the draws.
    this.slotColumn.reserve(this.placeRuns(this.slotCount + blendedCount));
    graph.machine.kernels.scatterRows(
      list.refs.address,
      list.keys.address,
      list.count,
      tally.counts.address,
      graph.handles.rowOfIndex.address,
      this.slotColumn.address,
    );
    this.shareRuns(eye);
    if (blendedCount > 0) this.drawBlended();
    if (this.bins.length > this.drawCount) this.bins.length = this.drawCount;
  }

  dispose(): void {
    this.drawCount = this.slotCount = this.bins.length = this.met.length = 0;
    if (this.slotColumn.bytes > 0) this.slotColumn.resize(0);
  }

  protected binsOf(key: number): readonly QueueBin[] {
    const { bins, graph } = this.workshop;
    return this.kind === 'picking' && !graph.drawables.get(key >> 1).renderer.pickable ? NONE : bins.of(key);
  }

  /** Whether all of the bin's instances are one draw. */
  private batches(bin: QueueBin): boolean {
    if (this.kind === 'picking' || this.kind === 'ghost') return true;
    return bin.pass !== 'blended' && (this.kind === 'color' || bin.geometry.topology === 'triangles');
  }

  /** Counts the instances of each bin that batches, and returns the number of blended items. */
  private countBins(): number {
    const { tally, sorter, bins } = this.workshop;
    const keys = tally.keys.array;
    const counts = tally.counts.array;
    const build = ++bins.builds;
    let blendedCount = 0;
    sorter.clear();
    this.runs.reserve(tally.size);
    for (let i = 0; i < tally.size; i++) {
      const count = counts[keys[i]];
      const own = this.binsOf(keys[i]);
      this.runs.array[i] = count;
      for (let b = 0; b < own.length; b++) {
        const bin = own[b];
        if (!this.batches(bin)) {
          if (this.kind === 'color') blendedCount += count;
        } else if (bin.build === build) {
          bin.count += count;
        } else {
          bin.build = build;
          bin.count = count;
          this.met[sorter.keys.length] = bin;
          sorter.add(bin.stateKey, sorter.keys.length);
        }
      }
    }
    if (this.met.length > sorter.keys.length) this.met.length = sorter.keys.length;
    return blendedCount;
  }

  private layOutBins(): void {
    const { sorter } = this.workshop;
    sorter.sort();
    this.drawCount = this.slotCount = this.drawFirsts.length = this.drawCounts.length = 0;
    for (let i = 0; i < sorter.values.length; i++) {
      const bin = this.met[sorter.values.array[i]];
      bin.cursor = this.slotCount;
      this.addDraw(bin, bin.count);
    }
  }

  private addDraw(bin: QueueBin, count: number): void {
    this.bins[this.drawCount++] = bin;
    this.drawFirsts.push(this.slotCount);
    this.drawCounts.push(count);
    this.slotCount += count;
  }

  /** Turns each key's count into the slot where its run starts. Returns how many slots all the runs need. */
  private placeRuns(parkedFrom: number): number {
    const { tally, bins } = this.workshop;
    const keys = tally.keys.array;
    const cursors = tally.counts.array;
    let parked = parkedFrom;
    for (let i = 0; i < tally.size; i++) {
      const own = this.binsOf(keys[i]);
      if (own.length > 0 && own[0].build === bins.builds) {
        cursors[keys[i]] = own[0].cursor;
        own[0].cursor += this.runs.array[i];
      } else {
        cursors[keys[i]] = parked;
        parked += this.runs.array[i];
      }
    }
    return parked;
  }

  /** Copies each run to the other bins of its key, and lists the blended items. */
  private shareRuns(eye: Eye): void {
    const { tally, bins, sorter } = this.workshop;
    const keys = tally.keys.array;
    const { slots } = this;
    sorter.clear();
    this.items.length = 0;
    if (this.blendedBins.length > 0) this.blendedBins.length = 0;
    for (let i = 0; i < tally.size; i++) {
      const own = this.binsOf(keys[i]);
      const end = tally.counts.array[keys[i]];
      const start = end - this.runs.array[i];
      for (let b = 0; b < own.length; b++) {
        const bin = own[b];
        if (bin.build !== bins.builds) {
          if (this.kind === 'color') this.addItems(keys[i], bin, start, end, eye);
        } else if (b > 0) {
          for (let at = start; at < end; at++) slots[bin.cursor++] = slots[at];
        }
      }
    }
  }

  /** An item's depth is that of the centre of its vertices, wherever its node's pivot is. */
  private addItems(key: number, bin: QueueBin, start: number, end: number, { position, back }: Eye): void {
    const { graph, sorter } = this.workshop;
    const { items, slots } = this;
    const worlds = graph.worlds.values.array;
    const drawable = graph.drawables.get(key >> 1);
    const { renderOrder } = drawable.renderer;
    const { min, max } = (drawable.isDeformed ? drawable.bounds : bin.geometry.bounds) as Bounds;
    const x = (min[0] + max[0]) / 2;
    const y = (min[1] + max[1]) / 2;
    const z = (min[2] + max[2]) / 2;
    const binIndex = this.blendedBins.push(bin) - 1;
    for (let at = start; at < end; at++) {
      let behind = 0;
      for (let axis = 0, from = slots[at] * WORLD; axis < 3; axis++, from += 4) {
        const centre = worlds[from] * x + worlds[from + 1] * y + worlds[from + 2] * z + worlds[from + 3];
        behind += (centre - position[axis]) * back[axis];
      }
      sorter.add(keyOfFloat(behind), items.length);
      items.push(slots[at]);
      items.push(renderOrder + 32768);
      items.push(binIndex);
    }
  }

  /** Sorts by depth, then stably by render order. Neighbours of one bin still share a draw. */
  private drawBlended(): void {
    const { sorter } = this.workshop;
    const items = this.items.array;
    const count = this.items.length / ITEM;
    sorter.sort();
    for (let i = 0; i < count; i++) sorter.keys.array[i] = items[sorter.values.array[i] + 1];
    sorter.sort();
    const { slots } = this;
    for (let i = 0; i < count; i++) {
      const item = sorter.values.array[i];
      const bin = this.blendedBins[items[item + 2]];
      if (i === 0 || this.bins[this.drawCount - 1] !== bin) this.addDraw(bin, 0);
      slots[this.slotCount++] = items[item];
      this.drawCounts.array[this.drawCount - 1]++;
    }
  }
}
