import { checkVec3, isList } from '../base/arguments.ts';
import type { Decomposed } from '../base/decompose.ts';
import { invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { checkQuaternion } from '../base/rotation.ts';
import { INDEX_MASK } from '../kernels/layout.ts';
import type { Graph } from './graph.ts';
import { assertVec3, isUnit, isUnitAt } from './poses.ts';
import type { WorldMatrices } from './world-matrices.ts';

type Nodes = ArrayLike<NodeHandle>;

/**
 * Every write to the pose of an existing node. Each checks all of its input before it writes any.
 *
 * Positions and quaternions are written for every mover in every frame. Each typed array that a
 * function touches costs it a round of checks, so those paths use two views of the whole heap, and
 * `| 0` spares them the checks for overflow. Together that halves their time.
 */
export class PoseWriter {
  private i32: Int32Array = new Int32Array(0);
  private f64: Float64Array = new Float64Array(0);
  private indexCapacity = 0;
  private rowCapacity = 0;
  // Where the columns start in those views.
  private rowOfIndex = 0;
  private handleOfRow = 0;
  private dirty = 0;
  private positions = 0;
  private quaternions = 0;
  private readonly worlds: WorldMatrices;
  private readonly graph: Graph;

  constructor(graph: Graph) {
    const { handles, poses, worlds, machine } = graph;
    this.graph = graph;
    this.worlds = worlds;
    machine.heap.moves.add(() => {
      this.i32 = machine.heap.i32;
      this.f64 = machine.heap.f64;
      this.indexCapacity = handles.rowOfIndex.capacity | 0;
      this.rowCapacity = handles.handleOfRow.capacity | 0;
      this.rowOfIndex = handles.rowOfIndex.address >> 2;
      this.handleOfRow = handles.handleOfRow.address >> 2;
      this.dirty = worlds.dirty.address >> 2;
      this.positions = poses.positions.address >> 3;
      this.quaternions = poses.quaternions.address >> 3;
    });
  }

  setPosition(node: NodeHandle, v: ArrayLike<number>): void {
    const row = this.row(node);
    if (v == null || v.length !== 3) checkVec3('position', v);
    const x = v[0];
    const y = v[1];
    const z = v[2];
    if (!areFinite(x, y, z)) checkVec3('position', v);
    this.touch(row);
    const { f64 } = this;
    const at = (this.positions + Math.imul(row, 3)) | 0;
    f64[at] = x;
    f64[(at + 1) | 0] = y;
    f64[(at + 2) | 0] = z;
  }

  setQuaternion(node: NodeHandle, q: ArrayLike<number>): void {
    const row = this.row(node);
    if (q == null || q.length !== 4) checkQuaternion('quaternion', q);
    const x = q[0];
    const y = q[1];
    const z = q[2];
    const w = q[3];
    if (!isUnit(x, y, z, w)) {
      this.setQuaternion(node, checkQuaternion('quaternion', q));
      return;
    }
    this.touch(row);
    const { f64 } = this;
    const at = (this.quaternions + (row << 2)) | 0;
    f64[at] = x;
    f64[(at + 1) | 0] = y;
    f64[(at + 2) | 0] = z;
    f64[(at + 3) | 0] = w;
  }

  setScale(node: NodeHandle, scale: ArrayLike<number>): void {
    const row = this.row(node);
    assertVec3('scale', scale);
    this.touch(row);
    this.graph.poses.setScale(row, scale, 0);
  }

  /** The pose must be checked. */
  setPose(row: number, pose: Decomposed): void {
    if (pose.shear) this.graph.poses.reserveShears();
    this.touch(row);
    this.graph.poses.set(row, pose);
  }

  setPositions(nodes: Nodes, positions: ArrayLike<number>): void {
    this.checkBulk(nodes, 'positions', positions, 3);
    checkFinite('positions', positions);
    this.touchAll(nodes);
    const { i32, f64, rowOfIndex, positions: column } = this;
    for (let i = 0, from = 0; i < nodes.length; i++, from = (from + 3) | 0) {
      const at = (column + Math.imul(i32[(rowOfIndex + (nodes[i] & INDEX_MASK)) | 0], 3)) | 0;
      f64[at] = positions[from];
      f64[(at + 1) | 0] = positions[(from + 1) | 0];
      f64[(at + 2) | 0] = positions[(from + 2) | 0];
    }
  }

  setQuaternions(nodes: Nodes, quaternions: ArrayLike<number>): void {
    this.checkBulk(nodes, 'quaternions', quaternions, 4);
    const units = allUnit(quaternions);
    this.touchAll(nodes);
    const { i32, f64, rowOfIndex, quaternions: column } = this;
    for (let i = 0; i < nodes.length; i++) {
      const at = (column + (i32[(rowOfIndex + (nodes[i] & INDEX_MASK)) | 0] << 2)) | 0;
      f64[at] = units[i << 2];
      f64[(at + 1) | 0] = units[(i << 2) | 1];
      f64[(at + 2) | 0] = units[(i << 2) | 2];
      f64[(at + 3) | 0] = units[(i << 2) | 3];
    }
  }

  setScales(nodes: Nodes, scales: ArrayLike<number>): void {
    this.checkBulk(nodes, 'scales', scales, 3);
    checkFinite('scales', scales);
    this.touchAll(nodes);
    const { handles, poses } = this.graph;
    for (let i = 0; i < nodes.length; i++) poses.setScale(handles.rowOfLive(nodes[i]), scales, i * 3);
  }

  /** `NodeHandles.row`, on the whole heap. */
  private row(node: NodeHandle): number {
    const { i32 } = this;
    if (typeof node === 'number' && (node & INDEX_MASK) < this.indexCapacity) {
      const row = i32[(this.rowOfIndex + (node & INDEX_MASK)) | 0];
      if (row > 0 && row < this.rowCapacity && i32[(this.handleOfRow + row) | 0] === node) return row;
    }
    return this.graph.handles.row(node);
  }

  /** Comes before each write. */
  private touch(row: number): void {
    const { worlds } = this;
    if (worlds.needsEachWrite) {
      worlds.markDirty(row);
      return;
    }
    this.i32[(this.dirty + (row >> 5)) | 0] |= 1 << row;
    worlds.writes++;
  }

  private touchAll(nodes: Nodes): void {
    const { i32, rowOfIndex, dirty, worlds } = this;
    if (worlds.needsEachWrite) {
      for (let i = 0; i < nodes.length; i++) this.touch(this.row(nodes[i]));
      return;
    }
    // Neighbours share a word. Gathering their bits saves each from waiting for the last one's store.
    let word = 0;
    let bits = 0;
    for (let i = 0; i < nodes.length; i++) {
      const row = i32[(rowOfIndex + (nodes[i] & INDEX_MASK)) | 0];
      if (row >> 5 !== word) {
        i32[dirty + word] |= bits;
        word = row >> 5;
        bits = 0;
      }
      bits |= 1 << row;
    }
    if (bits !== 0) i32[dirty + word] |= bits;
    worlds.writes += nodes.length;
  }

  private checkBulk(nodes: Nodes, name: string, values: ArrayLike<number>, width: number): void {
    this.graph.handles.checkAll(nodes);
    if (!isList(values) || values.length !== nodes.length * width) {
      throw invalid(name, `${width} numbers for each of the ${nodes.length} nodes`, values);
    }
  }
}

function areFinite(x: number, y: number, z: number): boolean {
  return typeof x === 'number' && typeof y === 'number' && typeof z === 'number' && x * 0 + y * 0 + z * 0 === 0;
}

function checkFinite(name: string, values: ArrayLike<number>): void {
  for (let at = 0; at < values.length; at = (at + 3) | 0) {
    if (areFinite(values[at], values[(at + 1) | 0], values[(at + 2) | 0])) continue;
    checkVec3(`${name}[${at}..${at + 2}]`, [values[at], values[at + 1], values[at + 2]]);
  }
}

/** `quaternions` itself if each has length 1, or else a copy in which each has. */
function allUnit(quaternions: ArrayLike<number>): ArrayLike<number> {
  let at = 0;
  while (at < quaternions.length && isUnitAt(quaternions, at)) at += 4;
  if (at === quaternions.length) return quaternions;
  const copy = new Float64Array(quaternions.length);
  for (at = 0; at < copy.length; at += 4) {
    const given = [quaternions[at], quaternions[at + 1], quaternions[at + 2], quaternions[at + 3]];
    copy.set(isUnitAt(given, 0) ? given : checkQuaternion(`quaternions[${at}..${at + 3}]`, given), at);
  }
  return copy;
}
