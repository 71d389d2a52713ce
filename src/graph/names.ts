import type { NodeHandle } from '../base/handles.ts';
import { INDEX_MASK } from '../kernels/layout.ts';
import type { Hierarchy } from './hierarchy.ts';
import { NamePages } from './name-pages.ts';
import type { NodeHandles } from './node-handles.ts';

/** Scanning this many siblings is as quick as looking one up. */
const FEW = 32;

/** The children of one wide parent, by name and in order, and each one's place among those of its name. */
interface Directory {
  readonly byName: Map<string, NodeHandle[]>;
  readonly ordinals: Map<NodeHandle, number>;
}

/** Node names, and the search for a child by name. A scene with no names pays for none. */
export class Names {
  private readonly byIndex = new NamePages();
  /** By the parent's handle, 0 for the roots. Made on the first search, and dropped on an edit too costly to follow. */
  private readonly directories = new Map<NodeHandle, Directory>();
  private readonly handles: NodeHandles;
  private readonly hierarchy: Hierarchy;

  constructor(handles: NodeHandles, hierarchy: Hierarchy) {
    this.handles = handles;
    this.hierarchy = hierarchy;
  }

  get inUse(): boolean {
    return this.byIndex.inUse;
  }

  get(row: number): string {
    return this.byIndex.get(this.handle(row) & INDEX_MASK);
  }

  /** For a row that is not linked to a parent. */
  assign(row: number, name: string): void {
    this.byIndex.set(this.handle(row) & INDEX_MASK, name);
  }

  rename(row: number, name: string): void {
    this.leaving(row);
    this.assign(row, name);
    this.joined(row);
  }

  /** Call it after linking the row to its parent. */
  joined(row: number): void {
    if (this.directories.size === 0) return;
    const parent = this.handle(this.hierarchy.parent(row));
    const directory = this.directories.get(parent);
    if (!directory) return;
    if (this.hierarchy.nextSibling(row) !== 0 && directory.byName.has(this.get(row))) this.directories.delete(parent);
    else this.append(directory, row);
  }

  /** Call it before unlinking the row from its parent. */
  leaving(row: number): void {
    if (this.directories.size === 0) return;
    const parent = this.handle(this.hierarchy.parent(row));
    const directory = this.directories.get(parent);
    if (!directory) return;
    const namesakes = directory.byName.get(this.get(row)) ?? [];
    if (namesakes.at(-1) !== this.handle(row)) {
      this.directories.delete(parent);
      return;
    }
    directory.ordinals.delete(this.handle(row));
    namesakes.pop();
    if (namesakes.length === 0) directory.byName.delete(this.get(row));
  }

  forget(row: number): void {
    this.assign(row, '');
    if (this.directories.size > 0) this.directories.delete(this.handle(row));
  }

  /** How many earlier siblings have the row's name. */
  ordinal(row: number): number {
    const { hierarchy } = this;
    const parent = hierarchy.parent(row);
    const name = this.get(row);
    let ordinal = 0;
    for (let at = hierarchy.firstChild(parent), seen = 0; at !== row; at = hierarchy.nextSibling(at)) {
      if (++seen > FEW) return this.directory(parent).ordinals.get(this.handle(row)) ?? 0;
      if (this.get(at) === name) ordinal++;
    }
    return ordinal;
  }

  /** The child of that name that has `ordinal` namesakes before it, or 0. */
  child(parent: number, name: string, ordinal: number): number {
    const { hierarchy } = this;
    let left = ordinal;
    for (let at = hierarchy.firstChild(parent), seen = 0; at !== 0; at = hierarchy.nextSibling(at)) {
      if (++seen > FEW) return this.handles.find(this.directory(parent).byName.get(name)?.[ordinal] ?? 0);
      if (this.get(at) === name && left-- === 0) return at;
    }
    return 0;
  }

  clear(): void {
    this.byIndex.clear();
    this.directories.clear();
  }

  private handle(row: number): NodeHandle {
    return this.handles.handleOfRow.array[row];
  }

  private directory(parent: number): Directory {
    let directory = this.directories.get(this.handle(parent));
    if (!directory) {
      directory = { byName: new Map(), ordinals: new Map() };
      const { hierarchy } = this;
      for (let at = hierarchy.firstChild(parent); at !== 0; at = hierarchy.nextSibling(at)) this.append(directory, at);
      this.directories.set(this.handle(parent), directory);
    }
    return directory;
  }

  private append({ byName, ordinals }: Directory, row: number): void {
    const namesakes = byName.get(this.get(row));
    if (namesakes) ordinals.set(this.handle(row), namesakes.push(this.handle(row)) - 1);
    else byName.set(this.get(row), [this.handle(row)]);
  }
}
