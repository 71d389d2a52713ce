import { type Affine, IDENTITY, writeMatrix } from '../base/affine.ts';
import { checkBoolean, checkObject, checkVec3 } from '../base/arguments.ts';
import { HelioError, invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Bounds } from '../base/vectors.ts';
import type { StreamStop } from '../graph/plugs.ts';
import { chunkStore, chunksOf } from '../scene/chunks/chunks.ts';
import { Scene } from '../scene/scene.ts';
import { fitRoom } from '../scene/trim.ts';
import { View } from '../view/view.ts';
import { type Cell, readCell } from './cells.ts';
import { readAccess } from './content/decode.ts';
import {
  makeSettings,
  type Settings,
  type StreamerOptions,
  type StreamLayerOptions,
  type TilesetOptions,
} from './options.ts';
import { explainPoint, type StreamExplanation, stopOf, stopOfLayer } from './schedule/explain.ts';
import { Layer, type LayerSettings, makeLayerSettings } from './schedule/layer.ts';
import { Loader } from './schedule/loader.ts';
import { Selection } from './schedule/selection.ts';
import type { Tile, TileSource } from './schedule/tile.ts';
import { sceneFromTileset } from './tileset/earth.ts';
import { openTileset } from './tileset/tileset.ts';
import { Workers } from './workers.ts';

/** One tree of cells in a scene. */
export interface StreamLayer {
  /** Holds a chunk for each loaded cell. Disable it to unload them all, and destroy it to end the layer. */
  readonly node: NodeHandle;
  /** Around all of the layer, loaded or not, in the space of the node's parent when it was added. */
  readonly bounds: Bounds;
}

/** The state after one `update`. */
export interface StreamStats {
  /** What is counted against the memory budget. */
  bytesUsed: number;
  /** Cells that are drawn. */
  cellsShown: number;
  /** Wanted cells that are still to come, but for those that have failed. */
  cellsPending: number;
  /** Wanted cells whose last attempt failed. */
  cellsFailed: number;
  /** Places at which the memory budget left out detail. */
  overBudgetCount: number;
  /** Threads that have started. With none, files are decoded on this one. */
  workerCount: number;
  /** How long the `update` took. */
  updateMs: number;
}

const NO_COUNTS = {
  bytesUsed: 0,
  cellsShown: 0,
  cellsPending: 0,
  cellsFailed: 0,
  overBudgetCount: 0,
  workerCount: 0,
};

/** The room for more nodes that `settle` leaves, if the budget has it. A flight holds about a quarter more than a rest. */
const SPARE_ROOM = 0.5;
/**
 * How long `settle` works between turns of the event loop: most of a frame, so that a loading screen still moves.
 * Among very many cells it is twice what choosing takes, or each turn would start only one.
 */
const SETTLE_MS = 10;

/** Loads and unloads cells around cameras, within one memory budget and one time budget. `createStreamer` makes one. */
export class Streamer {
  /** As of the last `update`. The object is reused. */
  readonly stats: Readonly<StreamStats> = { ...NO_COUNTS, updateMs: 0 };
  private readonly scene: Scene;
  private readonly settings: Settings;
  private readonly workers: Workers;
  private readonly loader: Loader;
  private readonly selection: Selection;
  private readonly layers = new Map<NodeHandle, Layer>();
  private readonly life = new AbortController();
  private shown: readonly Tile[] = [];
  /** How long the last frame's choices took, which this one's work leaves time for. */
  private choosingMs = 0;

  /** @internal */
  constructor(scene: Scene, settings: Settings) {
    this.scene = scene;
    this.settings = settings;
    this.workers = new Workers(settings);
    this.loader = new Loader(scene, settings);
    this.selection = new Selection(this.loader);
    const { plugs, disposal } = scene.stages.graph;
    const explain = (node: NodeHandle): StreamStop | null => this.explainNode(node);
    const end = (): void => this.dispose();
    plugs.streams = [...plugs.streams, explain];
    const unsubscribe = disposal.add(end);
    this.life.signal.addEventListener('abort', () => {
      plugs.streams = plugs.streams.filter((each) => each !== explain);
      unsubscribe();
    });
  }

  /** Adds a tree of your own cells. */
  addCells(root: Cell, options: StreamLayerOptions = {}): StreamLayer {
    this.life.signal.throwIfAborted();
    const settings = makeLayerSettings(checkObject('options', options));
    const source = readCell(root, 'cell', { workers: this.workers, access: readAccess(options) });
    return this.addLayer(source, IDENTITY, { ...options, name: options.name ?? source.name }, settings);
  }

  /** Adds a 3D Tiles tileset, by its URL or in Node its path, once that file is read. Its +Z becomes the scene's +Y. */
  async addTileset(url: string | URL, options: TilesetOptions = {}): Promise<StreamLayer> {
    const settings = makeLayerSettings(checkObject('options', options));
    const upright = checkBoolean('upright', options.upright ?? false);
    const { name, root } = await openTileset(url, options, this.settings, this.workers, this.life.signal);
    this.life.signal.throwIfAborted();
    const place = sceneFromTileset(upright ? root.volume.centre : null);
    return this.addLayer(root, place, { ...options, name: options.name ?? name }, settings);
  }

  /** Does one frame's work for the cameras of these views. Call it after `scene.update`, and before they are drawn. */
  update(views: View | readonly View[]): Readonly<StreamStats> {
    return this.work(views, this.settings.frameBudgetMs);
  }

