import { checkName } from '../base/arguments.ts';
import { HelioError, quote } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { InheritedIds } from './inherited-ids.ts';
import type { NodeHandles } from './node-handles.ts';
import { joinId, splitId } from './packed-ids.ts';

/**
 * Strings that name a node for good. A node that was given none has the scene's random stem and its
 * own handle, which no other node ever gets; so those take no memory.
 */
export class PersistentIds {
  /** Empty until `stem` is first read. */
  ownStem = '';
  readonly given = new Map<NodeHandle, string>();
  readonly owners = new Map<string, NodeHandle>();
  /** Null until nodes of another scene are loaded. */
  inherited: InheritedIds | null = null;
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
    const { inherited } = this;
    if (inherited?.serialOf(node)) return joinId(inherited.stemOf(node), inherited.serialOf(node));
    return this.given.get(node) ?? joinId(this.stem, node);
  }

  find(id: string): NodeHandle | null {
    const owner = this.owners.get(id);
    if (owner !== undefined) return owner;
    const [stem, serial] = splitId(id);
    if (serial === 0) return null;
    if (stem === this.ownStem) return this.handles.find(serial) !== 0 && this.get(serial) === id ? serial : null;
    return this.inherited?.findHeir(stem, serial) ?? null;
  }

  /** Throws unless a new node may take `id`. */
  checkFree(id: string): void {
    if (!this.isFree(checkName('id', id)))
      throw new HelioError('INVALID_ARGUMENT', `the id ${quote(id)} is taken by another node`);
  }

  isFree(id: string): boolean {
    const [stem, serial] = splitId(id);
    return this.find(id) === null && (serial === 0 || stem !== this.ownStem || this.handles.wasIssued(serial));
  }

  /** For a node that has only its generated id. */
  assign(node: NodeHandle, id: string): void {
    this.given.set(node, id);
    this.owners.set(id, node);
  }

  forget(node: NodeHandle): void {
    this.inherited?.forget(node);
    const id = this.given.size > 0 ? this.given.get(node) : undefined;
    if (id === undefined) return;
    this.given.delete(node);
    this.owners.delete(id);
  }

  clear(): void {
    this.given.clear();
    this.owners.clear();
    this.inherited = null;
  }
}

/** Gives a new node the id that its file has for it, unless another node has that. */
export function offerId(ids: PersistentIds, node: NodeHandle, id: string | undefined): void {
  if (id && ids.isFree(id)) ids.assign(node, id);
}
