import { type Affine, writeMatrix } from '../base/affine.ts';
import { HelioError, quote } from '../base/errors.ts';
import type { MeshHandle } from '../base/handles.ts';
import type { Bounds } from '../base/vectors.ts';
import { elementCount, type Geometry, makeGeometry } from '../graph/resources/geometry.ts';
import type { Scene } from '../scene/scene.ts';
import type { OpenedFile } from './open-file.ts';
import { VertexTree } from './vertex-tree.ts';

const IDENTITY = Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);

export interface Counts {
  nodes: number;
  meshNodes: number;
  triangles: number;
  animations: number;
  cameras: number;
  lines: number;
  points: number;
  /** Levels below the top nodes. */
  maxDepth: number;
}

/** Counts the file's own nodes, and what each of them draws. */
export function countContent(opened: OpenedFile): Counts {
  const { scene, nodes, parent, sourceIndex, cameras, totals } = opened;
  const uses = new Map<MeshHandle, number>();
  const depths = new Int32Array(nodes.length);
  let [own, meshNodes, maxDepth] = [0, 0, 0];
  for (let node = 0; node < nodes.length; node++) {
    const isOwn = sourceIndex[node] >= 0;
    if (isOwn) own++;
    if (isOwn && parent[node] >= 0) depths[node] = depths[parent[node]] + 1;
    maxDepth = Math.max(maxDepth, depths[node]);
    const mesh = countedMesh(opened, node);
    if (mesh === null) continue;
    // A first instance counts for the node that it follows.
    if (isOwn || sourceIndex[node - 1] >= 0) meshNodes++;
    let copies = 0;
    uses.set(mesh, (uses.get(mesh) ?? 0) + (forEachRow(opened, node, () => copies++) ? copies : 1));
  }
  const drawn = { triangles: 0, lines: 0, points: 0 };
  for (const [mesh, count] of uses) {
    for (const geometry of geometriesOf(scene, mesh)) drawn[geometry.topology] += count * elementCount(geometry);
  }
  return { nodes: own, meshNodes, ...drawn, animations: totals.animations, cameras: cameras.length, maxDepth };
}

const countedMesh = ({ scene, nodes, countsHidden }: OpenedFile, index: number): MeshHandle | null =>
  countsHidden || scene.isVisible(nodes[index]) ? scene.getMesh(nodes[index]) : null;

/** Calls `visit` with the world map of each row that an instance set or a data layer shows. False for any other node. */
function forEachRow({ scene, nodes }: OpenedFile, index: number, visit: (map: Affine) => void): boolean {
  const { plugs, worlds, handles } = scene.stages.graph;
  const bulk = plugs.bulks?.byNode.get(nodes[index]);
  if (!bulk) return false;
  const goOn = (_row: number, map: Affine): boolean => {
    visit(map);
    return false;
  };
  bulk.some(worlds.affine(handles.rowOfLive(nodes[index])), () => true, goOn);
  return true;
}

/** Those that are ready. */
function geometriesOf({ meshes, geometries }: Scene, mesh: MeshHandle): Geometry[] {
  const primitives = meshes.getState(mesh) === 'ready' ? meshes.get(mesh).primitives : [];
  return primitives.flatMap(({ geometry }) =>
    geometries.getState(geometry) === 'ready' ? geometries.get(geometry) : [],
  );
}

/** Reads the world matrix of one of the file's nodes. Finite transforms can still multiply to more than a double holds. */
export function readWorld({ scene, nodes }: OpenedFile, index: number, world: Float64Array): Float64Array {
  scene.getWorldMatrix(nodes[index], world);
  for (let i = 0; i < 16; i++) {
    if (Number.isFinite(world[i])) continue;
    throw new HelioError('INVALID_FILE', `the world matrix of ${quote(scene.getPath(nodes[index]))} overflows`);
  }
  return world;
}

/** Calls `visit` for each primitive of each node, with its skin and morph weights applied. The matrix is reused. */
export function forEachPlacement(opened: OpenedFile, visit: (geometry: Geometry, world: Float64Array) => void): void {
  const { scene, nodes } = opened;
  const { graph } = scene.stages;
  const known = new Map<MeshHandle, Geometry[]>();
  const world = new Float64Array(16);
  scene.update();
  for (let node = 0; node < nodes.length; node++) {
    const mesh = countedMesh(opened, node);
    if (mesh === null) continue;
    const geometries = known.get(mesh) ?? geometriesOf(scene, mesh);
    known.set(mesh, geometries);
    readWorld(opened, node, world);
    const hasRows = forEachRow(opened, node, (map) => {
      writeMatrix(map, 0, world, 0);
      for (const geometry of geometries) visit(geometry, world);
    });
    if (hasRows) continue;
    const deformer = graph.meshRenderers.drawableAt(graph.handles.rowOfLive(nodes[node]))?.deformer;
    for (const geometry of geometries) {
      const posed = deformer?.posed(geometry);
      if (posed)
        visit(
          makeGeometry({ topology: geometry.topology, positions: posed.positions, indices: posed.indices }),
          IDENTITY,
        );
      else visit(geometry, world);
    }
  }
}

/** The smallest box around the drawn vertices. A scene's own bounds hold turned boxes, and so are looser. */
export function tightBounds(opened: OpenedFile): Bounds | null {
  const trees = new Map<Geometry, VertexTree>();
  const min: Bounds['min'] = [Infinity, Infinity, Infinity];
  const max: Bounds['max'] = [-Infinity, -Infinity, -Infinity];
  forEachPlacement(opened, (geometry, world) => {
    if (!geometry.bounds) return;
    const tree = trees.get(geometry) ?? new VertexTree(geometry);
    trees.set(geometry, tree);
    const { origin } = geometry;
    for (let axis = 0; axis < 3; axis++) {
      const x = world[axis];
      const y = world[4 + axis];
      const z = world[8 + axis];
      const shift = world[12 + axis] + x * origin[0] + y * origin[1] + z * origin[2];
      max[axis] = Math.max(max[axis], shift + tree.reach(x, y, z, max[axis] - shift));
      min[axis] = Math.min(min[axis], shift - tree.reach(-x, -y, -z, shift - min[axis]));
    }
  });
  if (trees.size === 0) return null;
  if (![...min, ...max].every(Number.isFinite)) throw new HelioError('INVALID_FILE', "the scene's bounds overflow");
  return { min, max };
}