  /**
   * Updates until no cell is pending, as for a loading screen or a still picture. Some may have failed. It then
   * fits the scene's memory to its nodes, with room for half as many again.
   */
  async settle(views: View | readonly View[], options: { signal?: AbortSignal } = {}): Promise<Readonly<StreamStats>> {
    const { signal } = checkObject('options', options);
    for (;;) {
      signal?.throwIfAborted();
      if (
        this.work(views, Math.max(this.settings.frameBudgetMs, SETTLE_MS, 2 * this.choosingMs)).cellsPending === 0 &&
        !this.loader.isUnloading
      )
        break;
      await new Promise((resolve) => setTimeout(resolve));
    }
    fitRoom(this.scene.stages, Math.min(SPARE_ROOM, this.settings.memoryBudget / this.loader.bytes - 1));
    return this.stats;
  }

  /** What has become of each cell around a point of the world, coarse before fine, as of the last `update`. */
  explain(point: ArrayLike<number>): StreamExplanation[] {
    const place = checkVec3('point', point);
    return [...this.layers.values()].flatMap((layer) => explainPoint(layer, place, this.selection.frame));
  }

  /** Cancels all requests, ends the workers, and destroys the layers. Disposing of the scene does so too. */
  dispose(): void {
    if (this.life.signal.aborted) return;
    this.life.abort(new HelioError('DISPOSED', 'the streamer was disposed of'));
    this.scene.stages.graph.journal.unrecorded(() => {
      for (const layer of this.layers.values()) this.removeLayer(layer);
    });
    this.loader.notices.length = 0;
    this.workers.dispose();
    Object.assign(this.stats, NO_COUNTS);
  }

  private work(views: View | readonly View[], budget: number): Readonly<StreamStats> {
    this.life.signal.throwIfAborted();
    const { scene, loader, selection, settings } = this;
    const viewpoints = [views].flat().map((view) => {
      if (!(view instanceof View)) throw invalid('views', 'a view, or an array of them', view);
      return view.viewpoint();
    });
    const start = performance.now();
    const deadline = start + budget;
    scene.stages.graph.journal.unrecorded(() => {
      for (const layer of this.layers.values()) {
        if (scene.has(layer.node)) layer.watch(scene, viewpoints);
        else this.removeLayer(layer);
      }
      loader.receive(start);
      loader.work(deadline - this.choosingMs);
      const worked = performance.now();
      selection.choose(this.layers.values(), settings.memoryBudget, start);
      this.show(selection.shown());
      loader.retire(selection.frame, start);
      loader.request(selection.wanted, start, deadline + budget / 4);
      this.choosingMs = performance.now() - worked;
    });
    this.count(start);
    while (loader.notices.length > 0) loader.notices.shift()?.();
    return this.stats;
  }

  private addLayer(
    root: TileSource,
    place: Affine,
    { name, parent }: StreamLayerOptions,
    settings: LayerSettings,
  ): StreamLayer {
    const { scene } = this;
    const matrix = new Float64Array(16);
    writeMatrix(place, 0, matrix, 0);
    const node = scene.createNode({ name, parent });
    scene.setLocalMatrix(node, matrix);
    this.layers.set(node, new Layer(node, root, settings));
    return { node, bounds: root.volume.boundsUnder(place) };
  }

  private removeLayer(layer: Layer): void {
    this.layers.delete(layer.node);
    this.loader.drop((tile) => tile.layer === layer);
    if (this.scene.has(layer.node)) this.scene.destroyNode(layer.node);
  }

  /** All of a swap happens in one frame. */
  private show(tiles: readonly Tile[]): void {
    const chunks = chunksOf(this.scene);
    const { frame } = this.selection;
    for (const list of [this.shown, tiles]) {
      for (const { node, shownIn } of list) {
        const attached = shownIn === frame;
        if (chunks.has(node) && chunks.get(node)?.attached !== attached) chunks.update(node, { attached });
      }
    }
    this.shown = tiles;
  }

  private count(start: number): void {
    const stats: StreamStats = this.stats;
    stats.cellsPending = stats.cellsFailed = 0;
    for (const tile of this.selection.wanted) {
      if (tile.failures > 0 || tile.fault !== null) stats.cellsFailed++;
      if (tile.failures === 0 && tile.isAwaited) stats.cellsPending++;
    }
    stats.bytesUsed = this.loader.bytes;
    stats.cellsShown = this.shown.length;
    stats.overBudgetCount = this.selection.denied.length;
    stats.workerCount = this.workers.count;
    stats.updateMs = performance.now() - start;
  }

  private explainNode(node: NodeHandle): StreamStop | null {
    const layer = this.layers.get(node);
    if (layer) return stopOfLayer(layer, this.selection);
    const { graph } = this.scene.stages;
    const chunks = chunkStore(graph);
    for (let root = chunks.rootOf(graph.handles.rowOfLive(node)); root !== 0; root = chunks.around(root)) {
      const tile = this.loader.busy.get(root);
      if (tile) return stopOf(tile, this.selection.frame);
    }
    return null;
  }
}

/** A streamer for a scene. Give it layers, and call its `update` in each frame. */
export function createStreamer(scene: Scene, options: StreamerOptions = {}): Streamer {
  if (!(scene instanceof Scene)) throw invalid('scene', 'a Scene', scene);
  scene.stages.graph.assertLive();
  return new Streamer(scene, makeSettings(options));
}
