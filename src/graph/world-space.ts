// Reading and placing a node in world space, whatever its ancestors do.
import { type Affine, columnOf, invertBasis, mapVector, writeMatrix } from '../base/affine.ts';
import { checkOut } from '../base/arguments.ts';
import { type Decomposed, decompose } from '../base/decompose.ts';
import { HelioError } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { type Frame, frameFromAxes, frameFromQuaternion, quaternionFromFrame } from '../base/rotation.ts';
import { type NumberArray, type Quat, scaled, subtract, type Vec3 } from '../base/vectors.ts';
import type { Graph } from './graph.ts';

/** A node's place and direction with all scale, shear and mirroring taken out: what a camera or a light goes by. */
export interface RigidPose {
  position: Vec3;
  frame: Frame;
}

export function rigidPose(graph: Graph, row: number): RigidPose {
  const world = graph.worlds.affine(row);
  return {
    position: columnOf(world, 3),
    frame: frameFromAxes(columnOf(world, 0), columnOf(world, 1), columnOf(world, 2)),
  };
}

/** Maps from world space into the space of `parent`. `row` is the node being placed, for the message. */
function spaceOf(graph: Graph, parent: number, row: number): Record<'vector' | 'point', (v: Vec3) => Vec3> {
  const world = graph.worlds.affine(parent);
  const inverse = invertBasis(world);
  const refuse = (cause: string): never => {
    throw new HelioError('INVALID_ARGUMENT', `cannot place ${graph.label(row)} in world space: ${cause}`);
  };
  if (!inverse) return refuse(`its parent ${graph.label(parent)} is flat, by a scale of zero on it or above it`);
  const vector = (v: Vec3): Vec3 => {
    const mapped = mapVector(inverse, v);
    return mapped.every(Number.isFinite) ? mapped : refuse('its local transform would overflow');
  };
  // Subtracting first keeps the digits of two points that are close to each other and far from the origin.
  return { vector, point: (point) => vector(subtract(point, columnOf(world, 3))) };
}

/** The local transform that gives `row` the matrix `world` under `parent`. */
export function localUnder(graph: Graph, parent: number, row: number, world: Affine): Decomposed {
  const { vector, point } = spaceOf(graph, parent, row);
  const columns = [0, 1, 2].map((axis) => vector(columnOf(world, axis))).concat([point(columnOf(world, 3))]);
  return decompose([0, 1, 2].flatMap((axis) => columns.map((column) => column[axis])));
}

export function setWorldMatrix(graph: Graph, row: number, world: Affine): void {
  graph.writer.setPose(row, localUnder(graph, graph.hierarchy.parent(row), row, world));
}

export function setWorldPosition(graph: Graph, row: number, position: Vec3): void {
  graph.writer.setPosition(
    graph.handles.handleOfRow.array[row],
    spaceOf(graph, graph.hierarchy.parent(row), row).point(position),
  );
}

/** Turns the node so that `rigidPose` gives the frame of `quaternion`. */
export function setWorldQuaternion(graph: Graph, row: number, quaternion: Quat): void {
  const { vector } = spaceOf(graph, graph.hierarchy.parent(row), row);
  const scale = graph.poses.scales.item(row);
  const [x, y, z] = frameFromQuaternion(quaternion).map((axis, i) => scaled(vector(axis), scale[i] < 0 ? -1 : 1));
  graph.writer.setQuaternion(graph.handles.handleOfRow.array[row], quaternionFromFrame(frameFromAxes(x, y, z)));
}

export function getWorldMatrices(graph: Graph, nodes: ArrayLike<NodeHandle>, out?: NumberArray): NumberArray {
  const { handles, worlds } = graph;
  handles.checkAll(nodes);
  const matrices = out === undefined ? new Float64Array(nodes.length * 16) : checkOut(out, nodes.length * 16);
  for (let i = 0; i < nodes.length; i++) {
    const at = worlds.resolve(handles.rowOfLive(nodes[i]));
    writeMatrix(worlds.values.array, at, matrices, i * 16);
  }
  return matrices;
}
