import { grown } from '../base/grown.ts';
import type { NodeHandle } from '../base/handles.ts';
import { INDEX_MASK } from '../kernels/layout.ts';
import type { NodeHandles } from './node-handles.ts';

/** The generated ids that nodes brought from other scenes, in 8 bytes each. */
export class InheritedIds {
  /** Per handle index, a place in `stems` and a serial; the serial is 0 for a node with no such id. */
  private pairs = new Int32Array(0);
  private readonly stems: string[] = [];
  private readonly placeOfStem = new Map<string, number>();
  /** For each of `stems`, its nodes by serial. Made by the first search. */
  private heirs: Map<number, NodeHandle>[] | null = null;
  private readonly handles: NodeHandles;

  constructor(handles: NodeHandles) {
    this.handles = handles;
  }

  /** 0 for a node with no such id. */
  serialOf(node: NodeHandle): number {
    const at = (node & INDEX_MASK) * 2 + 1;
    return at < this.pairs.length ? this.pairs[at] : 0;
  }

  /** The node must have a serial. */
  stemOf(node: NodeHandle): string {
    return this.stems[this.pairs[(node & INDEX_MASK) * 2]];
  }

  findHeir(stem: string, serial: number): NodeHandle | null {
    const place = this.placeOfStem.get(stem);
    return place === undefined ? null : (this.listHeirs()[place].get(serial) ?? null);
  }

  /** The number by which `inherit` knows a stem. */
  placeStem(stem: string): number {
    if (!this.placeOfStem.has(stem)) {
      this.placeOfStem.set(stem, this.stems.push(stem) - 1);
      this.heirs?.push(new Map());
    }
    return this.placeOfStem.get(stem) as number;
  }

  inherit(node: NodeHandle, place: number, serial: number): void {
    const at = (node & INDEX_MASK) * 2;
    if (at >= this.pairs.length) this.pairs = grown(this.pairs, this.handles.rowOfIndex.capacity * 2);
    this.pairs[at] = place;
    this.pairs[at + 1] = serial;
    this.heirs?.[place].set(serial, node);
  }

  forget(node: NodeHandle): void {
    if (this.serialOf(node) === 0) return;
    const at = (node & INDEX_MASK) * 2;
    this.heirs?.[this.pairs[at]].delete(this.pairs[at + 1]);
    this.pairs[at + 1] = 0;
  }

  private listHeirs(): Map<number, NodeHandle>[] {
    if (this.heirs) return this.heirs;
    this.heirs = this.stems.map(() => new Map());
    for (const node of this.handles.handleOfRow.array) {
      const serial = this.serialOf(node);
      if (serial !== 0) this.heirs[this.pairs[(node & INDEX_MASK) * 2]].set(serial, node);
    }
    return this.heirs;
  }
}
