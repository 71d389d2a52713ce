import { GPU_INSTANCE } from '../../../graph/components/gpu-instance.ts';
import type { Drawable } from '../../../graph/drawable.ts';
import type { Skin } from '../../../scene/animation/deform-values.ts';
import { INSTANCING } from '../instancing.ts';
import { type Def, type Draft, once } from './draft.ts';
import type { Meshes } from './meshes.ts';
import type { Subject } from './subject.ts';

/** Children that came from `EXT_mesh_gpu_instancing`, and can go back into it with no loss. */
export interface InstanceSet {
  readonly drawable: Drawable;
  readonly members: readonly number[];
}

/** By the index of their parent. An instance that has been given more than a pose and a colour stays a node. */
export function findInstanceSets(subject: Subject, meshes: Meshes): Map<number, InstanceSet> {
  const sets = new Map<number, { drawable: Drawable; members: number[] }>();
  const instances = subject.componentsOf(GPU_INSTANCE);
  if (instances.size === 0) return sets;
  const { parent, names, positions, switches, shears, components } = subject.fragment;
  const special = new Set(subject.animated);
  for (const [{ kind }, values] of components) {
    if (kind.name !== GPU_INSTANCE) for (const index of values.keys()) special.add(index);
  }
  for (const { joints } of subject.componentsOf<Skin>('helio.skin').values()) {
    for (const joint of joints) special.add(subject.indexOf(joint));
  }

  for (const index of instances.keys()) {
    const above = parent[index];
    const drawable = subject.drawableOf(index);
    if (!drawable || above < 0 || subject.drawableOf(above) || parent[index + 1] === index) continue;
    if (special.has(index) || switches[index] !== 0 || shears.has(index) || names?.[index] !== names?.[above]) continue;
    if (positions.subarray(index * 3, index * 3 + 3).some((value) => value !== Math.fround(value))) continue;
    const { parts, levels } = meshes.of(drawable, null, false);
    if (parts.length !== 1 || parts[0].offset || levels.length > 0) continue;
    const set = once(sets, above, () => ({ drawable, members: [] as number[] }));
    if (set.drawable === drawable) set.members.push(index);
  }
  return sets;
}

/** Makes the node draw its mesh once for each member. */
export function draftInstances(draft: Draft, { fragment }: Subject, { members }: InstanceSet, node: Def): void {
  const gather = (column: ArrayLike<number>, stride: number, width = stride) => {
    const values = new Float32Array(members.length * width);
    for (let i = 0; i < values.length; i++) values[i] = column[members[Math.floor(i / width)] * stride + (i % width)];
    return draft.numbers(width === 3 ? 'VEC3' : 'VEC4', values);
  };
  const { positions, quaternions, scales, colors } = fragment;
  const isTinted = (channel: number) => colors && members.some((index) => colors[index * 4 + channel] !== 1);
  draft.extend(node, INSTANCING, true).attributes = {
    TRANSLATION: gather(positions, 3),
    ROTATION: gather(quaternions, 4),
    SCALE: gather(scales, 3),
    _COLOR_0: colors && [0, 1, 2, 3].some(isTinted) ? gather(colors, 4, isTinted(3) ? 4 : 3) : undefined,
  };
}
