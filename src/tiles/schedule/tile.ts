import type { NodeHandle } from '../../base/handles.ts';
import type { Part } from '../content/content.ts';
import type { Volume } from '../volume.ts';
import type { Layer } from './layer.ts';

/** What a load brings. */
export interface Loaded {
  readonly parts: readonly Part[];
  /** Further tiles that stand for this one: the root of an external tileset, or of an implicit subtree. */
  readonly links: readonly TileSource[];
  /** The memory that it will take in the scene. */
  readonly bytes: number;
  readonly warnings: readonly string[];
}

/** What the scheduler needs to know of a user's cell or a tileset's tile. All is in the layer's space. */
export interface TileSource {
  readonly name: string;
  readonly volume: Volume;
  /** How far the content strays from that of the children. */
  readonly error: number;
  /** Whether the children are drawn in place of the content, or beside it. */
  readonly replaced: boolean;
  /** The tile is wanted only within this distance of a camera. */
  readonly range?: number;
  /** The tile is wanted only while a camera is inside. */
  readonly requestVolume?: Volume;
  readonly load: ((signal: AbortSignal) => Promise<Loaded>) | null;
  /** May throw. The result is forgotten once it has gone unused. */
  readonly children: (() => readonly TileSource[]) | null;
}

//            ┌──────────── failed ←───┐
//            ↓                        │
//   idle → loading → entering → ready → leaving → idle
export type TileState = 'idle' | 'loading' | 'entering' | 'ready' | 'leaving' | 'failed';

/** A source, and how far its content has come. */
export class Tile {
  readonly source: TileSource;
  readonly layer: Layer;
  readonly parent: Tile | null;
  readonly depth: number;
  children: Tile[] | null = null;
  /** Why the children cannot be had. */
  fault: string | null = null;

  // Written by the loader
  state: TileState = 'idle';
  /** The content's chunk; 0 while idle. */
  node: NodeHandle = 0;
  /** The memory that is counted for it now. */
  held = 0;
  /** What the content took when it last came; 0 if it never has. */
  bytes = 0;
  /** Once ready: whether it brought something to draw, and further tiles. */
  hasParts = false;
  hasLinks = false;
  /** How many descendants are not idle. */
  busyBelow = 0;
  /** In a row. */
  failures = 0;
  failure = '';
  retryAt = 0;

  // Written by the selection. Each `…In` is the number of the last frame in which that held.
  wantedIn = -1;
  refinedIn = -1;
  deniedIn = -1;
  shownIn = -1;
  wantedAt = 0;
  refinedAt = 0;
  priority = 0;
  /** Whether an ancestor's content goes only once this tile can show all of its share. */
  mustCover = false;
  /** How many children cannot show theirs yet. */
  uncovered = 0;
  /** Whether an ancestor is drawn in its place. */
  eclipsed = false;

  constructor(source: TileSource, layer: Layer, parent: Tile | null) {
    this.source = source;
    this.layer = layer;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** Whether it is known to draw nothing itself. */
  get isEmpty(): boolean {
    return this.source.load === null || (this.state === 'ready' && !this.hasParts);
  }

  get isAwaited(): boolean {
    return this.source.load !== null && this.state !== 'ready';
  }

  get hasChildren(): boolean {
    return this.hasLinks || (this.source.children !== null && this.children?.length !== 0) || this.fault !== null;
  }

  get isReplaced(): boolean {
    return this.source.replaced && !this.hasLinks;
  }
}
