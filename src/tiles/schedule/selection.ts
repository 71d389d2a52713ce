// Which tiles are wanted, and which of them are drawn.
//
// The trees are refined best first, by need, until the needs are met or the memory budget is spent. So a small budget
// costs the detail that shows least. The ancestors of a wanted tile are wanted too: there is always one to fall back on.
import { PriorityQueue } from '../../base/priority-queue.ts';
import type { Layer } from './layer.ts';
import type { Tile } from './tile.ts';

/** What was chosen in the last frame counts this much more, so that nothing flickers at a threshold. */
const HYSTERESIS = 1.1;
/** Bounds the work of a frame, whatever a file says. */
const MAX_WANTED_CELLS = 2 ** 15;
const TOP_PRIORITY = 1e30;

export interface SelectionHost {
  /** The memory that a tile takes, or is likely to. */
  bytesOf(tile: Tile): number;
  childrenOf(tile: Tile): readonly Tile[];
}

export class Selection {
  frame = 0;
  /** The most needed first, and each after its parent. */
  readonly wanted: Tile[] = [];
  /** The tiles that there was no room for, or for whose children. */
  readonly denied: Tile[] = [];
  /** Holds a tile that is not yet wanted to admit it, and a wanted one to refine it. */
  private readonly queue = new PriorityQueue<Tile>();
  private readonly host: SelectionHost;
  private room = 0;
  private now = 0;

  constructor(host: SelectionHost) {
    this.host = host;
  }

  choose(layers: Iterable<Layer>, budget: number, now: number): void {
    const { queue } = this;
    this.frame++;
    this.wanted.length = this.denied.length = 0;
    this.room = budget;
    this.now = now;
    for (const { root, viewers } of layers) if (viewers.length > 0) this.offer(root, TOP_PRIORITY);
    while (queue.size > 0) {
      const priority = -queue.leastPriority;
      const tile = queue.pop();
      if (tile.wantedIn === this.frame) this.refine(tile, priority);
      else if (this.fits(tile, this.host.bytesOf(tile), 1)) this.want(tile, priority, false);
    }
  }

  /** The tiles to draw. One that is replaced goes only when its descendants can show all that it does. */
  shown(): Tile[] {
    const { wanted, frame } = this;
    const isCoveredBelow = (tile: Tile): boolean => tile.refinedIn === frame && tile.uncovered === 0;
    for (let i = wanted.length - 1; i >= 0; i--) {
      const tile = wanted[i];
      if (!tile.mustCover) continue;
      const covers = tile.isEmpty
        ? !tile.hasChildren || isCoveredBelow(tile)
        : tile.state === 'ready' || (tile.isReplaced && isCoveredBelow(tile));
      if (covers) (tile.parent as Tile).uncovered--;
    }
    return wanted.filter((tile) => {
      const { parent } = tile;
      tile.eclipsed = parent !== null && (parent.eclipsed || (parent.shownIn === frame && parent.isReplaced));
      if (tile.eclipsed || tile.state !== 'ready' || !tile.hasParts) return false;
      if (tile.isReplaced && isCoveredBelow(tile)) return false;
      tile.shownIn = frame;
      return true;
    });
  }

  /** For a tile that comes or stays away by itself. */
  private offer(tile: Tile, need: number): void {
    const { layer, source } = tile;
    const lead = tile.wantedIn === this.frame - 1 ? HYSTERESIS : 1;
    const inRange = source.range === undefined ? need : layer.needInRange(source.volume, source.range * lead);
    const priority = Math.min(need * lead, inRange * lead, tile.parent?.priority ?? TOP_PRIORITY);
    if (priority > 1 && layer.admits(source)) this.queue.push(tile, -priority);
  }

  private fits(tile: Tile, bytes: number, count: number): boolean {
    if (bytes <= this.room && this.wanted.length + count <= MAX_WANTED_CELLS) {
      this.room -= bytes;
      return true;
    }
    tile.deniedIn = this.frame;
    this.denied.push(tile);
    return false;
  }

  private want(tile: Tile, priority: number, mustCover: boolean): void {
    tile.wantedIn = this.frame;
    tile.wantedAt = this.now;
    tile.priority = priority;
    tile.mustCover = mustCover;
    this.wanted.push(tile);
    if (!tile.hasChildren) return;
    const need = tile.layer.needForDetail(tile.source.volume, errorOf(tile));
    const lead = tile.refinedIn === this.frame - 1 ? HYSTERESIS : 1;
    const urgency = isBypassed(tile) ? priority : Math.min(priority, need * lead);
    if (urgency > 1) this.queue.push(tile, -urgency);
  }

  private refine(tile: Tile, priority: number): void {
    const { layer } = tile;
    // In an endless tree, children that cannot be wanted would outnumber the others eightfold.
    if (!tile.children && !this.fits(tile, 0, 1)) return;
    const children = this.host.childrenOf(tile);
    tile.refinedAt = this.now;
    if (children.length === 0) return;
    if (tile.isEmpty ? tile.mustCover : tile.isReplaced) {
      let bytes = 0;
      for (const child of children) {
        if (!layer.admits(child.source)) return;
        bytes += this.host.bytesOf(child);
      }
      if (!this.fits(tile, bytes, children.length)) return;
      for (const child of children) this.want(child, priority, true);
    } else {
      const error = errorOf(tile);
      for (const child of children) {
        this.offer(child, error === Infinity ? priority : layer.needForDetail(child.source.volume, error));
      }
    }
    tile.refinedIn = this.frame;
    tile.uncovered = children.length;
  }
}

const errorOf = (tile: Tile): number => (tile.hasLinks ? Infinity : tile.source.error);

/** Whether the tile needs its children whatever its error. */
function isBypassed(tile: Tile): boolean {
  if (errorOf(tile) === Infinity) return true;
  if (tile.isEmpty) return tile.mustCover;
  // They stand in for content that does not come. This goes one level deep, or a server that is down would be asked for all.
  return tile.failures > 0 && tile.isReplaced && !tile.parent?.failures;
}
