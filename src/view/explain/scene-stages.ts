// The stages from the node to the index. They are the same for every view.
import { columnOf, emptyBox, widenByMapped } from '../../base/affine.ts';
import { quote } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { Drawable } from '../../graph/drawable.ts';
import type { Graph } from '../../graph/graph.ts';
import { elementCount } from '../../graph/resources/geometry.ts';
import type { Resource } from '../../graph/resources/resource.ts';
import { BOX_LIMIT, NO_AREA, NO_SIZE, SHEARED } from '../../kernels/layout.ts';
import type { Culler } from '../culler.ts';
import type { Pass } from '../pass.ts';
import { type ExplainEvidence, rounded, roundedList, type Stop } from './explanation.ts';

/** A node with a mesh or a proxy, on its way through the stages. */
export interface Subject {
  readonly culler: Culler;
  readonly graph: Graph;
  readonly node: NodeHandle;
  readonly row: number;
  /** The node's own, or the proxy that stands in for its chunk. */
  readonly drawable: Drawable;
  readonly isProxy: boolean;
  /** The pass that would draw it; null if no cull has made that yet. */
  readonly pass: Pass | null;
  readonly evidence: ExplainEvidence;
}

/** Returns what it found if the node passes. */
export type StageCheck = (subject: Subject) => string | Stop;

/** The nearest row from `row` upwards that has one of the flags itself, or 0. */
export function nearestWith(graph: Graph, row: number, flags: number): number {
  let at = row;
  while (at !== 0 && (graph.poses.flags.array[at * 2] & flags) === 0) at = graph.hierarchy.parent(at);
  return at;
}

export function blame({ graph, evidence }: Subject, row: number): string {
  evidence.culprit = graph.handles.handleOfRow.array[row];
  return graph.label(row);
}

/** The message leaves the handle to the evidence, as it would tell a reader nothing. */
export function stopForResource({ evidence }: Subject, { kind, handle, failure, uri }: Resource): Stop {
  evidence.resource = { kind: kind as NonNullable<ExplainEvidence['resource']>['kind'], handle, failure };
  const label = uri === null ? kind : `${kind} ${quote(uri)}`;
  if (failure === null) return { reason: 'resource-pending', message: `its ${label} is still pending` };
  return { reason: 'resource-failed', message: `its ${label} failed: ${quote(failure)}` };
}

/** Such as "12 triangles and 1 line"; empty if no geometry is ready. */
function contentOf({ parts }: Drawable): string {
  const counts = { triangles: 0, lines: 0, points: 0 };
  for (const { geometry } of parts) if (geometry.value) counts[geometry.value.topology] += elementCount(geometry.value);
  return Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([plural, count]) => `${count} ${count === 1 ? plural.slice(0, -1) : plural}`)
    .join(' and ');
}

const collapsing = ({ graph, drawable }: Subject): number => graph.drawables.stopMask(drawable) & (NO_AREA | NO_SIZE);

const scaleOf = (graph: Graph, row: number): string => roundedList(graph.poses.scales.item(row));

export const checkNode: StageCheck = ({ graph, drawable, isProxy }) => {
  const name = graph.library.meshes.resource(drawable.renderer.mesh).value?.name;
  const kind = isProxy ? 'proxy mesh' : 'mesh';
  const content = contentOf(drawable);
  return `it has ${name ? `the ${kind} ${quote(name)}` : `a ${kind}`}${content && ` of ${content}`}`;
};

export const checkLocal: StageCheck = (subject) => {
  const { graph, row } = subject;
  const flags = graph.poses.flags.array[row * 2];
  if (flags & collapsing(subject)) {
    blame(subject, row);
    return { reason: 'zero-scale', message: `its scale is ${scaleOf(graph, row)}` };
  }
  const position = roundedList(graph.poses.positions.item(row));
  return `at ${position} from its parent, with scale ${scaleOf(graph, row)}${flags & SHEARED ? ' and a shear' : ''}`;
};

export const checkWorld: StageCheck = (subject) => {
  const { graph, row } = subject;
  const collapsed = nearestWith(graph, row, collapsing(subject));
  if (collapsed !== 0) {
    const message = `its ancestor ${blame(subject, collapsed)} has the scale ${scaleOf(graph, collapsed)}`;
    return { reason: 'ancestor-zero-scale', message };
  }
  const overflows = (at: number): boolean => !graph.worlds.affine(at).every(Number.isFinite);
  if (!overflows(row)) return `at ${roundedList(columnOf(graph.worlds.affine(row), 3))} in the world`;
  let first = row;
  while (overflows(graph.hierarchy.parent(first))) first = graph.hierarchy.parent(first);
  return { reason: 'not-finite', message: `the world matrix overflows at ${blame(subject, first)}` };
};

export const checkBounds: StageCheck = (subject) => {
  const { graph, row, drawable, culler } = subject;
  if (!drawable.bounds) {
    const mesh = graph.library.meshes.resource(drawable.renderer.mesh);
    const waiting = [mesh, ...drawable.parts.map(({ geometry }) => geometry)].find(({ value }) => value === null);
    if (waiting) return stopForResource(subject, waiting);
    return { reason: 'empty-mesh', message: 'its mesh has no triangle, line or point' };
  }
  const box = emptyBox();
  widenByMapped(graph.worlds.affine(row), 0, drawable.bounds, box, 0);
  const origin = culler.workshop.index.origin.array;
  const extent = `from ${roundedList(box.slice(0, 3))} to ${roundedList(box.slice(3))}`;
  if (box.every((value, i) => Math.abs(value - origin[i % 3]) < BOX_LIMIT)) return extent;
  return { reason: 'not-finite', message: `its bounds, ${extent}, are beyond the limit of ${rounded(BOX_LIMIT)}` };
};

export const checkIndex: StageCheck = (subject) => {
  const { row, culler, evidence, isProxy } = subject;
  const { index, chunks } = culler.workshop;
  if (!isProxy) evidence.index = index.treeOf(row)?.kind === 'dynamic' ? 'dynamic' : 'static';
  const found = `in the ${evidence.index} index`;
  return chunks?.explainIndex(subject, found) ?? found;
};
