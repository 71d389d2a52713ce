import { affineFromMatrix, columnOf, writeMatrix } from '../base/affine.ts';
import { checkOut, checkVec3 } from '../base/arguments.ts';
import { decompose } from '../base/decompose.ts';
import type { NodeHandle } from '../base/handles.ts';
import { checkQuaternion, quaternionFromFrame, quaternionFromLookAt } from '../base/rotation.ts';
import { type Bounds, copyOut, type NumberArray, type Quat, type Vec3 } from '../base/vectors.ts';
import type { Graph } from '../graph/graph.ts';
import type { PoseWriter } from '../graph/pose-writer.ts';
import {
  getWorldMatrices,
  rigidPose,
  setWorldMatrix,
  setWorldPosition,
  setWorldQuaternion,
} from '../graph/world-space.ts';
import type { Column } from '../memory/column.ts';

/** The part of `Scene` that says where nodes are. A getter fills `out` if it is given one, and makes a new array otherwise. */
export abstract class SceneTransforms {
  /** @internal */
  protected readonly graph: Graph;
  private readonly writer: PoseWriter;

  /** @internal */
  constructor(graph: Graph) {
    this.graph = graph;
    this.writer = graph.writer;
  }

  // Local transform

  getPosition(node: NodeHandle): Vec3;
  getPosition<T extends NumberArray>(node: NodeHandle, out: T): T;
  getPosition(node: NodeHandle, out: NumberArray = []): NumberArray {
    return this.readPose(node, this.graph.poses.positions, out);
  }

  setPosition(node: NodeHandle, position: ArrayLike<number>): void {
    this.writer.setPosition(node, position);
  }

  getQuaternion(node: NodeHandle): Quat;
  getQuaternion<T extends NumberArray>(node: NodeHandle, out: T): T;
  getQuaternion(node: NodeHandle, out: NumberArray = []): NumberArray {
    return this.readPose(node, this.graph.poses.quaternions, out);
  }

  /** A quaternion of any length but zero is brought to length 1. */
  setQuaternion(node: NodeHandle, quaternion: ArrayLike<number>): void {
    this.writer.setQuaternion(node, quaternion);
  }

  getScale(node: NodeHandle): Vec3;
  getScale<T extends NumberArray>(node: NodeHandle, out: T): T;
  getScale(node: NodeHandle, out: NumberArray = []): NumberArray {
    return this.readPose(node, this.graph.poses.scales, out);
  }

  setScale(node: NodeHandle, scale: ArrayLike<number>): void {
    this.writer.setScale(node, scale);
  }

  getLocalMatrix(node: NodeHandle): Float64Array;
  getLocalMatrix<T extends NumberArray>(node: NodeHandle, out: T): T;
  getLocalMatrix(node: NodeHandle, out: NumberArray = new Float64Array(16)): NumberArray {
    writeMatrix(this.graph.poses.affine(this.graph.handles.row(node)), 0, checkOut(out, 16), 0);
    return out;
  }

  /** Takes any affine matrix. A shear is kept, through the other setters too, until the next matrix. */
  setLocalMatrix(node: NodeHandle, matrix: ArrayLike<number>): void {
    this.writer.setPose(this.graph.handles.row(node), decompose(affineFromMatrix('matrix', matrix)));
  }

  /** x, y, z for each node. */
  setPositions(nodes: ArrayLike<NodeHandle>, positions: ArrayLike<number>): void {
    this.writer.setPositions(nodes, positions);
  }

  /** x, y, z, w for each node. */
  setQuaternions(nodes: ArrayLike<NodeHandle>, quaternions: ArrayLike<number>): void {
    this.writer.setQuaternions(nodes, quaternions);
  }

  /** x, y, z for each node. */
  setScales(nodes: ArrayLike<NodeHandle>, scales: ArrayLike<number>): void {
    this.writer.setScales(nodes, scales);
  }

  // World space

  getWorldMatrix(node: NodeHandle): Float64Array;
  getWorldMatrix<T extends NumberArray>(node: NodeHandle, out: T): T;
  getWorldMatrix(node: NodeHandle, out: NumberArray = new Float64Array(16)): NumberArray {
    const { handles, worlds } = this.graph;
    const at = worlds.resolve(handles.row(node));
    writeMatrix(worlds.values.array, at, checkOut(out, 16), 0);
    return out;
  }

  /** 16 numbers for each node. */
  getWorldMatrices(nodes: ArrayLike<NodeHandle>): Float64Array;
  getWorldMatrices<T extends NumberArray>(nodes: ArrayLike<NodeHandle>, out: T): T;
  getWorldMatrices(nodes: ArrayLike<NodeHandle>, out?: NumberArray): NumberArray {
    return getWorldMatrices(this.graph, nodes, out);
  }

  /** Like the other world-space setters, it is refused under a parent of zero scale. */
  setWorldMatrix(node: NodeHandle, matrix: ArrayLike<number>): void {
    setWorldMatrix(this.graph, this.graph.handles.row(node), affineFromMatrix('matrix', matrix));
  }

  getWorldPosition(node: NodeHandle): Vec3;
  getWorldPosition<T extends NumberArray>(node: NodeHandle, out: T): T;
  getWorldPosition(node: NodeHandle, out: NumberArray = []): NumberArray {
    return copyOut(columnOf(this.graph.worlds.affine(this.graph.handles.row(node)), 3), 0, 3, checkOut(out, 3));
  }

  setWorldPosition(node: NodeHandle, position: ArrayLike<number>): void {
    setWorldPosition(this.graph, this.graph.handles.row(node), checkVec3('position', position));
  }

  /** The turn whose Z axis is the node's in the world, with its Y axis as near to the node's as a shear allows. */
  getWorldQuaternion(node: NodeHandle): Quat;
  getWorldQuaternion<T extends NumberArray>(node: NodeHandle, out: T): T;
  getWorldQuaternion(node: NodeHandle, out: NumberArray = []): NumberArray {
    const { frame } = rigidPose(this.graph, this.graph.handles.row(node));
    return copyOut(quaternionFromFrame(frame), 0, 4, checkOut(out, 4));
  }

  setWorldQuaternion(node: NodeHandle, quaternion: ArrayLike<number>): void {
    setWorldQuaternion(this.graph, this.graph.handles.row(node), checkQuaternion('quaternion', quaternion));
  }

  /** Turns the node's −Z, along which cameras and lights point, to a point of the world. `up` defaults to +Y. */
  lookAt(node: NodeHandle, target: ArrayLike<number>, up?: ArrayLike<number>): void {
    this.setWorldQuaternion(node, quaternionFromLookAt(this.getWorldPosition(node), target, up));
  }

  /** Around the boxes of the subtree's meshes, hidden ones too, or of the whole scene for null. Null if there is none. */
  getWorldBounds(node: NodeHandle | null): Bounds | null {
    return this.graph.subtreeBounds.get(node === null ? 0 : this.graph.handles.row(node));
  }

  private readPose(node: NodeHandle, { array, width }: Column, out: NumberArray): NumberArray {
    const row = this.graph.handles.row(node);
    return copyOut(array, row * width, width, checkOut(out, width));
  }
}
