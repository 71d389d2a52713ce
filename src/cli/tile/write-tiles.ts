import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { writeMatrix } from '../../base/affine.ts';
import type { GeometryHandle, MeshHandle, NodeHandle } from '../../base/handles.ts';
import { addScaled, type Bounds, length, scaled, subtract } from '../../base/vectors.ts';
import { exportGlb } from '../../formats/gltf/export/export-glb.ts';
import type { ImageKeeper } from '../../formats/gltf/export/pack.ts';
import { writeWhole } from '../../formats/write-whole.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import type { Simplifier } from '../../lod/simplifier.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Branch, Piece } from './pieces.ts';
import { countOf, mergeSoups, type Soup, simplifySoup, soupOf } from './soup.ts';

interface TileJson {
  boundingVolume: { box: number[] };
  geometricError: number;
  content?: { uri: string };
  children?: TileJson[];
}

export interface Cutting {
  readonly scene: Scene;
  readonly simplifier: Simplifier;
  readonly folder: string;
  readonly limit: number;
  onTile(): void;
  onWarning(warning: string): void;
}

/** Readers refine at 16 pixels of error, which suits terrain. Times this, a surface strays by 2 pixels at that moment. */
const ERROR_FACTOR = 8;
/** Of a tile's diagonal. A parent that lost nothing is refined all the same, for its children's names and instances. */
const LEAST_ERROR = 2 ** -10;
/** This much of a parent is shared out evenly among its materials: a floor of two triangles has none to spare. */
const EVEN_SHARE = 0.25;

/** Writes the tiles under `root`, and returns the tileset's JSON. */
export async function writeTiles(root: Branch, cutting: Cutting): Promise<object> {
  const { scene, simplifier, limit } = cutting;
  // Depth first and children first, so that only the soups of a few siblings wait at each level.
  const order: Branch[] = [];
  for (const stack = [root]; stack.length > 0; stack.push(...(order.at(-1) as Branch).children)) {
    order.push(stack.pop() as Branch);
  }
  const keepImage = imageKeeper(join(cutting.folder, 'tiles'));
  const done: { json: TileJson; soups: Soup[] }[] = [];
  for (const [number, { bounds, pieces, children }] of [...order.entries()].reverse()) {
    const json: TileJson = { boundingVolume: { box: boxOf(bounds) }, geometricError: 0 };
    const below = done.splice(done.length - children.length);
    let soups = mergeSoups([...pieces.map(soupOf), ...below.flatMap((each) => each.soups)]);
    if (children.length > 0) {
      const total = soups.reduce((sum, soup) => sum + countOf(soup), 0);
      const shareOf = (soup: Soup): number => EVEN_SHARE / soups.length + ((1 - EVEN_SHARE) * countOf(soup)) / total;
      const results = soups.map((soup) => simplifySoup(simplifier, soup, Math.ceil(limit * shareOf(soup))));
      const least = LEAST_ERROR * length(subtract(bounds.max, bounds.min));
      const own = results.reduce((most, { error }) => Math.max(most, error), least);
      json.children = below.map((each) => each.json);
      json.geometricError = own * ERROR_FACTOR + Math.max(...json.children.map((each) => each.geometricError));
      soups = results.map(({ soup }) => soup).filter(({ indices }) => indices.length > 0);
    }
    if (soups.length > 0) {
      json.content = { uri: `tiles/${number}.glb` };
      const top = scene.createNode();
      if (children.length > 0) addSoups(scene, top, soups);
      else addPieces(scene, top, pieces);
      const bytes = await exportGlb(scene, { root: top, ids: false, onWarning: cutting.onWarning, keepImage });
      scene.destroyNode(top);
      await writeWhole(join(cutting.folder, json.content.uri), bytes);
    }
    done.push({ json, soups });
    cutting.onTile();
  }
  const [{ json }] = done;
  const geometricError = json.geometricError + ERROR_FACTOR * length(subtract(root.bounds.max, root.bounds.min));
  return { asset: { version: '1.1' }, geometricError, root: { refine: 'REPLACE', ...json } };
}

/** Writes each image once, for all the tiles that use it. */
function imageKeeper(folder: string): ImageKeeper {
  const written = new Set<string>();
  return async (bytes, mimeType) => {
    const name = `${createHash('sha256').update(bytes).digest('hex').slice(0, 24)}.${mimeType.split('/')[1]}`;
    if (!written.has(name)) await writeWhole(join(folder, name), bytes);
    written.add(name);
    return name;
  };
}

/** Volumes have +Z up, and content +Y. */
function boxOf({ min, max }: Bounds): number[] {
  const half = scaled(subtract(max, min), 0.5);
  const [x, y, z] = addScaled(min, half, 1);
  // Some readers cannot take a flat box, and vertices are rounded to floats.
  const [wide, high, deep] = half.map((value) => value + 1e-6 * (length(half) || 1));
  return [x, -z, y, wide, 0, 0, 0, deep, 0, 0, 0, high];
}

// These resources are counted, so they go with the tile's nodes.

function addSoups(scene: Scene, parent: NodeHandle, soups: readonly Soup[]): void {
  const { geometries, meshes } = scene.stages.graph.library;
  const primitives = soups.map((soup) => ({
    geometry: geometries.adopt(geometries.kind.make(soup), {}, true),
    material: soup.material,
  }));
  scene.createNode({ parent, mesh: meshes.adopt(meshes.kind.make({ primitives }), {}, true) });
}

function addPieces(scene: Scene, parent: NodeHandle, pieces: readonly Piece[]): void {
  const { geometries, meshes } = scene.stages.graph.library;
  const handles = new Map<Geometry, GeometryHandle>();
  const known = new Map<string, MeshHandle>();
  const matrix = new Float64Array(16);
  for (const { name, material, color, world, geometry: value } of pieces) {
    const geometry = handles.get(value) ?? geometries.adopt(value, {}, true);
    handles.set(value, geometry);
    const key = `${geometry} ${material}`;
    const mesh = known.get(key) ?? meshes.adopt(meshes.kind.make({ primitives: [{ geometry, material }] }), {}, true);
    known.set(key, mesh);
    writeMatrix(world, 0, matrix, 0);
    scene.setLocalMatrix(scene.createNode({ parent, name, mesh, color }), matrix);
  }
}
