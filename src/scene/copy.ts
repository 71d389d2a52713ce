import { checkBoolean, checkObject, checkString } from '../base/arguments.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { NodeOptions } from '../graph/create-node.ts';
import { recordCreation } from '../graph/destroy-node.ts';
import { buildFragment } from '../graph/fragments/build.ts';
import { captureFragment } from '../graph/fragments/capture.ts';
import type { Fragment } from '../graph/fragments/fragment.ts';
import type { Graph } from '../graph/graph.ts';
import { assertVec3, unitQuaternion } from '../graph/poses.ts';
import { rename } from '../graph/rename.ts';
import { setEnabled, setVisible } from '../graph/visibility.ts';

/** For the root of a copy, in place of what the original has. */
export type InstantiateOptions = Pick<
  NodeOptions,
  'parent' | 'name' | 'id' | 'position' | 'quaternion' | 'scale' | 'visible' | 'enabled'
>;

/** Builds a fragment that has one top node, and returns the copy's nodes. */
export function placeCopy(graph: Graph, fragment: Fragment, options: InstantiateOptions): Int32Array {
  const { parent, name, id, position, quaternion, scale, visible, enabled } = checkObject('options', options);
  const parentRow = parent == null ? 0 : graph.handles.row(parent, 'parent');
  if (name !== undefined) checkString('name', name);
  if (id !== undefined) graph.ids.checkFree(id);
  if (position !== undefined) assertVec3('position', position);
  if (scale !== undefined) assertVec3('scale', scale);
  const turn = quaternion === undefined ? null : unitQuaternion('quaternion', quaternion);
  if (visible !== undefined) checkBoolean('visible', visible);
  if (enabled !== undefined) checkBoolean('enabled', enabled);

  const nodes = buildFragment(graph, fragment, parentRow, 'copy');
  const row = graph.handles.rowOfLive(nodes[0]);
  recordCreation(graph, nodes[0]);
  if (id !== undefined) graph.ids.assign(nodes[0], id);
  if (position !== undefined) graph.poses.setPosition(row, position, 0);
  if (turn !== null) graph.poses.setQuaternion(row, turn, 0);
  if (scale !== undefined) graph.poses.setScale(row, scale, 0);
  if (name !== undefined) rename(graph, row, name);
  if (visible !== undefined) setVisible(graph, row, visible);
  if (enabled !== undefined) setEnabled(graph, row, enabled);
  return nodes;
}

export function cloneNode(graph: Graph, node: NodeHandle, options: InstantiateOptions): NodeHandle {
  const row = graph.handles.row(node);
  const { parent = graph.nodeAt(graph.hierarchy.parent(row)) } = checkObject('options', options);
  return placeCopy(graph, captureFragment(graph, row), { ...options, parent })[0];
}
