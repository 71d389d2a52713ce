// A scene as pieces that are each small enough for a tile, and the tree that shares them out.
import { type Affine, affineFromMatrix, boundsFromBox, emptyBox, IDENTITY, widenByMapped } from '../../base/affine.ts';
import { HelioError } from '../../base/errors.ts';
import type { MaterialHandle } from '../../base/handles.ts';
import type { Bounds, Color } from '../../base/vectors.ts';
import { CORNERS, elementCount, type Geometry, makeGeometry } from '../../graph/resources/geometry.ts';
import { readWorld } from '../measure.ts';
import type { OpenedFile } from '../open-file.ts';
import { pickVertices } from './soup.ts';

/** One primitive of one node, or a part of one. */
export interface Piece {
  readonly name: string;
  readonly geometry: Geometry;
  readonly material: MaterialHandle | null;
  readonly color: Color;
  readonly world: Affine;
  /** In the world: min x, y, z, max x, y, z. */
  readonly box: readonly number[];
}

/** A tile. Either list is empty. */
export interface Branch {
  readonly bounds: Bounds;
  pieces: Piece[];
  readonly children: Branch[];
}

/** A node costs a file and a scene about as much as this many triangles. */
const NODE_WEIGHT = 16;

const weightOf = ({ geometry }: Piece): number => elementCount(geometry) + NODE_WEIGHT;

/** What is drawn, as it stands, with no piece over `limit` triangles, lines or points. */
export function gatherPieces(opened: OpenedFile, limit: number): Piece[] {
  const { scene, nodes } = opened;
  const { graph } = scene.stages;
  const splits = new Map<Geometry, Geometry[]>();
  const matrix = new Float64Array(16);
  const pieces: Piece[] = [];
  scene.update();
  nodes.forEach((node, index) => {
    const row = graph.handles.rowOfLive(node);
    const drawable = graph.meshRenderers.drawableAt(row);
    if (!drawable || !scene.isVisible(node) || graph.chunks?.detachedRootOf(row)) return;
    if (drawable.bulk) {
      throw new HelioError(
        'UNSUPPORTED',
        `${graph.label(row)} is an instance set or a data layer, which cannot be tiled`,
      );
    }
    const { mesh, material: override, materials } = drawable.renderer;
    if (scene.meshes.getState(mesh) !== 'ready') return;
    const placed = affineFromMatrix('a world matrix', readWorld(opened, index, matrix));
    const [name, color] = [scene.getName(node), scene.getColor(node)];
    scene.meshes.get(mesh).primitives.forEach((primitive, slot) => {
      if (scene.geometries.getState(primitive.geometry) !== 'ready') return;
      const whole = scene.geometries.get(primitive.geometry);
      const posed = drawable.deformer?.posed(whole);
      const { topology, indices, uvs, uvs1, colors } = whole;
      const source = posed ? makeGeometry({ topology, indices, uvs, uvs1, colors, positions: posed.positions }) : whole;
      const parts = splits.get(source) ?? splitGeometry(source, limit);
      splits.set(source, parts);
      const world = posed ? IDENTITY : placed;
      const material = materials?.[slot] ?? override ?? primitive.material;
      for (const geometry of parts) {
        if (!geometry.bounds) continue;
        const box = emptyBox();
        widenByMapped(world, 0, geometry.bounds, box, 0);
        pieces.push({ name, geometry, material, color, world, box });
      }
    });
  });
  return pieces;
}

/** Sorts items along the axis on which they spread most. */
function sortAlongLongest(items: Uint32Array, coordinate: (item: number, axis: number) => number): void {
  const spreads = [0, 1, 2].map((axis) => {
    let [low, high] = [Infinity, -Infinity];
    for (const item of items) {
      low = Math.min(low, coordinate(item, axis));
      high = Math.max(high, coordinate(item, axis));
    }
    return high - low;
  });
  const axis = spreads.indexOf(Math.max(...spreads));
  items.sort((a, b) => coordinate(a, axis) - coordinate(b, axis));
}

function splitGeometry(geometry: Geometry, limit: number): Geometry[] {
  const count = elementCount(geometry);
  if (count <= limit && !geometry.joints && geometry.morphTargets.length === 0) return [geometry];
  const { topology, origin, indices, positions } = geometry;
  const corners = CORNERS[topology];
  const vertexAt = (corner: number): number => (indices ? indices[corner] : corner);
  const centres = new Float32Array(count * 3);
  for (let corner = 0; corner < count * corners; corner++) {
    const at = Math.floor(corner / corners) * 3;
    for (let axis = 0; axis < 3; axis++) centres[at + axis] += positions[vertexAt(corner) * 3 + axis] / corners;
  }
  const parts: Geometry[] = [];
  const runs: Uint32Array[] = [new Uint32Array(count).map((_, i) => i)];
  for (const run of runs) {
    if (run.length > limit) {
      sortAlongLongest(run, (element, axis) => centres[element * 3 + axis]);
      runs.push(run.subarray(0, run.length >> 1), run.subarray(run.length >> 1));
      continue;
    }
    const used = new Uint32Array(run.length * corners).map((_, i) =>
      vertexAt(run[Math.floor(i / corners)] * corners + (i % corners)),
    );
    const picked = pickVertices(geometry, used);
    parts.push(makeGeometry({ ...picked, topology, origin, positions: new Float32Array(picked.positions) }));
  }
  return parts;
}

/** The branches of a tree of up to four children each, each before its children. There must be a piece. */
export function growTree(pieces: Piece[], limit: number): Branch[] {
  const branches = [branchOf(pieces)];
  for (const branch of branches) {
    const halves = halve(branch.pieces, limit);
    if (halves.length === 1) continue;
    for (const quarter of halves.flatMap((half) => halve(half, limit))) branch.children.push(branchOf(quarter));
    branch.pieces = [];
    branches.push(...branch.children);
  }
  return branches;
}

function branchOf(pieces: Piece[]): Branch {
  const all = emptyBox();
  for (const { box } of pieces) for (let i = 0; i < 6; i++) all[i] = (i < 3 ? Math.min : Math.max)(all[i], box[i]);
  return { bounds: boundsFromBox(all) as Bounds, pieces, children: [] };
}

/** Two lists of about equal weight, or the one if it is light enough. */
function halve(pieces: Piece[], limit: number): Piece[][] {
  const total = pieces.reduce((sum, piece) => sum + weightOf(piece), 0);
  if (total <= limit || pieces.length === 1) return [pieces];
  const order = new Uint32Array(pieces.length).map((_, i) => i);
  sortAlongLongest(order, (i, axis) => pieces[i].box[axis] + pieces[i].box[axis + 3]);
  const sorted = Array.from(order, (i) => pieces[i]);
  let cut = 1;
  for (let sum = weightOf(sorted[0]); cut < sorted.length - 1 && sum < total / 2; cut++) sum += weightOf(sorted[cut]);
  return [sorted.slice(0, cut), sorted.slice(cut)];
}
