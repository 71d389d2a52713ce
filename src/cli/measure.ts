import { HelioError, quote } from '../base/errors.ts';
import type { Bounds } from '../base/vectors.ts';
import { elementCount, type Geometry } from '../graph/resources/geometry.ts';
import type { OpenedFile } from './open-file.ts';
import { VertexTree } from './vertex-tree.ts';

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
export function countContent({ asset }: OpenedFile): Counts {
  const { nodes, meshes, geometries, animationCount } = asset.content;
  const uses = new Float64Array(meshes.length);
  const depths = new Int32Array(nodes.count);
  let [meshNodes, cameras, maxDepth] = [0, 0, 0];
  for (let node = 0; node < nodes.count; node++) {
    if (nodes.parent[node] >= 0) depths[node] = depths[nodes.parent[node]] + 1;
    maxDepth = Math.max(maxDepth, depths[node]);
    if (nodes.camera[node] >= 0) cameras++;
    if (nodes.mesh[node] < 0) continue;
    meshNodes++;
    uses[nodes.mesh[node]]++;
  }
  const drawn = { triangles: 0, lines: 0, points: 0 };
  meshes.forEach(({ primitives }, mesh) => {
    for (const { geometry } of primitives) {
      drawn[geometries[geometry].topology] += uses[mesh] * elementCount(geometries[geometry]);
    }
  });
  return { nodes: nodes.count, meshNodes, ...drawn, animations: animationCount, cameras, maxDepth };
}

/** Reads the world matrix of an asset node. Finite transforms can still multiply to more than a double holds. */
export function readWorld({ scene, nodes }: OpenedFile, index: number, world: Float64Array): Float64Array {
  scene.getWorldMatrix(nodes[index], world);
  for (let i = 0; i < 16; i++) {
    if (Number.isFinite(world[i])) continue;
    throw new HelioError('INVALID_FILE', `the world matrix of ${quote(scene.getPath(nodes[index]))} overflows`);
  }
  return world;
}

/** Calls `visit` for each primitive of each node. The matrix is reused. */
export function forEachPlacement(opened: OpenedFile, visit: (geometry: Geometry, world: Float64Array) => void): void {
  const { nodes, meshes, geometries } = opened.asset.content;
  const world = new Float64Array(16);
  opened.scene.update();
  for (let node = 0; node < nodes.count; node++) {
    if (nodes.mesh[node] < 0) continue;
    readWorld(opened, node, world);
    for (const { geometry } of meshes[nodes.mesh[node]].primitives) visit(geometries[geometry], world);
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
