// A node as named groups of named values, which is the grain at which instances override.
import type { NodeHandle } from '../../base/handles.ts';
import { sameData } from '../../base/json.ts';
import { type MeshRenderer, makeMeshRenderer } from '../../graph/components/mesh-renderer.ts';
import { type AnyStore, remap } from '../../graph/components/store.ts';
import type { Fragment } from '../../graph/fragments/fragment.ts';
import type { Graph } from '../../graph/graph.ts';
import type { References } from '../../graph/references.ts';
import { rename } from '../../graph/rename.ts';
import { setEnabled, setVisible } from '../../graph/visibility.ts';
import { DISABLED, INVISIBLE } from '../../kernels/layout.ts';

/** By the kind of component, and under null, the node's own fields. */
export type NodeState = Map<string | null, object>;

const MESH_RENDERER = 'helio.meshRenderer';

const itemOf = (values: ArrayLike<number>, index: number, width: number): number[] =>
  Array.from({ length: width }, (_, i) => values[index * width + i]);

function ownFields(fragment: Fragment, i: number) {
  const { names, positions, quaternions, scales, shears, switches, colors, highlights } = fragment;
  return {
    name: names?.[i] ?? '',
    position: itemOf(positions, i, 3),
    quaternion: itemOf(quaternions, i, 4),
    scale: itemOf(scales, i, 3),
    shear: shears.get(i) ?? null,
    visible: (switches[i] & INVISIBLE) === 0,
    enabled: (switches[i] & DISABLED) === 0,
    color: colors ? itemOf(colors, i, 4) : [1, 1, 1, 1],
    highlight: highlights ? itemOf(highlights, i, 4) : [0, 0, 0, 0],
  };
}

type OwnFields = ReturnType<typeof ownFields>;

/** Leaves out the component of `skipped`. `to` turns the fragment's nodes into the scene's. */
export function stateOf(fragment: Fragment, index: number, skipped: object, to: References): NodeState {
  const state: NodeState = new Map([[null, ownFields(fragment, index)]]);
  if (fragment.renderer[index] >= 0) state.set(MESH_RENDERER, fragment.renderers[fragment.renderer[index]]);
  for (const [store, values] of fragment.components) {
    const value = values.get(index);
    if (value && store !== skipped) state.set(store.kind.name, remap(store, value, to));
  }
  return state;
}

/** Checks a group that was put together from two versions. */
export function makeGroup(graph: Graph, group: string | null, fields: object): object {
  if (group === null) return fields;
  if (group === MESH_RENDERER) return makeMeshRenderer(fields as MeshRenderer);
  return (graph.stores.get(group) as AnyStore).kind.make(fields);
}

/** Gives the node `value` in place of `old`, either of which may be absent. */
export function writeGroup(graph: Graph, node: NodeHandle, group: string | null, value?: object, old?: object): void {
  if (sameData(value, old)) return;
  const row = graph.handles.rowOfLive(node);
  if (group === null) writeOwnFields(graph, row, value as OwnFields, old as OwnFields);
  else if (group === MESH_RENDERER) graph.meshRenderers.replace(row, (value as MeshRenderer) ?? null);
  else graph.stores.get(group)?.adopt(node, value ?? null);
}

function writeOwnFields(graph: Graph, row: number, fields: OwnFields, old: OwnFields): void {
  const differs = (name: keyof OwnFields): boolean => !sameData(fields[name], old[name]);
  rename(graph, row, fields.name);
  if ((['position', 'quaternion', 'scale', 'shear'] as const).some(differs)) graph.writer.setPose(row, fields);
  setVisible(graph, row, fields.visible);
  setEnabled(graph, row, fields.enabled);
  if (differs('color')) graph.colors.set(row, fields.color);
  if (differs('highlight')) graph.highlights.set(row, fields.highlight);
}
