// The bulk forms of the transform setters. Each checks all of its input before it writes any.
import { writeMatrix } from '../base/affine.ts';
import { checkOut, isList } from '../base/arguments.ts';
import { invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { checkQuaternion } from '../base/rotation.ts';
import type { NumberArray } from '../base/vectors.ts';
import type { Graph } from './graph.ts';
import { isUnitAt } from './poses.ts';

type Nodes = ArrayLike<NodeHandle>;

function checkNodes(graph: Graph, nodes: Nodes): void {
  if (!isList(nodes)) throw invalid('nodes', 'a list of nodes', nodes);
  const { handles } = graph;
  for (let i = 0; i < nodes.length; i++) if (handles.find(nodes[i]) === 0) handles.row(nodes[i], `nodes[${i}]:`);
}

function checkLength(name: string, values: ArrayLike<number>, nodes: Nodes, width: number): void {
  if (isList(values) && values.length === nodes.length * width) return;
  throw invalid(name, `${width} numbers for each of the ${nodes.length} nodes`, values);
}

function checkVectors(graph: Graph, nodes: Nodes, name: string, values: ArrayLike<number>): void {
  checkNodes(graph, nodes);
  checkLength(name, values, nodes, 3);
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) throw invalid(`${name}[${i}]`, 'a finite number', values[i]);
  }
}

export function setPositions(graph: Graph, nodes: Nodes, positions: ArrayLike<number>): void {
  checkVectors(graph, nodes, 'positions', positions);
  const { handles, poses, worlds } = graph;
  for (let i = 0; i < nodes.length; i++) {
    const row = handles.rowOfLive(nodes[i]);
    poses.setPosition(row, positions, i * 3);
    worlds.markDirty(row);
  }
}

export function setScales(graph: Graph, nodes: Nodes, scales: ArrayLike<number>): void {
  checkVectors(graph, nodes, 'scales', scales);
  const { handles, poses, worlds } = graph;
  for (let i = 0; i < nodes.length; i++) {
    const row = handles.rowOfLive(nodes[i]);
    poses.setScale(row, scales, i * 3);
    worlds.markDirty(row);
  }
}

export function setQuaternions(graph: Graph, nodes: Nodes, quaternions: ArrayLike<number>): void {
  checkNodes(graph, nodes);
  checkLength('quaternions', quaternions, nodes, 4);
  const units = allUnit(quaternions);
  const { handles, poses, worlds } = graph;
  for (let i = 0; i < nodes.length; i++) {
    const row = handles.rowOfLive(nodes[i]);
    poses.setQuaternion(row, units, i * 4);
    worlds.markDirty(row);
  }
}

/** `quaternions` itself if each has length 1, or else a copy in which each has. */
function allUnit(quaternions: ArrayLike<number>): ArrayLike<number> {
  let copy: Float64Array | null = null;
  for (let at = 0; at < quaternions.length; at += 4) {
    if (isUnitAt(quaternions, at)) continue;
    const given = [quaternions[at], quaternions[at + 1], quaternions[at + 2], quaternions[at + 3]];
    const unit = checkQuaternion(`quaternions[${at}..${at + 3}]`, given);
    copy ??= Float64Array.from(quaternions);
    copy.set(unit, at);
  }
  return copy ?? quaternions;
}

export function getWorldMatrices(graph: Graph, nodes: Nodes, out?: NumberArray): NumberArray {
  checkNodes(graph, nodes);
  const matrices = out === undefined ? new Float64Array(nodes.length * 16) : checkOut(out, nodes.length * 16);
  const { handles, worlds } = graph;
  for (let i = 0; i < nodes.length; i++) {
    const at = worlds.resolve(handles.rowOfLive(nodes[i]));
    writeMatrix(worlds.values.array, at, matrices, i * 16);
  }
  return matrices;
}
