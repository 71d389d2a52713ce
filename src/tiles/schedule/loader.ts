import { HelioError, quote } from '../../base/errors.ts';
import type { Scene } from '../../scene/scene.ts';
import { Placement } from '../content/placement.ts';
import { backedOff, type Settings } from '../options.ts';
import type { SelectionHost } from './selection.ts';
import { type Loaded, Tile, type TileState } from './tile.ts';

interface Request {
  readonly controller: AbortController;
  readonly deadline: number;
  /** Waits here for the next frame, so that the scene changes only in `update`. */
  outcome: { loaded: Loaded } | { error: unknown } | null;
}

/** Unwanted content goes at once above this share of the budget, which leaves room for sizes that were guessed low. */
const CACHE_SHARE = 0.8;
/** The guess for the first contents of a layer. */
const FIRST_GUESS = 2 ** 18;
const MAX_CELL_DEPTH = 256;

/** Takes tiles through their states, and keeps the count of their memory. */
export class Loader implements SelectionHost {
  /** Of the content in the scene, and of that on its way. Never above the budget. */
  bytes = 0;
  /** The tiles that are not idle, by their nodes. */
  readonly busy = new Map<number, Tile>();
  /** Calls of the user's, for when the frame's work is done. */
  readonly notices: (() => void)[] = [];
  private readonly requests = new Map<Tile, Request>();
  private readonly placements = new Map<Tile, Placement>();
  private readonly entering = new Set<Tile>();
  private readonly leaving = new Set<Tile>();
  private readonly expanded = new Set<Tile>();
  /** The bytes that the first request in line lacked. */
  private shortfall = 0;
  private readonly scene: Scene;
  private readonly settings: Settings;

  constructor(scene: Scene, settings: Settings) {
    this.scene = scene;
    this.settings = settings;
  }

  /** Whether content is still leaving the scene. */
  get isUnloading(): boolean {
    return this.leaving.size > 0;
  }

  bytesOf(tile: Tile): number {
    if (tile.source.load === null) return 0;
    return tile.held || tile.bytes || Math.min(tile.layer.usualBytes || FIRST_GUESS, this.settings.memoryBudget / 16);
  }

  childrenOf(tile: Tile): readonly Tile[] {
    if (tile.children) return tile.children;
    this.expanded.add(tile);
    try {
      if (tile.depth >= MAX_CELL_DEPTH) throw tooDeep();
      tile.children = (tile.source.children?.() ?? []).map((source) => new Tile(source, tile.layer, tile));
    } catch (error) {
      tile.children = [];
      tile.fault = this.report(tile, error, 1, Infinity);
    }
    return tile.children;
  }

  /** Takes in what has arrived, failed or run out of time. */
  receive(now: number): void {
    for (const [tile, { outcome, deadline, controller }] of this.requests) {
      if (!outcome && now < deadline) continue;
      this.requests.delete(tile);
      if (!outcome || 'error' in outcome) controller.abort();
      if (!outcome) this.fail(tile, timedOut(tile, backedOff(this.settings.timeoutMs, tile.failures)), now);
      else if ('error' in outcome) this.fail(tile, outcome.error, now);
      else this.accept(tile, outcome.loaded, now);
    }
  }

  /** Moves content out of the scene and into it, by turns. Each gets one step, however little time there is. */
  work(deadline: number): void {
    const { entering, leaving } = this;
    if (entering.size + leaving.size === 0) return;
    // One that waits for a renderer is passed over until the next frame.
    const queue = entering.values();
    let next = queue.next().value;
    for (let started = performance.now(); next || leaving.size > 0; ) {
      const [gone] = leaving;
      if (gone && this.placementOf(gone).leave()) this.release(gone);
      if (next) this.enter(next);
      if (next && (next.state !== 'entering' || this.placementOf(next).waits)) next = queue.next().value;
      // The index follows now, so that its time counts against the budget.
      this.scene.stages.flush(false);
      // The next turn is likely to take as long as this one.
      const now = performance.now();
      if (now + (now - started) >= deadline) return;
      started = now;
    }
  }

  /** Cancels, evicts and forgets what `frame` does not want. */
  retire(frame: number, now: number): void {
    const { keepForMs, memoryBudget } = this.settings;
    const cached: Tile[] = [];
    let staying = this.bytes;
    for (const tile of this.busy.values()) {
      const isUnwanted = tile.wantedIn !== frame;
      // A user may destroy a cell's node. It is then loaded anew.
      const isLost = !this.scene.has(tile.node);
      if (tile.state === 'leaving') staying -= tile.held;
      else if (!(isUnwanted || isLost) || (tile.hasLinks && tile.busyBelow > 0)) continue;
      else if (tile.state === 'failed' && !isLost && now < tile.retryAt) continue;
      else if (tile.state === 'ready' && !isLost && now - tile.wantedAt < keepForMs) cached.push(tile);
      else staying -= this.evict(tile);
    }
    const limit = Math.min(memoryBudget * CACHE_SHARE, memoryBudget - this.shortfall);
    if (staying > limit) {
      cached.sort((a, b) => a.wantedIn - b.wantedIn || b.depth - a.depth);
      for (let i = 0; i < cached.length && staying > limit; i++) staying -= this.evict(cached[i]);
    }
    for (const tile of this.expanded) {
      if (tile.refinedAt + keepForMs >= now || tile.busyBelow > 0 || tile.hasLinks) continue;
      if (tile.fault === null) tile.children = null;
      this.expanded.delete(tile);
    }
  }

