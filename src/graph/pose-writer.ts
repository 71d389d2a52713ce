import { checkVec3, isList } from '../base/arguments.ts';
import type { Decomposed } from '../base/decompose.ts';
import { invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { checkQuaternion } from '../base/rotation.ts';
import { INDEX_BITS, INDEX_MASK } from '../kernels/layout.ts';
import { areFinite, isUnit } from '../kernels/twins/bulk.ts';
import { Column } from '../memory/column.ts';
import type { Graph } from './graph.ts';
import { assertVec3, unitQuaternion } from './poses.ts';
import type { WorldMatrices } from './world-matrices.ts';

type Nodes = ArrayLike<NodeHandle>;

/** For fewer, copying the input into the heap costs more than the kernels save. */
const FEW_NODES = 8;

/**
 * Every write to the pose of an existing node. Each checks all of its input before it writes any.
 *
 * Positions and quaternions are written for every mover in every frame, so they have quick paths.
 * Those are small enough to be inlined, use two views of the whole heap since each typed array
 * costs a round of checks, and say `| 0` to be spared the checks for overflow.
 */
export class PoseWriter {
  private i32: Int32Array = new Int32Array(0);
  private f64: Float64Array = new Float64Array(0);
  /** 0 while every write must go the careful way. */
  private indexCapacity = 0;
  // A node's quaternion usually follows its position, and then finds its row known and marked dirty.
  private lastNode = 0;
  private lastRow = 0;
  // Where the columns start in those views.
  private rowOfIndex = 0;
  private dirty = 0;
  private positions = 0;
  private quaternions = 0;
  private readonly stagedNodes: Column<Int32Array>;
  private readonly stagedValues: Column<Float64Array>;
  private readonly worlds: WorldMatrices;
  private readonly graph: Graph;

  constructor(graph: Graph) {
    const { heap } = graph.machine;
    this.graph = graph;
    this.worlds = graph.worlds;
    this.stagedNodes = new Column(heap, Int32Array);
    this.stagedValues = new Column(heap, Float64Array);
    heap.moves.add(() => this.rebind());
    graph.worlds.trackingChanges.add(() => this.rebind());
    graph.journal.switches.add(() => this.rebind());
  }

  setPosition(node: NodeHandle, v: ArrayLike<number>): void {
    const row = node === this.lastNode ? this.lastRow : this.quickRow(node);
    if (row !== 0 && v?.length === 3) {
      const x = v[0];
      const y = v[1];
      const z = v[2];
      if (areFinite(x, y, z)) {
        const { f64 } = this;
        const at = (this.positions + row * 3) | 0;
        f64[at] = x;
        f64[(at + 1) | 0] = y;
        f64[(at + 2) | 0] = z;
        if (node !== this.lastNode) this.quickMark(node, row);
        return;
      }
    }
    this.setPositionCarefully(node, v);
  }

  setQuaternion(node: NodeHandle, q: ArrayLike<number>): void {
    const row = node === this.lastNode ? this.lastRow : this.quickRow(node);
    if (row !== 0 && q?.length === 4) {
      const x = q[0];
      const y = q[1];
      const z = q[2];
      const w = q[3];
      if (isUnit(x, y, z, w)) {
        const { f64 } = this;
        const at = (this.quaternions + (row << 2)) | 0;
        f64[at] = x;
        f64[at | 1] = y;
        f64[at | 2] = z;
        f64[at | 3] = w;
        if (node !== this.lastNode) this.quickMark(node, row);
        return;
      }
    }
    this.setQuaternionCarefully(node, q);
  }

  setScale(node: NodeHandle, scale: ArrayLike<number>): void {
    this.graph.handles.row(node);
    assertVec3('scale', scale);
    this.graph.poses.setScale(this.touchNode(node), scale, 0);
  }

  /** The pose must be checked. */
  setPose(row: number, pose: Decomposed): void {
    if (pose.shear) this.graph.poses.reserveShears();
    this.graph.poses.set(this.touchNode(this.graph.handles.handleOfRow.array[row]), pose);
  }

  setPositions(nodes: Nodes, positions: ArrayLike<number>): void {
    if (this.quickBulk(nodes, positions, this.graph.poses.positions)) return;
    const values = this.checkBulk(nodes, 'positions', positions, 3, checkVec3);
    for (let i = 0; i < nodes.length; i++) this.graph.poses.setPosition(this.touchNode(nodes[i]), values, i * 3);
  }

  setQuaternions(nodes: Nodes, quaternions: ArrayLike<number>): void {
    if (this.quickBulk(nodes, quaternions, this.graph.poses.quaternions)) return;
    const values = this.checkBulk(nodes, 'quaternions', quaternions, 4, checkQuaternion);
    for (let i = 0; i < nodes.length; i++) this.graph.poses.setQuaternion(this.touchNode(nodes[i]), values, i * 4);
  }

  setScales(nodes: Nodes, scales: ArrayLike<number>): void {
    const values = this.checkBulk(nodes, 'scales', scales, 3, checkVec3);
    for (let i = 0; i < nodes.length; i++) this.graph.poses.setScale(this.touchNode(nodes[i]), values, i * 3);
  }

  /** Call it before a dirty row is cleaned, moved or freed. */
  forgetLast(): void {
    this.lastNode = this.lastRow = 0;
  }

  /** Call it when the heap moved, and when writes start or stop needing the careful way. */
  rebind(): void {
    const { handles, poses, worlds, machine, journal } = this.graph;
    this.forgetLast();
    this.i32 = machine.heap.i32;
    this.f64 = machine.heap.f64;
    this.indexCapacity = worlds.tracksReads || journal.recording ? 0 : handles.rowOfIndex.capacity | 0;
    this.rowOfIndex = handles.rowOfIndex.address >> 2;
    this.dirty = worlds.dirty.address >> 2;
    this.positions = poses.positions.address >> 3;
    this.quaternions = poses.quaternions.address >> 3;
  }

  /** The node's row, or 0 if the write must go the careful way. */
  private quickRow(node: NodeHandle): number {
    if (typeof node !== 'number' || (node | 0) !== node || (node & INDEX_MASK) >= this.indexCapacity) return 0;
    const slot = this.i32[(this.rowOfIndex + (node & INDEX_MASK)) | 0];
    return (slot ^ node) >>> INDEX_BITS === 0 ? slot & INDEX_MASK : 0;
  }

  private quickMark(node: NodeHandle, row: number): void {
    this.lastNode = node;
    this.lastRow = row;
    this.i32[(this.dirty + (row >> 5)) | 0] |= 1 << row;
    this.worlds.writes++;
  }

  /** Hands typed arrays to the kernels. Returns false, with nothing written, for all other input. */
  private quickBulk(nodes: Nodes, values: ArrayLike<number>, column: Column<Float64Array>): boolean {
    const floats = values instanceof Float64Array || values instanceof Float32Array;
    if (!floats || !isList(nodes) || values.length !== nodes.length * column.width) return false;
    if (this.indexCapacity === 0 || nodes.length < FEW_NODES) return false;
    const { stagedNodes, stagedValues, worlds } = this;
    const { handles, machine } = this.graph;
    if (!(nodes instanceof Int32Array)) handles.checkAll(nodes);
    stagedNodes.reserve(nodes.length);
    stagedValues.reserve(values.length + 1);
    stagedNodes.array.set(nodes);
    const { kernels, heap } = machine;
    if (values instanceof Float64Array) {
      stagedValues.array.set(values);
    } else {
      // `set` converts one number at a time into a shared memory.
      heap.f32.set(values, (stagedValues.address >> 2) + values.length);
      kernels.widen(stagedValues.address, values.length);
    }
    const rows = stagedNodes.address;
    const written =
      kernels.findRows(rows, nodes.length, handles.rowOfIndex.address, this.indexCapacity) &&
      kernels.writeRows(rows, nodes.length, stagedValues.address, column.width, column.address, worlds.dirty.address);
    if (written) worlds.writes += nodes.length;
    return written !== 0;
  }

  private setPositionCarefully(node: NodeHandle, position: ArrayLike<number>): void {
    this.graph.handles.row(node);
    assertVec3('position', position);
    this.graph.poses.setPosition(this.touchNode(node), position, 0);
  }

  private setQuaternionCarefully(node: NodeHandle, quaternion: ArrayLike<number>): void {
    this.graph.handles.row(node);
    const unit = unitQuaternion('quaternion', quaternion);
    this.graph.poses.setQuaternion(this.touchNode(node), unit, 0);
  }

  /** Comes before each careful write. Returns the row. */
  private touchNode(node: NodeHandle): number {
    const row = this.graph.handles.rowOfLive(node);
    if (this.graph.journal.recording) this.recordPose(row);
    this.worlds.markDirty(row);
    return row;
  }

  private recordPose(row: number): void {
    const pose = this.graph.poses.get(row);
    this.graph.record(row, (rowNow) => this.setPose(rowNow, pose));
  }

  /** Returns `values`, or a copy if `mend` had to change an item. `mend` throws for one that it cannot. */
  private checkBulk(
    nodes: Nodes,
    name: string,
    values: ArrayLike<number>,
    width: number,
    mend: (name: string, item: number[]) => number[],
  ): ArrayLike<number> {
    this.graph.handles.checkAll(nodes);
    if (!isList(values) || values.length !== nodes.length * width) {
      throw invalid(name, `${width} numbers for each of the ${nodes.length} nodes`, values);
    }
    let copy: Float64Array | null = null;
    for (let at = 0; at < values.length; at += width) {
      const x = values[at];
      const y = values[at + 1];
      const z = values[at + 2];
      if (width === 4 ? isUnit(x, y, z, values[at + 3]) : areFinite(x, y, z)) continue;
      const item = mend(`${name}[${at}..${at + width - 1}]`, width === 4 ? [x, y, z, values[at + 3]] : [x, y, z]);
      copy ??= Float64Array.from(values, (value) => (typeof value === 'number' ? value : 0));
      copy.set(item, at);
    }
    return copy ?? values;
  }
}
