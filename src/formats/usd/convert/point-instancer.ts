// The instances of a PointInstancer, as nodes that share their prototypes' meshes.
import { type Affine, IDENTITY, multiplyAffines } from '../../../base/affine.ts';
import { HelioError } from '../../../base/errors.ts';
import type { DraftNode, DraftNodes } from '../../draft-nodes.ts';
import type { Prim } from '../compose/prim.ts';
import type { Tracks } from './tracks.ts';
import { readPoses } from './transform.ts';

/** A prototype, as the nodes in it that draw, each placed relative to the instance. */
export interface Prototype {
  readonly name: string;
  readonly parts: readonly DraftNode[];
}

export function flatten(name: string, { list }: DraftNodes): Prototype {
  const placed: DraftNode[] = [];
  for (const node of list) {
    const above = placed[node.parent];
    placed.push(
      above ? { ...node, local: multiplyAffines(above.local, node.local), hidden: node.hidden || above.hidden } : node,
    );
  }
  return { name, parts: placed.filter(({ mesh, hidden }) => mesh !== undefined && !hidden) };
}

/** Adds them under `parent`. `prototypes` has null for one that is not on the stage. */
export function addInstances(
  instancer: Prim,
  parent: number,
  prototypes: readonly (Prototype | null)[],
  { nodes, tracks, start, isNested }: { nodes: DraftNodes; tracks: Tracks; start: number; isNested: boolean },
): void {
  const kinds = instancer.numbers('protoIndices') ?? [];
  const stray = Array.from(kinds).find((kind) => !(kind in prototypes));
  if (stray !== undefined)
    throw new HelioError('INVALID_FILE', `an instance is of prototype ${stray}, but there are ${prototypes.length}`);
  const count = Array.from(kinds).reduce((sum, kind) => sum + (prototypes[kind]?.parts.length || 1), 0);
  nodes.expect(count);
  // Within a prototype, they are made before it is known how often the stage wants them.
  if (isNested) instancer.budget.spend('prims', count);
  instancer.budget.spendOnPaths(instancer.path, kinds.length);
  const varies = (name: string) =>
    name.startsWith('primvars:') && (instancer.propertyField(name, 'interpolation') ?? 'constant') !== 'constant';
  if (instancer.propertyNames().some(varies))
    instancer.warn('primvars that differ from instance to instance are left out');
  const turns = instancer.attribute('orientationsf') ? 'orientationsf' : 'orientations';
  const poses = readPoses(instancer, ['positions', turns, 'scales']);
  // Instances that come and go have no track to follow.
  const moves = poses.times.length > 0 && keepsCount(instancer, kinds.length);
  const ids = instancer.numbers('ids');
  const inactive = new Set(instancer.names('inactiveIds').map(Number));
  const invisible = new Set<number>(instancer.numbers('invisibleIds') ?? []);
  const taken = new Set<number>();
  const atStart = poses.at(start);

  for (let i = 0; i < kinds.length; i++) {
    const [prototype, number] = [prototypes[kinds[i]], ids?.[i] ?? i];
    if (!prototype || inactive.has(number)) continue;
    const id = taken.has(number) ? undefined : `${instancer.path}[${number}]`;
    if (ids) taken.add(number);
    const { name, parts } = prototype;
    // One part needs no group above it.
    const only = parts.length === 1 ? parts[0] : null;
    const place = (pose: Affine) => multiplyAffines(pose, only?.local ?? IDENTITY);
    const { mesh, color } = only ?? {};
    const node = nodes.add({ name, parent, id, local: place(atStart(i)), hidden: invisible.has(number), mesh, color });
    if (moves) tracks.addTransform(node, { times: poses.times, at: (time) => place(poses.at(time)(i)) });
    for (const part of only ? [] : parts)
      nodes.add({ name: part.name, parent: node, local: part.local, mesh: part.mesh, color: part.color });
  }
}

function keepsCount(instancer: Prim, count: number): boolean {
  const positions = instancer.attribute('positions');
  if (positions?.times.every((time) => (positions.at(time) as ArrayLike<number> | null)?.length === count * 3) ?? true)
    return true;
  instancer.warn('its instances come and go, and are taken at the start time');
  return false;
}