  /** Starts loads, in the order given. The first starts however little time there is. */
  request(wanted: readonly Tile[], now: number, deadline: number): void {
    const { maxRequests, memoryBudget } = this.settings;
    this.shortfall = 0;
    for (const tile of wanted) {
      if (this.requests.size + this.entering.size >= maxRequests) return;
      const isDue = tile.state === 'idle' || (tile.state === 'failed' && now >= tile.retryAt);
      if (tile.source.load === null || !isDue) continue;
      const bytes = Math.ceil(this.bytesOf(tile));
      if (this.bytes + bytes > memoryBudget) {
        this.shortfall = bytes;
        return;
      }
      this.start(tile, bytes, now);
      if (performance.now() >= deadline) return;
    }
  }

  /** Frees the tiles at once. */
  drop(isMeant: (tile: Tile) => boolean): void {
    for (const tile of this.busy.values()) {
      if (!isMeant(tile)) continue;
      this.evict(tile);
      if (tile.state === 'idle') continue;
      this.placementOf(tile).leaveAtOnce();
      this.release(tile);
    }
    for (const tile of this.expanded) if (isMeant(tile)) this.expanded.delete(tile);
  }

  private placementOf(tile: Tile): Placement {
    return this.placements.get(tile) as Placement;
  }

  private start(tile: Tile, bytes: number, now: number): void {
    const { source, layer } = tile;
    if (tile.state === 'idle') {
      const placement = new Placement(this.scene, layer.node, source.name);
      this.placements.set(tile, placement);
      tile.node = placement.root;
      this.busy.set(tile.node, tile);
      for (let above = tile.parent; above; above = above.parent) above.busyBelow++;
    }
    this.move(tile, 'loading', bytes);
    const deadline = now + backedOff(this.settings.timeoutMs, tile.failures);
    const request: Request = { controller: new AbortController(), deadline, outcome: null };
    this.requests.set(tile, request);
    source.load?.(request.controller.signal).then(
      (loaded) => Object.assign(request, { outcome: { loaded } }),
      (error) => Object.assign(request, { outcome: { error } }),
    );
  }

  private accept(tile: Tile, loaded: Loaded, now: number): void {
    if (loaded.links.length > 0 && tile.depth >= MAX_CELL_DEPTH) {
      this.fail(tile, tooDeep(), now);
      return;
    }
    if (tile.bytes === 0 && loaded.parts.length > 0) tile.layer.noteSize(loaded.bytes);
    tile.bytes = loaded.bytes;
    // The selection now knows the size, and either makes room or does without.
    if (this.bytes - tile.held + loaded.bytes > this.settings.memoryBudget) {
      this.evict(tile);
      return;
    }
    this.placementOf(tile).begin(loaded);
    this.move(tile, 'entering', loaded.bytes);
  }

  private enter(tile: Tile): void {
    const placement = this.placementOf(tile);
    let loaded: Loaded | null;
    try {
      loaded = placement.enter();
    } catch (error) {
      placement.clear();
      this.fail(tile, error, performance.now());
      return;
    }
    if (!loaded) return;
    const { parts, links, warnings } = loaded;
    if (links.length > 0) {
      tile.children = [...this.childrenOf(tile), ...links.map((source) => new Tile(source, tile.layer, tile))];
    }
    tile.hasLinks = links.length > 0;
    tile.hasParts = parts.length > 0;
    tile.failures = 0;
    this.move(tile, 'ready', tile.held);
    const { node, layer } = tile;
    if (tile.hasParts) this.notices.push(() => this.scene.has(node) && layer.settings.onLoad?.(node, warnings));
  }

  private fail(tile: Tile, error: unknown, now: number): void {
    // The spread keeps the clients of a server that has come back from all asking at once.
    const wait = backedOff(this.settings.retryDelayMs, tile.failures++) * (1 + Math.random() / 4);
    tile.retryAt = now + wait;
    tile.failure = this.report(tile, error, tile.failures, wait);
    this.move(tile, 'failed', 0);
  }

  private report({ source: { name } }: Tile, cause: unknown, attempt: number, retryInMs: number): string {
    const said = quote(cause instanceof Error ? cause.message : String(cause));
    const error =
      cause instanceof HelioError ? cause : new HelioError('INVALID_FILE', `${quote(name)} failed: ${said}`, { cause });
    this.notices.push(() => this.settings.onError(error, { cell: name, attempt, retryInMs }));
    return error.detail;
  }

  /** Returns the bytes that this frees, now or over the next frames. */
  private evict(tile: Tile): number {
    const { held, state } = tile;
    this.requests.get(tile)?.controller.abort();
    this.requests.delete(tile);
    if (tile.hasLinks) tile.children = null;
    tile.hasLinks = tile.hasParts = false;
    if (state === 'loading' || state === 'failed') {
      this.placementOf(tile).leaveAtOnce();
      this.release(tile);
    } else {
      this.move(tile, 'leaving', held);
    }
    return held;
  }

  private release(tile: Tile): void {
    this.move(tile, 'idle', 0);
    this.placements.delete(tile);
    this.busy.delete(tile.node);
    tile.node = 0;
    for (let above = tile.parent; above; above = above.parent) above.busyBelow--;
  }

  private move(tile: Tile, state: TileState, held: number): void {
    this.bytes += held - tile.held;
    tile.held = held;
    tile.state = state;
    this.entering[state === 'entering' ? 'add' : 'delete'](tile);
    this.leaving[state === 'leaving' ? 'add' : 'delete'](tile);
  }
}

const tooDeep = (): HelioError => new HelioError('LIMIT_EXCEEDED', `cells nest up to ${MAX_CELL_DEPTH} deep`);

const timedOut = ({ source }: Tile, time: number): HelioError =>
  new HelioError('NOT_READY', `${quote(source.name)} did not arrive within ${time} ms`);
