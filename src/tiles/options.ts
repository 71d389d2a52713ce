import { checkFunction, checkInteger, checkNumber, checkObject, checkPositive } from '../base/arguments.ts';
import { countCores } from '../base/cores.ts';
import { type HelioError, invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { FileResolver } from '../formats/source/siblings.ts';

/** One failed attempt to load a cell. */
export interface StreamFailure {
  /** The cell's name. */
  readonly cell: string;
  /** 1 for the first. */
  readonly attempt: number;
  /** Milliseconds until the next attempt, if the cell is still wanted then; `Infinity` if there will be none. */
  readonly retryInMs: number;
}

/** What all the layers of a streamer share. */
export interface StreamerOptions {
  /** The most bytes that streamed content may take. Detail that does not fit is left out. Default: 512 MiB. */
  memoryBudget?: number;
  /** How long one `update` may work. Default: 1. */
  frameBudgetMs?: number;
  /** How many cells may be on their way at once. Default: 8. */
  maxRequests?: number;
  /** Threads that fetch and decode; with 0, the calling thread does. Default: one less than the cores, from 1 to 4. */
  workers?: number;
  /** Where `tiles-worker.js` is served from, for a bundler that does not follow it. */
  workerUrl?: string | URL;
  /** How long a cell that is no longer wanted stays, if there is room. Default: 10,000. */
  keepForMs?: number;
  /** The wait after a first failure. It doubles with each further one, up to 64 times this. Default: 500. */
  retryDelayMs?: number;
  /** How long a first attempt may take. It doubles as `retryDelayMs` does. Default: 20,000. */
  timeoutMs?: number;
  /** Called from `update`. Default: `console.warn`, for a cell's first failure. */
  onError?: (error: HelioError, failure: StreamFailure) => void;
}

/** For one tree of cells. */
export interface StreamLayerOptions {
  /** Of the layer's node. */
  name?: string;
  /** Of the layer's node. Default: null, which makes a root. */
  parent?: NodeHandle | null;
  /** A cell is refined once its error covers more pixels than this. Default: 16, which tilesets are made for. */
  pixelError?: number;
  /** The share of that detail which cells outside every view get, for turning and for shadows. Default: 0.25. */
  offscreenDetail?: number;
  /** In Node, lets files refer to others outside their folder. Default: false. */
  allowOutsideFolder?: boolean;
  /** In Node, lets files refer to any HTTP server. Default: false. */
  allowNetwork?: boolean;
  /** Called from `update` with the root of each cell that has entered the scene whole, and with its file's warnings. */
  onLoad?: (node: NodeHandle, warnings: readonly string[]) => void;
}

/** For a 3D Tiles tileset. */
export interface TilesetOptions extends StreamLayerOptions {
  /** Stands a tileset that lies on the Earth at the origin, with east along +X and up along +Y. Default: false. */
  upright?: boolean;
  /**
   * Supplies every file by its path, in place of the disk or the network, as for `loadGltf`. The tileset is then given
   * by its path too. Its files are decoded on the calling thread.
   */
  resolve?: FileResolver;
  /** Ends the wait for the first file. */
  signal?: AbortSignal;
}

export type Settings = Readonly<Required<Omit<StreamerOptions, 'workerUrl'>> & Pick<StreamerOptions, 'workerUrl'>>;

const MOST_DOUBLINGS = 6;
/** Timers take no more. */
const LONGEST_TIMER = 2 ** 31 - 1;

export const backedOff = (time: number, failures: number): number =>
  Math.min(time * 2 ** Math.min(failures, MOST_DOUBLINGS), LONGEST_TIMER);

function warnOnce(error: HelioError, { attempt }: StreamFailure): void {
  if (attempt === 1) console.warn(error.message);
}

export function makeSettings(options: StreamerOptions): Settings {
  const { memoryBudget = 512 * 2 ** 20, frameBudgetMs = 1, maxRequests = 8 } = checkObject('options', options);
  const { keepForMs = 10_000, retryDelayMs = 500, timeoutMs = 20_000, onError = warnOnce, workerUrl } = options;
  const { workers = Math.max(1, Math.min(4, countCores() - 1)) } = options;
  if (workerUrl !== undefined && typeof workerUrl !== 'string' && !(workerUrl instanceof URL)) {
    throw invalid('workerUrl', 'a URL', workerUrl);
  }
  return {
    memoryBudget: checkPositive('memoryBudget', memoryBudget),
    frameBudgetMs: checkNumber('frameBudgetMs', frameBudgetMs, 0),
    maxRequests: checkInteger('maxRequests', maxRequests, 1),
    workers: checkInteger('workers', workers, 0, 64),
    workerUrl,
    keepForMs: checkNumber('keepForMs', keepForMs, 0),
    retryDelayMs: checkPositive('retryDelayMs', retryDelayMs),
    timeoutMs: checkPositive('timeoutMs', timeoutMs),
    onError: checkFunction('onError', onError),
  };
}
