import { checkBoolean, checkObject } from '../base/arguments.ts';
import { HelioError } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Graph } from './graph.ts';
import { inheritVisibility } from './visibility.ts';
import { localUnder } from './world-space.ts';

/** How a node moves to a parent. */
export interface ParentOptions {
  /** Changes the node's local transform so that it stays exactly where it is in the world. Default: false. */
  keepWorld?: boolean;
  /** The new sibling that the node goes in front of. Default: null, which puts it last. */
  before?: NodeHandle | null;
}

export function setParent(graph: Graph, node: NodeHandle, parent: NodeHandle | null, options: ParentOptions): void {
  const { handles, hierarchy, names, worlds } = graph;
  const { keepWorld = false, before = null } = checkObject('options', options);
  checkBoolean('keepWorld', keepWorld);
  const row = handles.row(node);
  const parentRow = parent === null ? 0 : handles.row(parent, 'parent');
  if (hierarchy.contains(row, parentRow)) {
    const target = row === parentRow ? 'itself' : `${graph.label(parentRow)}, its own descendant`;
    throw new HelioError('CYCLE', `cannot move ${graph.label(row)} under ${target}`);
  }
  let beforeRow = before === null ? 0 : handles.row(before, 'before');
  if (beforeRow !== 0 && hierarchy.parent(beforeRow) !== parentRow) {
    throw new HelioError('INVALID_ARGUMENT', `before must be a child of the parent, but is ${graph.label(beforeRow)}`);
  }
  if (beforeRow === row) beforeRow = hierarchy.nextSibling(row);
  const moves = hierarchy.parent(row) !== parentRow;
  if (moves) graph.plugs.constraints?.checkMove(row, parentRow);
  if (moves && keepWorld) graph.writer.setPose(row, localUnder(graph, parentRow, row, worlds.affine(row)));

  graph.journal.recorder?.willMove(row);
  graph.plugs.changes?.changed(row);
  graph.rearrangements++;
  names.leaving(row);
  hierarchy.unlink(row);
  hierarchy.link(row, parentRow, beforeRow);
  names.joined(row);
  graph.version++;
  if (!moves) return;
  graph.order.reparented(node, row);
  worlds.markDirty(row);
  inheritVisibility(graph, row);
  if (graph.chunks?.inUse) graph.chunks.inherit(row);
  graph.plugs.display?.linked(row);
  graph.plugs.highlights?.linked(row);
}
