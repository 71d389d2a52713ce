import { checkString } from '../base/arguments.ts';
import { HelioError, invalid, quote } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { NodeHandles } from './node-handles.ts';

/**
 * Strings that name a node for good. A node that was given none has the scene's random prefix and
 * its first handle, which no other node ever gets; so those take no memory.
 */
export class PersistentIds {
  private prefix = '';
  private readonly given = new Map<NodeHandle, string>();
  private readonly owners = new Map<string, NodeHandle>();
  private readonly handles: NodeHandles;

  constructor(handles: NodeHandles) {
    this.handles = handles;
  }

  get(node: NodeHandle): string {
    return this.given.get(node) ?? this.generate(node);
  }

  find(id: string): NodeHandle | null {
    const owner = this.owners.get(id);
    if (owner !== undefined) return owner;
    const node = this.parse(id);
    return this.handles.find(node) !== 0 && !this.given.has(node) ? node : null;
  }

  /** Throws unless a new node may take `id`. */
  checkFree(id: string): void {
    if (checkString('id', id) === '') throw invalid('id', 'a string that is not empty', id);
    const generatedFor = this.parse(id);
    if (this.find(id) !== null || (generatedFor !== 0 && !this.handles.wasIssued(generatedFor))) {
      throw new HelioError('INVALID_ARGUMENT', `the id ${quote(id)} is taken by another node`);
    }
  }

  assign(node: NodeHandle, id: string): void {
    this.given.set(node, id);
    this.owners.set(id, node);
  }

  forget(node: NodeHandle): void {
    const id = this.given.size > 0 ? this.given.get(node) : undefined;
    if (id === undefined) return;
    this.given.delete(node);
    this.owners.delete(id);
  }

  clear(): void {
    this.given.clear();
    this.owners.clear();
  }

  private generate(node: NodeHandle): string {
    // 64 random bits: scenes made apart can be merged without their ids meeting.
    this.prefix ||= Array.from(crypto.getRandomValues(new Uint32Array(2)), (word) =>
      word.toString(36).padStart(7, '0'),
    ).join('');
    return `${this.prefix}-${(node >>> 0).toString(36)}`;
  }

  /** The handle that `id` would be generated for, or 0. */
  private parse(id: string): NodeHandle {
    if (this.prefix === '' || !id.startsWith(this.prefix)) return 0;
    const node = Number.parseInt(id.slice(this.prefix.length + 1), 36) | 0;
    return this.generate(node) === id ? node : 0;
  }
}
