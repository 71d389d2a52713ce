import { grown } from '../../base/grown.ts';
import { INDEX_MASK } from '../../kernels/layout.ts';
import { instancesOf } from '../../view/feed/instance-source.ts';
import type { SlotChanges } from '../../view/render-feed.ts';
import type { Workshop } from '../../view/workshop.ts';

/** Two words for each node, by the index of its handle. All passes share them, so a pass keeps only what it draws. */
export class Marks {
  /**
   *   | the key with which the pass being updated sees the node, until a batch claims it; else 0 |
   *   | the revision in which the node last changed                                              |
   */
  words = new Int32Array(0);
  revision = 0;
  private readonly changes: SlotChanges;
  private readonly workshop: Workshop;
  private isRaised = false;

  constructor(workshop: Workshop) {
    this.workshop = workshop;
    this.changes = instancesOf(workshop.graph).trackChanges();
  }

  /** The scene must be up to date. */
  update(): void {
    const needed = this.workshop.graph.handles.rowOfIndex.capacity * 2;
    if (needed > this.words.length) this.words = grown(this.words, needed);
    this.isRaised = false;
    this.changes.drain(this.stamp);
  }

  dispose(): void {
    this.changes.dispose();
    this.words = new Int32Array(0);
  }

  private readonly stamp = (first: number, count: number): void => {
    if (!this.isRaised) this.revision++;
    this.isRaised = true;
    const { words, revision } = this;
    const nodes = this.workshop.graph.handles.handleOfRow.array;
    for (let row = first; row < first + count; row++) words[(nodes[row] & INDEX_MASK) * 2 + 1] = revision;
  };
}
