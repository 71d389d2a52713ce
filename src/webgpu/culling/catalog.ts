// A kind's words in `details`:
//   | casts shadow | level count |
//   | error | first part | end of parts |          for each level
//   | batch | part | clusters | triangles |        for each part of each level; clusters is 0 unless it is merged
import type { Kind, Roster, RosterListener } from '../../view/gpu-driven/culling-feed.ts';
import { openRoster } from '../../view/gpu-driven/scene-roster.ts';
import type { RenderFeed } from '../../view/render-feed.ts';
import { CLUSTER_WORDS, clustersOf, MAX_MERGED_CLUSTERS } from '../draws/merging.ts';
import type { GpuBin, SceneDraws } from '../paths/scene-draws.ts';
import { RangeAllocator } from '../tables/range-allocator.ts';
import { WordTable } from '../tables/word-table.ts';
import { type Batch, Batches } from './batches.ts';

const SLOT_WORDS = 2;
const KIND_WORDS = 8;
const HEADER_WORDS = 2;
const LEVEL_WORDS = 3;
const PART_WORDS = 4;

/** A kind that is in the tables. */
interface Entry {
  readonly firstWord: number;
  readonly words: number;
  readonly uses: { readonly bin: GpuBin; readonly batch: Batch }[];
  slots: number;
  /** The most that one slot takes of a list, over its levels. */
  listWords: number;
  /** The numbers of slots for which its parts may stay merged, or apart. */
  fewestSlots: number;
  mostSlots: number;
}

/** What each slot of a scene draws, in tables for cull.wgsl. The scene's GPU-driven views share it. */
export class Catalog implements RosterListener {
  readonly roster: Roster;
  readonly slots: WordTable;
  readonly kinds: WordTable;
  readonly details: WordTable;
  readonly batches: Batches;
  /** Enough for a list that has every slot in it. */
  listWords = 0;
  private readonly scene: SceneDraws;
  private readonly tables: readonly WordTable[];
  private readonly entries = new Map<number, Entry>();
  private readonly ranges = new RangeAllocator(Infinity);

  constructor(scene: SceneDraws, view: RenderFeed) {
    const { gpu, scatterWords } = scene.supplies;
    this.scene = scene;
    this.slots = new WordTable(gpu, 'keys of slots', scatterWords);
    this.kinds = new WordTable(gpu, 'kinds of mesh', scatterWords);
    this.details = new WordTable(gpu, 'levels and parts', scatterWords);
    this.batches = new Batches(new WordTable(gpu, 'batches', scatterWords));
    this.tables = [this.slots, this.kinds, this.details, this.batches.table];
    this.roster = openRoster(view, this);
  }

  slotChanged(slot: number, key: number, tag: number, chunk: number): void {
    this.slots.set(slot * SLOT_WORDS + 1, chunk);
    this.slots.set(slot * SLOT_WORDS, (tag << 24) | key);
  }

  /** Uploads what the roster has found since the last call. */
  sync(): void {
    this.roster.drainKeys(this.followKey);
    this.slots.reserve(this.scene.instances.source.slotLimit * SLOT_WORDS);
    this.scene.geometries.flush();
    for (const table of this.tables) table.flush();
  }

  dispose(): void {
    this.roster.dispose();
    for (const entry of this.entries.values()) this.release(entry);
    for (const table of this.tables) table.dispose();
  }

  private readonly followKey = (key: number, slots: number, redefined: boolean): void => {
    const old = this.entries.get(key);
    if (old && !redefined && slots >= old.fewestSlots && slots <= old.mostSlots) {
      this.listWords += (slots - old.slots) * old.listWords;
      old.slots = slots;
      return;
    }
    // The new one comes first, so that the geometries and batches of both stay where they are.
    if (slots > 0) this.entries.set(key, this.add(key, this.roster.kindOf(key), slots));
    else this.entries.delete(key);
    if (old) this.release(old);
  };

  private add(key: number, kind: Kind, slots: number): Entry {
    const { scene, details } = this;
    // First, as it refuses a geometry that is too large.
    const levels = kind.levels.map(({ bins }) => bins.map((bin) => scene.binOf(bin)));
    const words = levels.reduce((sum, bins) => sum + LEVEL_WORDS + bins.length * PART_WORDS, HEADER_WORDS);
    const firstWord = this.ranges.allocate(words);
    const entry: Entry = { firstWord, words, uses: [], slots, listWords: 0, fewestSlots: 1, mostSlots: Infinity };
    this.writeKind(key, kind, firstWord);
    details.set(firstWord, +kind.castShadow);
    details.set(firstWord + 1, levels.length);
    let part = firstWord + HEADER_WORDS + levels.length * LEVEL_WORDS;
    for (const [level, bins] of levels.entries()) {
      const at = firstWord + HEADER_WORDS + level * LEVEL_WORDS;
      details.setFloat(at, kind.levels[level].error);
      details.set(at + 1, part);
      let listWords = 0;
      for (const bin of bins) {
        listWords += this.addPart(entry, bin, part);
        part += PART_WORDS;
      }
      details.set(at + 2, part);
      entry.listWords = Math.max(entry.listWords, listWords);
    }
    this.listWords += slots * entry.listWords;
    return entry;
  }

  /** Returns how much of a list one instance of it takes. */
  private addPart(entry: Entry, bin: GpuBin, at: number): number {
    const { details } = this;
    const clusters = clustersOf(bin.geometry);
    const mostMerged = Math.floor(MAX_MERGED_CLUSTERS / clusters);
    const merged = entry.slots <= mostMerged;
    // It merges again only at half of that, lest one node that comes and goes change the draws in every frame.
    if (merged) entry.mostSlots = Math.min(entry.mostSlots, mostMerged);
    else entry.fewestSlots = Math.max(entry.fewestSlots, (mostMerged >> 1) + 1);
    const batch = this.batches.acquire(bin, merged);
    this.scene.geometries.hold(bin.geometry);
    entry.uses.push({ bin, batch });
    details.set(at, batch.id);
    details.set(at + 1, bin.part);
    details.set(at + 2, merged ? clusters : 0);
    details.set(at + 3, bin.geometry.triangleCount);
    return merged ? clusters * CLUSTER_WORDS : 1;
  }

  private writeKind(key: number, { bounds: { min, max }, anchor, layers }: Kind, firstDetail: number): void {
    const { kinds } = this;
    const at = key * KIND_WORDS;
    for (let axis = 0; axis < 3; axis++) {
      kinds.setFloat(at + axis, (min[axis] + max[axis]) / 2 - anchor[axis]);
      kinds.setFloat(at + 4 + axis, (max[axis] - min[axis]) / 2);
    }
    kinds.set(at + 3, layers);
    kinds.set(at + 7, firstDetail);
  }

  private release({ firstWord, words, uses, slots, listWords }: Entry): void {
    this.ranges.free(firstWord, words);
    this.listWords -= slots * listWords;
    for (const { bin, batch } of uses) {
      this.batches.release(batch);
      this.scene.geometries.drop(bin.geometry);
    }
  }
}
