import type { NodeHandle } from '../../base/handles.ts';

/** What a roster keeps for a chunk, or for all that is in none. */
export interface ChunkEntry {
  readonly root: NodeHandle;
  readonly number: number;
  slots: number;
  /** Those of its slots that have a blended part. */
  readonly blended: Set<number>;
  /** Those that have a skin or morph weights. They are in no `blended`. */
  readonly deformed: Set<number>;
}

/** Gives small numbers to the chunks that have slots, so that a set of them is a few bits. */
export class ChunkNumbers {
  readonly byNumber: ChunkEntry[] = [{ root: 0, number: 0, slots: 0, blended: new Set(), deformed: new Set() }];
  private readonly byRoot = new Map<NodeHandle, ChunkEntry>();
  private readonly free: number[] = [];

  find(root: NodeHandle): ChunkEntry | undefined {
    return root === 0 ? this.byNumber[0] : this.byRoot.get(root);
  }

  join(root: NodeHandle): ChunkEntry {
    let entry = this.find(root);
    if (!entry) {
      entry = {
        root,
        number: this.free.pop() ?? this.byNumber.length,
        slots: 0,
        blended: new Set(),
        deformed: new Set(),
      };
      this.byNumber[entry.number] = entry;
      this.byRoot.set(root, entry);
    }
    entry.slots++;
    return entry;
  }

  leave(entry: ChunkEntry): void {
    if (--entry.slots > 0 || entry.root === 0) return;
    this.byRoot.delete(entry.root);
    this.free.push(entry.number);
  }
}
