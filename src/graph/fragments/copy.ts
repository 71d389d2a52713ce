import { checkBoolean, checkObject, checkString } from '../../base/arguments.ts';
import type { NodeOptions } from '../create-node.ts';
import { recordCreation } from '../destroy-node.ts';
import type { Graph } from '../graph.ts';
import { assertVec3, unitQuaternion } from '../poses.ts';
import { rename } from '../rename.ts';
import { setEnabled, setVisible } from '../visibility.ts';
import { buildFragment } from './build.ts';
import type { Fragment } from './fragment.ts';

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
