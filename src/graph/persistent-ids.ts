import { checkName } from '../base/arguments.ts';
import { HelioError, quote } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { INDEX_MASK } from '../kernels/layout.ts';
import type { NodeHandles } from './node-handles.ts';
import { IdPacker, joinId, type PackedIds, splitId } from './packed-ids.ts';

/**
 * Strings that name a node for good. A node that was given none has the scene's random stem and its
 * own handle, which no other node ever gets; so those take no memory. Such ids from a file take 8 bytes.
 */
export class PersistentIds {
  private ownStem = '';
  private readonly given = new Map<NodeHandle, string>();
  private readonly owners = new Map<string, NodeHandle>();
  /** Per handle index, a place in `stems` and a serial; the serial is 0 for a node with no such id. */
  private inherited = new Int32Array(0);
  private readonly stems: string[] = [];
  private readonly placeOfStem = new Map<string, number>();
  /** For each of `stems`, its nodes by serial. Made by the first search. */
  private heirs: Map<number, NodeHandle>[] | null = null;
  private readonly handles: NodeHandles;

  constructor(handles: NodeHandles) {
    this.handles = handles;
  }

  /** 64 random bits: scenes made apart can be merged without their ids meeting. */
  get stem(): string {
    this.ownStem ||= Array.from(crypto.getRandomValues(new Uint32Array(2)), (word) =>
      word.toString(36).padStart(7, '0'),
    ).join('');
    return this.ownStem;
  }

  get(node: NodeHandle): string {
    const at = (node & INDEX_MASK) * 2;
    if (this.inherits(node)) return joinId(this.stems[this.inherited[at]], this.inherited[at + 1]);
    return this.given.get(node) ?? joinId(this.stem, node);
  }

  find(id: string): NodeHandle | null {
    const owner = this.owners.get(id);
    if (owner !== undefined) return owner;
    const [stem, serial] = splitId(id);
    if (serial === 0) return null;
    if (stem === this.ownStem) return this.handles.find(serial) !== 0 && this.get(serial) === id ? serial : null;
    const place = this.placeOfStem.get(stem);
    return place === undefined ? null : (this.listHeirs()[place]?.get(serial) ?? null);
  }

  /** Throws unless a new node may take `id`. */
  checkFree(id: string): void {
    if (!this.isFree(checkName('id', id)))
      throw new HelioError('INVALID_ARGUMENT', `the id ${quote(id)} is taken by another node`);
  }

  /** Gives a new node the id that its file has for it, unless another node has that. */
  offer(node: NodeHandle, id: string | undefined): void {
    if (id && this.isFree(id)) this.assign(node, id);
  }

  private isFree(id: string): boolean {
    const [stem, serial] = splitId(id);
    return this.find(id) === null && (serial === 0 || stem !== this.ownStem || this.handles.wasIssued(serial));
  }

  /** Throws if a node has one of the ids. */
  checkAllFree({ stems, stem, serial }: PackedIds): void {
    // Only an id that was given can have been given again.
    if (this.owners.size === 0) return;
    for (let i = 0; i < stem.length; i++) {
      const id = joinId(stems[stem[i]], serial[i]);
      if (this.owners.has(id)) this.checkFree(id);
    }
  }

  /** For a node that has only its generated id. */
  assign(node: NodeHandle, id: string): void {
    this.given.set(node, id);
    this.owners.set(id, node);
  }

  pack(nodes: Int32Array): PackedIds {
    const { inherited, stems, given, stem } = this;
    if (given.size === 0 && inherited.length === 0 && nodes.length > 0) {
      return { stems: [stem], stem: new Int32Array(nodes.length), serial: nodes.slice() };
    }
    const packer = new IdPacker(nodes.length);
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      const at = (node & INDEX_MASK) * 2;
      const id = given.size > 0 ? given.get(node) : undefined;
      if (id !== undefined) packer.set(i, ...splitId(id));
      else if (this.inherits(node)) packer.set(i, stems[inherited[at]], inherited[at + 1]);
      else packer.set(i, stem, node);
    }
    return packer;
  }

  /** `assign` for many nodes. The ids must differ, and be free. */
  unpack(nodes: Int32Array, { stems, stem, serial }: PackedIds): void {
    const places = new Int32Array(stems.length).fill(-1);
    for (let i = 0; i < nodes.length; i++) {
      const text = stems[stem[i]];
      if (serial[i] === 0 || text === this.ownStem) {
        if (serial[i] !== nodes[i]) this.assign(nodes[i], joinId(text, serial[i]));
        continue;
      }
      if (places[stem[i]] < 0) places[stem[i]] = this.placeStem(text);
      this.inherit(nodes[i], places[stem[i]], serial[i]);
    }
  }

  forget(node: NodeHandle): void {
    if (this.inherits(node)) {
      const at = (node & INDEX_MASK) * 2;
      this.heirs?.[this.inherited[at]].delete(this.inherited[at + 1]);
      this.inherited[at + 1] = 0;
    }
    const id = this.given.size > 0 ? this.given.get(node) : undefined;
    if (id === undefined) return;
    this.given.delete(node);
    this.owners.delete(id);
  }

  clear(): void {
    this.given.clear();
    this.owners.clear();
    this.inherited = new Int32Array(0);
    this.heirs = null;
  }

  private inherits(node: NodeHandle): boolean {
    const at = (node & INDEX_MASK) * 2 + 1;
    return at < this.inherited.length && this.inherited[at] !== 0;
  }

  private inherit(node: NodeHandle, place: number, serial: number): void {
    const at = (node & INDEX_MASK) * 2;
    if (at >= this.inherited.length) {
      const grown = new Int32Array(this.handles.rowOfIndex.capacity * 2);
      grown.set(this.inherited);
      this.inherited = grown;
    }
    this.inherited[at] = place;
    this.inherited[at + 1] = serial;
    this.heirs?.[place].set(serial, node);
  }

  private placeStem(stem: string): number {
    if (!this.placeOfStem.has(stem)) {
      this.placeOfStem.set(stem, this.stems.push(stem) - 1);
      this.heirs?.push(new Map());
    }
    return this.placeOfStem.get(stem) as number;
  }

  private listHeirs(): Map<number, NodeHandle>[] {
    if (this.heirs) return this.heirs;
    this.heirs = this.stems.map(() => new Map());
    for (const node of this.handles.handleOfRow.array) {
      const at = (node & INDEX_MASK) * 2;
      if (this.inherits(node)) this.heirs[this.inherited[at]].set(this.inherited[at + 1], node);
    }
    return this.heirs;
  }
}
