// An implicit tileset is a quadtree or an octree whose volumes, errors and URIs follow from each tile's coordinates.

import type { Affine } from '../../base/affine.ts';
import type { JsonObject } from '../../formats/gltf/json.ts';
import { nameOf } from '../content/uris.ts';
import type { Loaded, TileSource } from '../schedule/tile.ts';
import { Volume } from '../volume.ts';
import { regionVolume, widthOf } from './earth.ts';
import { isAvailable, type Subtree, type SubtreeShape, tilesAbove } from './subtree.ts';

/** What the root tile says, and the ways to its files. */
export interface ImplicitRoot {
  readonly json: JsonObject;
  readonly transform: Affine;
  readonly error: number;
  readonly replaced: boolean;
  readonly contents: readonly string[];
  loadContents(uris: readonly string[], signal: AbortSignal): Promise<Loaded>;
  loadSubtree(uri: string, shape: SubtreeShape, signal: AbortSignal): Promise<Subtree>;
}

interface Place {
  readonly level: number;
  /** x, y and z among the tiles of that level. */
  readonly at: readonly number[];
}

/** Coordinates stay exact in doubles. */
const MAX_IMPLICIT_LEVELS = 53;
/** The bits of a subtree are indexed by 32-bit integers. */
const MAX_SUBTREE_BITS = 30;
const SUBTREE_BYTES = 1024;

export function readImplicit(root: ImplicitRoot): TileSource {
  const { error, replaced } = root;
  const tiling = root.json.object('implicitTiling');
  const axes = tiling.choice('subdivisionScheme', { QUADTREE: 2, OCTREE: 3 });
  const branching = 2 ** axes;
  const [levels, available] = [
    ['subtreeLevels', Math.floor(MAX_SUBTREE_BITS / axes)] as const,
    ['availableLevels', MAX_IMPLICIT_LEVELS] as const,
  ].map(([key, most]) => {
    const value = tiling.whole(key);
    if (value < 1) throw tiling.mismatch(key, '1 or more', value);
    if (value > most) throw tiling.error(key, `may be up to ${most}, but is ${value}`, 'LIMIT_EXCEEDED');
    return value;
  });
  const template = tiling.object('subtrees').string('uri');
  const shape = { branching, levels, contents: root.contents.length };
  const subtreeName = nameOf(template);
  const contentNames = root.contents.map(nameOf);
  const volumeAt = readDivider(root, axes);

  const fill = (uri: string, { level, at }: Place): string =>
    uri.replace(/\{(level|x|y|z)\}/g, (_, key: string) => String(key === 'level' ? level : at['xyz'.indexOf(key)]));

  /** It stands for the subtree's first tile until the file has come. */
  const subtreeAt = (place: Place): TileSource => ({
    name: fill(subtreeName, place),
    volume: volumeAt(place),
    error: Infinity,
    replaced,
    children: null,
    async load(signal) {
      const subtree = await root.loadSubtree(fill(template, place), shape, signal);
      const lists = [subtree.tiles, subtree.subtrees, ...subtree.contents];
      const bytes = lists.reduce((sum, list) => sum + (typeof list === 'object' ? list.length : 0), SUBTREE_BYTES);
      const links = isAvailable(subtree.tiles, 0) ? [tileAt(place, subtree, 0, 0)] : [];
      return { parts: [], links, bytes, warnings: [] };
    },
  });

  /** `depth` and `morton` are within the subtree. */
  const tileAt = (place: Place, subtree: Subtree, depth: number, morton: number): TileSource => {
    const index = tilesAbove(branching, depth) + morton;
    const isThere = (_: string, i: number): boolean => isAvailable(subtree.contents[i], index);
    const name = contentNames.find(isThere);
    const load = (signal: AbortSignal) =>
      root.loadContents(
        root.contents.filter(isThere).map((uri) => fill(uri, place)),
        signal,
      );
    const children = (): TileSource[] =>
      Array.from({ length: branching }, (_, corner) => {
        const below = { level: place.level + 1, at: place.at.map((value, axis) => value * 2 + ((corner >> axis) & 1)) };
        const code = morton * branching + corner;
        if (depth + 1 === levels) return isAvailable(subtree.subtrees, code) ? [subtreeAt(below)] : [];
        const exists = isAvailable(subtree.tiles, tilesAbove(branching, depth + 1) + code);
        return exists ? [tileAt(below, subtree, depth + 1, code)] : [];
      }).flat();
    return {
      name: name === undefined ? `tile ${place.level}: ${place.at.slice(0, axes)}` : fill(name, place),
      volume: volumeAt(place),
      error: error / 2 ** place.level,
      replaced,
      load: name === undefined ? null : load,
      children: place.level + 1 < available ? children : null,
    };
  };
  return subtreeAt({ level: 0, at: [0, 0, 0] });
}

function readDivider({ json, transform }: ImplicitRoot, axes: number): (place: Place) => Volume {
  const volume = json.object('boundingVolume');
  const shareOf = (level: number, axis: number): number => (axis < axes ? 2 ** -level : 1);
  if (volume.has('box')) {
    const box = volume.floats('box', 12);
    return ({ level, at }) => {
      const part = [...box];
      for (let axis = 0; axis < 3; axis++) {
        const share = shareOf(level, axis);
        for (let i = 0; i < 3; i++) {
          part[i] += box[3 + axis * 3 + i] * ((2 * at[axis] + 1) * share - 1);
          part[3 + axis * 3 + i] *= share;
        }
      }
      return Volume.fromBox(part, transform);
    };
  }
  if (!volume.has('region')) throw volume.error('', 'must be a box or a region, for implicit tiling');
  const region = volume.floats('region', 6);
  const starts = [region[0], region[1], region[4]];
  const sizes = [widthOf(region), region[3] - region[1], region[5] - region[4]];
  return ({ level, at }) => {
    const edge = (axis: number, side: number) => starts[axis] + sizes[axis] * (at[axis] + side) * shareOf(level, axis);
    return regionVolume([edge(0, 0), edge(1, 0), edge(0, 1), edge(1, 1), edge(2, 0), edge(2, 1)]);
  };
}
