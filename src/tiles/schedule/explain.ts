import { mapPoint } from '../../base/affine.ts';
import { quote } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { Vec3 } from '../../base/vectors.ts';
import type { StreamReason, StreamStop } from '../../graph/plugs.ts';
import type { Layer } from './layer.ts';
import type { Selection } from './selection.ts';
import type { Tile } from './tile.ts';

/** What has become of one cell. */
export interface StreamExplanation {
  /** The cell's name. */
  cell: string;
  /** Its node, which it has from its first request until it is unloaded. */
  node: NodeHandle | null;
  /** A stable code; `docs/guides/missing-object.md` lists them. */
  reason: StreamReason | 'drawn';
  /** For a person. It may be reworded. */
  message: string;
}

const WAITS = {
  idle: 'waits for its turn to load',
  leaving: 'waits for its turn to load',
  failed: 'waits for its turn to load',
  loading: 'is being fetched and decoded',
  entering: 'is entering the scene',
};

/** Null if the tile is drawn. */
export const stopOf = (tile: Tile, frame: number): StreamStop | null =>
  tile.shownIn === frame ? null : hindranceOf(tile, frame);

function hindranceOf(tile: Tile, frame: number): StreamStop {
  const stop = (reason: StreamReason, fate: string): StreamStop => ({
    reason,
    message: `the cell ${quote(tile.source.name)} ${fate}`,
  });
  if (tile.wantedIn !== frame) {
    const isDenied = tile.deniedIn === frame || tile.parent?.deniedIn === frame;
    return isDenied
      ? stop('over-budget', 'does not fit the memory budget')
      : stop('not-needed', 'is too far from every camera to be needed');
  }
  if (tile.fault !== null) return stop('load-failed', `cannot be refined: ${tile.fault}`);
  if (tile.failures > 0) {
    const wait = Math.ceil(tile.retryAt - performance.now());
    const next = tile.state === 'failed' && wait > 0 ? `the next is in ${wait} ms` : 'the next is under way';
    return stop('load-failed', `failed at attempt ${tile.failures}, and ${next}: ${tile.failure}`);
  }
  if (tile.source.load && tile.state !== 'ready') return stop('not-loaded', WAITS[tile.state]);
  if (tile.isEmpty) return stop('not-needed', 'has nothing of its own to draw');
  if (!tile.eclipsed) return stop('replaced-by-cell', 'is replaced by finer ones');
  return stop('replaced-by-cell', 'is loaded, but a coarser one stays until all that replace it are');
}

/** The gravest reason why a layer is not complete; null if it is. */
export function stopOfLayer(layer: Layer, { wanted, denied, frame }: Selection): StreamStop | null {
  const own = wanted.filter((tile) => tile.layer === layer);
  const missing = own.filter((tile) => tile.isAwaited || tile.fault !== null);
  const worst = missing.find((tile) => tile.failures > 0 || tile.fault !== null) ?? missing.at(0);
  const stop = worst && hindranceOf(worst, frame);
  if (stop)
    return { ...stop, message: `${missing.length} of its ${own.length} wanted cells are missing; ${stop.message}` };
  const left = denied.find((tile) => tile.layer === layer);
  if (left) {
    return { reason: 'over-budget', message: `the memory budget leaves out detail at ${quote(left.source.name)}` };
  }
  return own.length > 0
    ? null
    : { reason: 'not-needed', message: 'no camera that it was updated with needs any of it' };
}

/** The known cells around a point of the world, coarse before fine, but for those that only group others. */
export function explainPoint(layer: Layer, point: Vec3, frame: number): StreamExplanation[] {
  if (!layer.localFromWorld) return [];
  const local = mapPoint(layer.localFromWorld, point);
  const holds = ({ source }: Tile): boolean => source.volume.distanceTo(local) === 0;
  const tiles = [layer.root].filter(holds);
  const found: StreamExplanation[] = [];
  for (const tile of tiles) {
    const cell = tile.source.name;
    const node = tile.node || null;
    for (const child of tile.children ?? []) if (holds(child)) tiles.push(child);
    if (tile.isEmpty && tile.fault === null && (tile.wantedIn === frame || tile.children)) continue;
    found.push({
      cell,
      node,
      ...(stopOf(tile, frame) ?? { reason: 'drawn', message: `the cell ${quote(cell)} is drawn` }),
    });
  }
  return found;
}
