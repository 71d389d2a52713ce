import { IntList } from '../../base/int-list.ts';
import type { Color } from '../../base/vectors.ts';
import { INDEX_MASK, WORLD } from '../../kernels/layout.ts';
import type { FoundList } from '../../spatial/frustum-walk.ts';
import { Batch, type Variant } from './batch.ts';
import type { Marks } from './marks.ts';
import type { PassContext } from './members.ts';
import { isSheared } from './placement.ts';

const PLAIN: Variant = { isSheared: false, isPainted: false, highlight: null };

const highlight: Color = [0.5, 0.5, 0.5, 0.5];

/** Sorts what one pass sees into batches, by changing those of its last cull. */
export class BatchTable {
  /** Those that had members when `dropEmpty` was last called, or have got some since. */
  readonly active: Batch[] = [];
  private readonly byKey: (Batch | undefined)[] = [];
  /** By key, then by variant: those of nodes that are sheared, painted or highlighted. */
  private readonly variants = new Map<number, Map<number, Batch>>();
  /** The indices of the marked nodes' handles. */
  private readonly found = new IntList();
  private revision = 0;
  private readonly context: PassContext;
  private readonly marks: Marks;

  constructor(context: PassContext, marks: Marks) {
    this.context = context;
    this.marks = marks;
  }

  /** Marks the nodes of a list with their keys, but for those that an earlier list had. `regroup` must follow. */
  mark(list: FoundList): void {
    const { found } = this;
    found.reserve(found.length + list.count);
    const marks = this.marks.words;
    const refs = list.refs.array;
    const keys = list.keys.array;
    const indices = found.array;
    const isFirst = found.length === 0;
    let { length } = found;
    for (let i = 0, { count } = list; i < count; i++) {
      const index = refs[i] & INDEX_MASK;
      if (!isFirst && marks[index * 2] !== 0) continue;
      marks[index * 2] = keys[i];
      indices[length++] = index;
    }
    found.length = length;
  }

  /** Each batch claims the marked nodes that it has already. The others join theirs, which clears the last marks. */
  regroup(): void {
    const { active, found } = this;
    const { words: marks, revision } = this.marks;
    let unclaimed = found.length;
    for (let i = 0; i < active.length; i++) {
      const { members, key } = active[i];
      members.sift(marks, key, this.revision);
      unclaimed -= members.count;
    }
    const indices = found.array;
    for (let i = 0; unclaimed > 0; i++) {
      const index = indices[i];
      const key = marks[index * 2];
      if (key === 0) continue;
      marks[index * 2] = 0;
      unclaimed--;
      const batch = this.batchOf(key, index);
      batch.members.add(index);
      if (batch.isActive) continue;
      batch.wake();
      active.push(batch);
    }
    found.length = 0;
    this.revision = revision;
    this.dropEmpty();
  }

  drawableChanged(id: number): void {
    const isGone = !this.context.graph.drawables.byId[id];
    for (let key = id * 2; key < id * 2 + 2; key++) {
      for (const batch of [this.byKey[key], ...(this.variants.get(key)?.values() ?? [])]) {
        if (isGone) batch?.release();
        else if (batch) batch.isStale = true;
      }
    }
  }

  /** Frees the batches that have been empty since the last sweep. */
  sweep(): void {
    const { byKey } = this;
    for (let key = 0; key < byKey.length; key++) if (byKey[key]?.expire()) byKey[key] = undefined;
    for (const [key, variants] of this.variants) {
      for (const [variant, batch] of variants) if (batch.expire()) variants.delete(variant);
      if (variants.size === 0) this.variants.delete(key);
    }
  }

  dispose(): void {
    for (const batch of this.byKey) batch?.release();
    for (const variants of this.variants.values()) for (const batch of variants.values()) batch.release();
  }

  private dropEmpty(): void {
    const { active } = this;
    let kept = 0;
    for (let i = 0; i < active.length; i++) {
      active[i].isActive = active[i].members.count > 0;
      if (active[i].isActive) active[kept++] = active[i];
    }
    if (kept < active.length) active.length = kept;
  }

  private batchOf(key: number, index: number): Batch {
    const { byKey, context } = this;
    if (context.kind === 'color') {
      const { handles, worlds } = context.graph;
      const row = handles.rowOfIndex.array[index] & INDEX_MASK;
      const sheared = isSheared(worlds.values.array, row * WORLD);
      const highlighted = this.readHighlight(row);
      const painted = Boolean(context.source.coloring?.colorOf(row));
      if (sheared || painted || highlighted) return this.variantOf(key, sheared, painted, highlighted);
    }
    while (byKey.length <= key) byKey.push(undefined);
    byKey[key] ??= new Batch(context, key, PLAIN);
    return byKey[key];
  }

  /** Returns whether the row has one. */
  private readHighlight(row: number): boolean {
    const { highlights, subtreeHighlights } = this.context.source;
    const laidOver = subtreeHighlights?.colorAt(row);
    if (!laidOver && !highlights) return false;
    for (let i = 0; i < 4; i++) highlight[i] = laidOver ? laidOver[i] : (highlights as Float32Array)[row * 4 + i];
    return highlight[3] > 0;
  }

  /** Highlights that are equal in 7 bits a channel share a batch. */
  private variantOf(key: number, isSheared: boolean, isPainted: boolean, highlighted: boolean): Batch {
    let variant = +isSheared * 2 + +isPainted;
    for (let i = 0; i < 4; i++) {
      variant = (variant << 7) | (highlighted ? Math.ceil(Math.sqrt(Math.min(highlight[i], 1)) * 127) : 0);
    }
    const known = this.variants.get(key)?.get(variant);
    if (known) return known;
    const batch = new Batch(this.context, key, {
      isSheared,
      isPainted,
      highlight: highlighted ? [...highlight] : null,
    });
    this.variants.set(key, (this.variants.get(key) ?? new Map()).set(variant, batch));
    return batch;
  }
}
