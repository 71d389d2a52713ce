import { IntList } from '../../base/int-list.ts';
import type { Bounds } from '../../base/vectors.ts';
import { changeSetsOf } from '../../graph/change-sets.ts';
import { KEY_MASK, MIRRORED } from '../../kernels/layout.ts';
import type { BitColumn } from '../../memory/bit-column.ts';
import type { ViewFeed } from '../feed/view-feed.ts';
import type { RenderFeed } from '../render-feed.ts';
import type { Workshop } from '../workshop.ts';
import { type ChunkEntry, ChunkNumbers } from './chunk-numbers.ts';
import { type DelegatingFeed, type Kind, type Roster, type RosterListener, tagOf } from './culling-feed.ts';
import { RemainderFeed } from './delegating-culler.ts';

// The flags of a key.
const QUEUED = 1;
const REDEFINED = 2;
const BLENDS = 4;
const DEFORMS = 8;

/** Starts a roster of the scene that `view` looks at. `listener` first hears of every slot that draws. */
export function openRoster(view: RenderFeed, listener: RosterListener): Roster {
  return new SceneRoster((view as ViewFeed).culler.workshop, listener);
}

/** Follows the key of each row's entry in the index, at a cost that follows what changed. */
export class SceneRoster implements Roster {
  readonly chunks = new ChunkNumbers();
  /** By slot. */
  readonly keys = new IntList();
  private readonly chunkNumbers = new IntList();
  /** By key. */
  private readonly counts = new IntList();
  private readonly flags = new IntList();
  private readonly queued = new IntList();
  private readonly changedDrawables = new Set<number>();
  private readonly changedRows: BitColumn;
  private readonly stopListening: () => void;
  private readonly workshop: Workshop;
  private readonly listener: RosterListener;

  constructor(workshop: Workshop, listener: RosterListener) {
    const { rows, drawables } = workshop.graph;
    this.workshop = workshop;
    this.listener = listener;
    this.changedRows = changeSetsOf(workshop.graph).open(null);
    rows.vacancySets.push(this.changedRows);
    this.stopListening = drawables.changes.add((id) => this.changedDrawables.add(id));
  }

  /** The scene must be up to date. */
  update(): void {
    const { keys, chunkNumbers, changedRows } = this;
    const { rows, drawables } = this.workshop.graph;
    for (const byKey of [this.counts, this.flags]) byKey.reserve(drawables.byId.length * 2);
    for (const bySlot of [keys, chunkNumbers]) bySlot.reserve(rows.limit);
    // Sorting the rows closes their holes, and so lowers the limit.
    for (let slot = rows.limit; slot < keys.length; slot++) this.assign(slot, 0, 0);
    keys.length = rows.limit;
    for (let count = rows.takeBatch(changedRows, 0); count > 0; count = rows.takeBatch(changedRows, count)) {
      for (let i = 0; i < count; i++) this.follow(rows.batch.array[i]);
    }
    if (this.changedDrawables.size > 0) this.followDrawables();
  }

  drainKeys(visit: (key: number, slots: number, redefined: boolean) => void): void {
    const { queued, counts, flags } = this;
    for (; queued.length > 0; queued.length--) {
      const key = queued.array[queued.length - 1];
      visit(key, counts.array[key], (flags.array[key] & REDEFINED) !== 0);
      flags.array[key] &= BLENDS | DEFORMS;
    }
  }

  kindOf(key: number): Kind {
    const { bounds, anchor, renderer, deformer, bulk } = this.workshop.graph.drawables.get(key >> 1);
    // On no layer, the renderer's own cull passes it by.
    if (deformer || bulk) return { bounds: bounds as Bounds, anchor, layers: 0, castShadow: false, levels: [] };
    const levels = this.levelsOf(key).map(({ error, bins }) => ({
      error,
      bins: bins.filter(({ pass }) => pass !== 'blended'),
    }));
    return { bounds: bounds as Bounds, anchor, layers: renderer.layers, castShadow: renderer.castShadow, levels };
  }

