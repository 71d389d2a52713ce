import { checkArray, checkChoice, checkObject, checkPositive, checkString, checkVec3 } from '../base/arguments.ts';
import { HelioError, invalid, quote } from '../base/errors.ts';
import type { Bounds, BoundsLike } from '../base/vectors.ts';
import { type FileBytes, viewBytes } from '../formats/source/bytes.ts';
import { toUrl } from '../formats/source/source.ts';
import { Asset } from '../scene/asset.ts';
import { type CellInstances, checkInstances, modelOf, type Part } from './content/content.ts';
import type { Access, Job } from './content/decode.ts';
import { weigh } from './content/weight.ts';
import type { Loaded, TileSource } from './schedule/tile.ts';
import { Volume } from './volume.ts';
import type { Workers } from './workers.ts';

/** A file's URL, path or bytes, which a worker reads; an asset; copies of meshes that the scene has; or nothing. */
export type CellContent = string | URL | FileBytes | Asset | CellInstances | readonly CellInstances[] | null;

/** A part of a world that is loaded and unloaded whole. Its bounds and its content are in the layer's space. */
export interface Cell {
  /** Of the cell's node, and for messages. Default: its parent's and its index. */
  name?: string;
  /** Around its content and that of all its descendants. */
  bounds: BoundsLike;
  /** A file, or a function that is called each time the cell is loaded. `signal` tells when it is no longer wanted. */
  content?: string | URL | ((signal: AbortSignal) => CellContent | PromiseLike<CellContent>) | null;
  /** A function is called when they are first needed, and again after they were forgotten. */
  children?: readonly Cell[] | (() => readonly Cell[]) | null;
  /** The size of what is lost without the children. Default: `Infinity`, so that they are always needed. */
  error?: number;
  /** Whether the children are drawn in place of the content, or beside it. Default: `'replace'`. */
  refine?: 'replace' | 'add';
  /** Loads the cell only within this distance of a camera. It has no effect on one that replaces its parent's content. */
  range?: number;
}

interface Context {
  readonly workers: Workers;
  readonly access: Access;
}

export function checkBounds(bounds: BoundsLike): Bounds {
  const min = checkVec3('bounds.min', checkObject('bounds', bounds).min);
  const max = checkVec3('bounds.max', bounds.max);
  if (min.some((low, axis) => low > max[axis])) throw invalid('bounds.max', 'nowhere below bounds.min', max);
  return { min, max };
}

const isAddress = (value: unknown): value is string | URL => typeof value === 'string' || value instanceof URL;

export function readCell(cell: Cell, defaultName: string, context: Context): TileSource {
  const { name = defaultName, bounds, content, children, range } = checkObject('a cell', cell);
  const { error = Infinity, refine = 'replace' } = cell;
  if (typeof error !== 'number' || !(error >= 0)) throw invalid('error', 'a number, 0 or more', error);
  if (content != null && typeof content !== 'function' && !isAddress(content)) {
    throw invalid('content', 'a URL, a path or a function', content);
  }
  if (children != null && typeof children !== 'function' && !Array.isArray(children)) {
    throw invalid('children', 'an array or a function', children);
  }
  const load = async (signal: AbortSignal): Promise<Loaded> =>
    readContent((typeof content === 'function' ? await content(signal) : content) ?? null, name, context, signal);
  const readChildren = (): TileSource[] =>
    checkArray('children', typeof children === 'function' ? children() : (children ?? [])).map((child, i) =>
      readCell(child, `${name}.${i}`, context),
    );
  return {
    name: checkString('name', name),
    volume: Volume.fromBounds(checkBounds(bounds)),
    error,
    replaced: checkChoice('refine', refine, ['replace', 'add']) === 'replace',
    range: range === undefined ? undefined : checkPositive('range', range),
    load: content == null ? null : load,
    children: children == null ? null : readChildren,
  };
}

async function readContent(content: CellContent, name: string, context: Context, signal: AbortSignal): Promise<Loaded> {
  const ready = (parts: Part[], warnings: readonly string[] = []): Loaded => ({
    parts,
    links: [],
    bytes: weigh(parts),
    warnings,
  });
  if (content === null) return ready([]);
  if (content instanceof Asset) return ready([modelOf(content)], content.warnings);
  const file = isAddress(content) ? toUrl('content', content, '').href : await viewBytes(content);
  if (file === null) return ready(([content].flat() as CellInstances[]).map(checkInstances));

  const job: Job = { file, name, base: null, access: context.access, up: null };
  const decoded = await context.workers.run(job, signal);
  if (decoded.kind === 'content') return { ...decoded, links: [] };
  throw new HelioError('UNSUPPORTED', `the content of ${quote(name)} is a tileset; give it to addTileset`);
}
