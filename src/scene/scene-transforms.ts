import { affineFromMatrix, writeMatrix } from '../base/affine.ts';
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
  /** @internal */
  private readonly writer: PoseWriter;

  /** @internal */
  constructor(graph: Graph) {
    this.graph = graph;
    this.writer = graph.writer;
  }

  // Local transform

  /** The node's position in its parent's space. */
  getPosition(node: NodeHandle): Vec3;
  /** The same, written into `out`. */
  getPosition<T extends NumberArray>(node: NodeHandle, out: T): T;
  getPosition(node: NodeHandle, out: NumberArray = []): NumberArray {
    return this.readPose(node, this.graph.poses.positions, out);
  }

  /** Moves the node in its parent's space. */
  setPosition(node: NodeHandle, position: ArrayLike<number>): void {
    this.writer.setPosition(node, position);
  }

  /** The node's rotation in its parent's space, as `[x, y, z, w]`. */
  getQuaternion(node: NodeHandle): Quat;
  /** The same, written into `out`. */
  getQuaternion<T extends NumberArray>(node: NodeHandle, out: T): T;
  getQuaternion(node: NodeHandle, out: NumberArray = []): NumberArray {
    return this.readPose(node, this.graph.poses.quaternions, out);
  }

  /** Turns the node in its parent's space. A quaternion of any length but zero is brought to length 1. */
  setQuaternion(node: NodeHandle, quaternion: ArrayLike<number>): void {
    this.writer.setQuaternion(node, quaternion);
  }

  /** The node's scale along its own axes. */
  getScale(node: NodeHandle): Vec3;
  /** The same, written into `out`. */
  getScale<T extends NumberArray>(node: NodeHandle, out: T): T;
  getScale(node: NodeHandle, out: NumberArray = []): NumberArray {
    return this.readPose(node, this.graph.poses.scales, out);
  }

  /** Scales the node along its own axes. A negative factor mirrors, and 0 is allowed. */
  setScale(node: NodeHandle, scale: ArrayLike<number>): void {
    this.writer.setScale(node, scale);
  }

  /** The 16 numbers, column-major, that map the node's space to its parent's. */
  getLocalMatrix(node: NodeHandle): Float64Array;
  /** The same, written into `out`. */
  getLocalMatrix<T extends NumberArray>(node: NodeHandle, out: T): T;
  getLocalMatrix(node: NodeHandle, out: NumberArray = new Float64Array(16)): NumberArray {
    writeMatrix(this.graph.poses.affine(this.graph.handles.row(node)), 0, checkOut(out, 16), 0);
    return out;
  }

  /**
   * Sets the whole local transform, from any affine matrix. A shear is kept, through the other setters too, until the
   * next matrix.
   */
  setLocalMatrix(node: NodeHandle, matrix: ArrayLike<number>): void {
    this.writer.setPose(this.graph.handles.row(node), decompose(affineFromMatrix('matrix', matrix)));
  }

  /** `setPosition` for many nodes at once, from x, y, z for each. */
  setPositions(nodes: ArrayLike<NodeHandle>, positions: ArrayLike<number>): void {
    this.writer.setPositions(nodes, positions);
  }

  /** `setQuaternion` for many nodes at once, from x, y, z, w for each. */
  setQuaternions(nodes: ArrayLike<NodeHandle>, quaternions: ArrayLike<number>): void {
    this.writer.setQuaternions(nodes, quaternions);
  }

  /** `setScale` for many nodes at once, from x, y, z for each. */
  setScales(nodes: ArrayLike<NodeHandle>, scales: ArrayLike<number>): void {
    this.writer.setScales(nodes, scales);
  }

  // World space

  /** The 16 numbers, column-major, that map the node's space to the world. They need no `update` first. */
  getWorldMatrix(node: NodeHandle): Float64Array;
  /** The same, written into `out`. */
  getWorldMatrix<T extends NumberArray>(node: NodeHandle, out: T): T;
  getWorldMatrix(node: NodeHandle, out: NumberArray = new Float64Array(16)): NumberArray {
    const { handles, worlds } = this.graph;
    const at = worlds.resolve(handles.row(node));
    writeMatrix(worlds.values.array, at, checkOut(out, 16), 0);
    return out;
  }

  /** `getWorldMatrix` for many nodes at once: 16 numbers for each. */
  getWorldMatrices(nodes: ArrayLike<NodeHandle>): Float64Array;
  /** The same, written into `out`. */
  getWorldMatrices<T extends NumberArray>(nodes: ArrayLike<NodeHandle>, out: T): T;
  getWorldMatrices(nodes: ArrayLike<NodeHandle>, out?: NumberArray): NumberArray {
    return getWorldMatrices(this.graph, nodes, out);
  }

  /**
   * Sets the local transform that gives this world matrix. Like the other world-space setters, it is refused under a
   * parent of zero scale.
   */
  setWorldMatrix(node: NodeHandle, matrix: ArrayLike<number>): void {
    setWorldMatrix(this.graph, this.graph.handles.row(node), affineFromMatrix('matrix', matrix));
  }

  /** Where the node's origin is in the world. */
  getWorldPosition(node: NodeHandle): Vec3;
  /** The same, written into `out`. */
  getWorldPosition<T extends NumberArray>(node: NodeHandle, out: T): T;
  getWorldPosition(node: NodeHandle, out: NumberArray = []): NumberArray {
    const { worlds, handles } = this.graph;
    const at = worlds.resolve(handles.row(node));
    checkOut(out, 3);
    for (let axis = 0; axis < 3; axis++) out[axis] = worlds.values.array[at + axis * 4 + 3];
    return out;
  }

  /** Moves the node's origin to a point of the world. */
  setWorldPosition(node: NodeHandle, position: ArrayLike<number>): void {
    setWorldPosition(this.graph, this.graph.handles.row(node), checkVec3('position', position));
  }

  /** The turn whose Z axis is the node's in the world, with its Y axis as near to the node's as a shear allows. */
  getWorldQuaternion(node: NodeHandle): Quat;
  /** The same, written into `out`. */
  getWorldQuaternion<T extends NumberArray>(node: NodeHandle, out: T): T;
  getWorldQuaternion(node: NodeHandle, out: NumberArray = []): NumberArray {
    const { frame } = rigidPose(this.graph, this.graph.handles.row(node));
    return copyOut(quaternionFromFrame(frame), 0, 4, checkOut(out, 4));
  }

  /** Turns the node so that `getWorldQuaternion` gives this. */
  setWorldQuaternion(node: NodeHandle, quaternion: ArrayLike<number>): void {
    setWorldQuaternion(this.graph, this.graph.handles.row(node), checkQuaternion('quaternion', quaternion));
  }

  /** Turns the node's −Z, along which cameras and lights point, to a point of the world. `up` defaults to +Y. */
  lookAt(node: NodeHandle, target: ArrayLike<number>, up?: ArrayLike<number>): void {
    this.setWorldQuaternion(node, quaternionFromLookAt(this.getWorldPosition(node), target, up));
  }

  /**
   * The box around the subtree's meshes, hidden ones too, or for null the whole scene's. It may be loose, and is null
   * if there is no mesh.
   */
  getWorldBounds(node: NodeHandle | null): Bounds | null {
    return this.graph.subtreeBounds.get(node === null ? 0 : this.graph.handles.row(node));
  }

  /** @internal */
  private readPose(node: NodeHandle, { array, width }: Column, out: NumberArray): NumberArray {
    const row = this.graph.handles.row(node);
    return copyOut(array, row * width, width, checkOut(out, width));
  }
}