  delegate(view: RenderFeed): DelegatingFeed {
    return new RemainderFeed((view as ViewFeed).culler, this);
  }

  dispose(): void {
    const { changeSets, rows } = this.workshop.graph;
    this.stopListening();
    rows.vacancySets.splice(rows.vacancySets.indexOf(this.changedRows), 1);
    changeSets?.close(this.changedRows);
  }

  private follow(slot: number): void {
    const { graph, index } = this.workshop;
    const entry = index.entries.array[slot];
    if (entry === 0) this.assign(slot, 0, 0);
    else this.assign(slot, index.pool.key(entry) & KEY_MASK, graph.handles.handleOfRow.array[slot]);
  }

  private assign(slot: number, key: number, node: number): void {
    const { chunks } = this;
    const oldKey = this.keys.array[slot];
    const root = key === 0 ? 0 : (this.workshop.graph.chunks?.rootOf(slot) ?? 0);
    let chunk = chunks.byNumber[this.chunkNumbers.array[slot]];
    if (key !== oldKey || root !== chunk.root) {
      if (oldKey !== 0) {
        this.count(oldKey, -1);
        if (chunk.blended.size > 0) chunk.blended.delete(slot);
        if (chunk.deformed.size > 0) chunk.deformed.delete(slot);
        chunks.leave(chunk);
      }
      chunk = key === 0 ? chunks.byNumber[0] : chunks.join(root);
      if (key !== 0) {
        if (this.counts.array[key] === 0) this.classify(key);
        this.count(key, 1);
        this.enlist(slot, key, chunk);
      }
      this.keys.array[slot] = key;
      this.chunkNumbers.array[slot] = chunk.number;
    }
    this.listener.slotChanged(slot, key, tagOf(node), chunk.number);
  }

  private count(key: number, change: number): void {
    this.counts.array[key] += change;
    if ((this.flags.array[key] & QUEUED) === 0) this.queued.push(key);
    this.flags.array[key] |= QUEUED;
  }

  /** Returns whether the CPU's share of the key has changed. */
  private classify(key: number): boolean {
    const blends = this.levelsOf(key).some(({ bins }) => bins.some(({ pass }) => pass === 'blended'));
    const { deformer, bulk } = this.workshop.graph.drawables.get(key >> 1);
    const share = deformer || bulk ? DEFORMS : blends ? BLENDS : 0;
    const changes = (this.flags.array[key] & (BLENDS | DEFORMS)) ^ share;
    this.flags.array[key] ^= changes;
    return changes !== 0;
  }

  private enlist(slot: number, key: number, chunk: ChunkEntry): void {
    if (this.flags.array[key] & BLENDS) chunk.blended.add(slot);
    else if (this.flags.array[key] & DEFORMS) chunk.deformed.add(slot);
  }

  private levelsOf(key: number) {
    const { graph, bins } = this.workshop;
    const drawable = graph.drawables.get(key >> 1);
    return [drawable, ...drawable.levels].map(({ id, error }) => ({
      error,
      bins: bins.of((id << 1) | (key & MIRRORED)),
    }));
  }

  private followDrawables(): void {
    let reclassified = false;
    for (const id of this.changedDrawables) {
      for (let key = id * 2; key < id * 2 + 2; key++) {
        if (this.counts.array[key] === 0) continue;
        this.count(key, 0);
        this.flags.array[key] |= REDEFINED;
        if (this.classify(key)) reclassified = true;
      }
    }
    this.changedDrawables.clear();
    if (reclassified) this.enlistAll();
  }

  /** One pass over a column, however many kinds have changed. */
  private enlistAll(): void {
    const { keys, chunkNumbers } = this;
    const { byNumber } = this.chunks;
    for (const { blended, deformed } of byNumber) {
      blended.clear();
      deformed.clear();
    }
    for (let slot = 1; slot < keys.length; slot++)
      this.enlist(slot, keys.array[slot], byNumber[chunkNumbers.array[slot]]);
  }
}
