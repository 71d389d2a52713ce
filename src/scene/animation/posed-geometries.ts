// Deformed vertices on the CPU, in doubles, for queries. The GPU computes its own.
import type { Graph } from '../../graph/graph.ts';
import type { ElementTree, PosedGeometry } from '../../graph/plugs.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import { BONE, JOINT } from '../../kernels/animation/layout.ts';
import { WORLD } from '../../kernels/layout.ts';
import type { Arena } from '../../memory/arena.ts';
import { ElementBvh, fitBoxes } from '../../spatial/queries/element-bvh.ts';
import type { NodeDeformer } from './node-deformer.ts';
import type { Rig } from './rigs.ts';

/** The poses of this many nodes are kept, so that further rays at a node that stood still skin nothing again. */
const KEPT = 32;

interface Pose {
  readonly revision: number;
  /** The node's own world matrix, whose change is no new fit for a node without a skin. */
  readonly world: Float64Array;
  readonly geometries: Map<Geometry, PosedGeometry>;
}

export class PosedGeometries {
  private readonly kept = new Map<NodeDeformer, Pose>();
  private readonly graph: Graph;
  private readonly arena: Arena;

  constructor(graph: Graph, arena: Arena) {
    this.graph = graph;
    this.arena = arena;
  }

  of(deformer: NodeDeformer, geometry: Geometry): PosedGeometry | null {
    const { rig, weights, revision } = deformer;
    const isMorphed = geometry.morphTargets.some(({ positions }, i) => positions && weights?.[i]);
    const isSkinned = geometry.joints !== null && rig !== null && rig.boneCount > 0;
    if (!geometry.bounds || (!isMorphed && !isSkinned)) return null;

    const world = this.graph.worlds.affine(this.graph.handles.rowOfLive(deformer.node));
    let pose = this.kept.get(deformer);
    if (pose?.revision !== revision || pose.world.some((value, i) => value !== world[i])) {
      pose = { revision, world, geometries: new Map() };
    }
    this.kept.delete(deformer);
    if (this.kept.size === KEPT) this.kept.delete(this.kept.keys().next().value as NodeDeformer);
    this.kept.set(deformer, pose);
    const known = pose.geometries.get(geometry);
    if (known) return known;

    const positions = morphed(geometry, weights);
    if (isSkinned) place(positions, this.jointMatrices(deformer, rig, geometry, world), geometry);
    else place(positions, startingAt(world, geometry.origin), { joints: null, weights: null });
    let tree: ElementTree | undefined;
    const posed = { positions, indices: geometry.indices, tree: () => (tree ??= refitted(geometry, positions)) };
    pose.geometries.set(geometry, posed);
    return posed;
  }

  forget(deformer: NodeDeformer): void {
    this.kept.delete(deformer);
  }

  /** From the geometry's stored positions to the world. */
  private jointMatrices(deformer: NodeDeformer, rig: Rig, { origin }: Geometry, world: Float64Array): Float64Array {
    const { machine, handles, worlds } = this.graph;
    const { i32, f64 } = machine.heap;
    const fromAnchor = origin.map((value, axis) => value - (deformer.drawable?.anchor[axis] ?? 0));
    const matrices = new Float64Array(rig.boneCount * WORLD);
    const product = new Float64Array(WORLD);
    for (const bone of rig.usedBones) {
      const row = handles.find(i32[(deformer.jointsAddress >> 2) + bone * JOINT]);
      const map = (this.arena.address(rig.place) >> 3) + bone * BONE;
      for (let i = 0; i < WORLD; i++) {
        const at = (worlds.values.address >> 3) + row * WORLD + (i & ~3);
        const column = map + (i & 3);
        product[i] = f64[at] * f64[column] + f64[at + 1] * f64[column + 4] + f64[at + 2] * f64[column + 8];
        if ((i & 3) === 3) product[i] += f64[at + 3];
      }
      matrices.set(row === 0 ? startingAt(world, origin) : startingAt(product, fromAnchor), bone * WORLD);
    }
    return matrices;
  }
}

/** The same map, for points that are given from `origin`. */
export function startingAt(map: Float64Array, origin: ArrayLike<number>): Float64Array {
  const moved = map.slice();
  for (let at = 0; at < WORLD; at += 4) {
    moved[at + 3] += map[at] * origin[0] + map[at + 1] * origin[1] + map[at + 2] * origin[2];
  }
  return moved;
}

function morphed({ positions, morphTargets }: Geometry, weights: Float64Array | null): Float64Array {
  const sums = new Float64Array(positions);
  morphTargets.forEach(({ positions: shifts }, target) => {
    const weight = weights?.[target];
    if (shifts && weight) for (let i = 0; i < sums.length; i++) sums[i] += shifts[i] * weight;
  });
  return sums;
}

/** Maps points in place: by their joints' matrices, or with no joints, by the first. */
export function place(points: Float64Array, matrices: Float64Array, skin: Pick<Geometry, 'joints' | 'weights'>): void {
  const { joints, weights } = skin;
  const width = joints ? (joints.length * 3) / points.length : 1;
  for (let vertex = 0, at = 0; at < points.length; vertex++, at += 3) {
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    points[at] = points[at + 1] = points[at + 2] = 0;
    // Floats add up to 1 only nearly, which at the Earth's radius would be off by decimetres.
    let sum = 0;
    for (let i = vertex * width; i < (vertex + 1) * width; i++) {
      const weight = weights ? weights[i] : 1;
      sum += weight;
      for (let axis = 0, m = joints ? joints[i] * WORLD : 0; weight > 0 && axis < 3; axis++, m += 4) {
        points[at + axis] += weight * (matrices[m] * x + matrices[m + 1] * y + matrices[m + 2] * z + matrices[m + 3]);
      }
    }
    for (let axis = 0; axis < 3; axis++) points[at + axis] /= sum;
  }
}

/** The tree of the geometry at rest, with boxes around the pose. Neighbours stay neighbours, so it stays a good one. */
function refitted(geometry: Geometry, positions: Float64Array): ElementTree {
  const { order, boxes: restBoxes } = ElementBvh.of(geometry);
  const boxes = new Float64Array(restBoxes.length);
  fitBoxes(geometry, positions, order, boxes);
  return { order, boxes };
}
