// A Skeleton's joints become nodes below it, and its meshes get skins and morph weights.
import {
  type Affine,
  affineFromMatrix,
  IDENTITY,
  invertAffine,
  multiplyAffines,
  writeMatrix,
} from '../../../base/affine.ts';
import { HelioError, quote } from '../../../base/errors.ts';
import { makeSkeleton, type Skeleton } from '../../../graph/resources/skeleton.ts';
import { type Morph, makeMorph, makeSkin, type Skin } from '../../../scene/animation/deform-values.ts';
import type { DraftNodes } from '../../draft-nodes.ts';
import type { Prim } from '../compose/prim.ts';
import { isNumbers } from '../layer/layer.ts';
import { type Deformer, inheritedTarget } from './deformer.ts';
import { findPrimvar } from './primvars.ts';
import type { Tracks } from './tracks.ts';
import { readPoses } from './transform.ts';

interface Joint {
  readonly node: number;
  /** From the joint's space to that in which the meshes were bound. */
  readonly bind: Affine;
}

export class Skeletons {
  readonly list: Skeleton[] = [];
  /** By node. */
  readonly skins = new Map<number, Skin>();
  readonly morphs = new Map<number, Morph>();
  /** For each Skeleton, its joints by their paths, in its order. */
  private readonly joints = new Map<Prim, Map<string, Joint>>();
  private readonly known = new Map<string, number>();
  private readonly nodes: DraftNodes;
  private readonly tracks: Tracks;
  private readonly start: number;

  constructor(nodes: DraftNodes, tracks: Tracks, start: number) {
    this.nodes = nodes;
    this.tracks = tracks;
    this.start = start;
  }

  addJoints(skeleton: Prim, top: number): void {
    const paths = skeleton.tokens('joints') ?? [];
    const { budget } = skeleton;
    // Each instance has joints of its own.
    budget.spend('prims', paths.length);
    for (const path of paths) budget.spendOnPaths(skeleton.path + path, Math.max(path.length / 256, 1));
    const [rests, binds] = ['restTransforms', 'bindTransforms'].map((name) => matricesOf(skeleton, name));
    const animation = inheritedTarget(skeleton, 'skel:animationSource');
    const animated = new Map(animation?.tokens('joints')?.map((path, i) => [path, i]));
    const poses = animation && readPoses(animation, ['translations', 'rotations', 'scales']);
    const nodeOf = new Map([[-1, top]]);
    for (const [i, parent] of depthFirst(paths)) {
      const lane = animation?.attribute('rotations') ? animated.get(paths[i]) : undefined;
      const local = (time: number) => (poses && lane !== undefined ? poses.at(time)(lane) : (rests[i] ?? IDENTITY));
      const [name, id] = [paths[i].replace(/^.*\//, ''), `${skeleton.path}[${paths[i]}]`];
      const node = this.nodes.add({ name, id, parent: nodeOf.get(parent) as number, local: local(this.start) });
      nodeOf.set(i, node);
      if (poses && lane !== undefined) this.tracks.addTransform(node, { times: poses.times, at: local });
    }
    this.joints.set(
      skeleton,
      new Map(paths.map((path, i) => [path, { node: nodeOf.get(i) as number, bind: binds[i] ?? IDENTITY }])),
    );
  }

  /** Call it once every skeleton has its joints. */
  bind(node: number, deformer: Deformer): void {
    if (deformer.isSkinned) this.addSkin(node, deformer);
    if (deformer.shapeNames.length > 0) this.addMorph(node, deformer);
  }

  private addSkin(node: number, { prim, skeleton }: Deformer): void {
    const all = this.joints.get(skeleton) ?? new Map<string, Joint>();
    let owner: Prim | null = prim;
    while (owner && !owner.attribute('skel:joints')) owner = owner.parent;
    const jointNames = owner?.tokens('skel:joints') ?? [...all.keys()];
    const geometryBind = findPrimvar(prim, 'skel:geomBindTransform');
    const fromMesh = geometryBind ? affineFromMatrix('geomBindTransform', geometryBind.values) : IDENTITY;
    prim.budget.spend('numbers', jointNames.length * 16);
    const inverseBindMatrices = new Float64Array(jointNames.length * 16);
    jointNames.forEach((path, i) => {
      if (!all.has(path)) prim.warn(`its joint ${quote(path)} is not in ${quote(skeleton.path)}`, 'joint');
      const toJoint = invertAffine(all.get(path)?.bind ?? IDENTITY) ?? IDENTITY;
      writeMatrix(multiplyAffines(toJoint, fromMesh), 0, inverseBindMatrices, i * 16);
    });
    const key = `${jointNames} ${inverseBindMatrices}`;
    prim.budget.spend('steps', key.length);
    const index =
      this.known.get(key) ??
      this.list.push(makeSkeleton({ name: skeleton.data.name, inverseBindMatrices, jointNames })) - 1;
    this.known.set(key, index);
    this.skins.set(node, makeSkin({ skeleton: index, joints: jointNames.map((path) => all.get(path)?.node ?? null) }));
  }

  private addMorph(node: number, { skeleton, shapeNames }: Deformer): void {
    const animation = inheritedTarget(skeleton, 'skel:animationSource');
    const lanes = new Map(animation?.tokens('blendShapes')?.map((name, i) => [name, i]));
    const attribute = animation?.attribute('blendShapeWeights');
    const weightsAt = (time: number): number[] => {
      const all = attribute?.at(time);
      return shapeNames.map((name) => (isNumbers(all) ? all[lanes.get(name) ?? -1] : 0) ?? 0);
    };
    this.morphs.set(node, makeMorph({ weights: weightsAt(this.start) }));
    this.tracks.add(node, ['weights'], { times: attribute?.times ?? [], at: (time) => [weightsAt(time)] });
  }
}

function matricesOf(prim: Prim, name: string): Affine[] {
  const numbers = prim.numbers(name) ?? new Float64Array(0);
  return Array.from({ length: numbers.length >> 4 }, (_, i) =>
    affineFromMatrix(name, numbers.subarray(i * 16, i * 16 + 16)),
  );
}

/** Each joint and its parent, or −1. A joint's parent is the one with the longest path that its own starts with. */
function depthFirst(paths: readonly string[]): [joint: number, parent: number][] {
  const places = new Map(paths.map((path, i) => [path, i]));
  if (places.size < paths.length) throw new HelioError('INVALID_FILE', 'two of its joints have the same path');
  const children = new Map<number, [number, number][]>();
  paths.forEach((path, joint) => {
    let parent: number | undefined;
    for (let end = path.lastIndexOf('/'); end > 0 && parent === undefined; end = path.lastIndexOf('/', end - 1)) {
      parent = places.get(path.slice(0, end));
    }
    parent ??= -1;
    if (!children.get(parent)?.push([joint, parent])) children.set(parent, [[joint, parent]]);
  });
  const order: [number, number][] = [];
  for (const todo = children.get(-1)?.reverse() ?? []; todo.length > 0; ) {
    const next = todo.pop() as [number, number];
    order.push(next);
    for (const child of children.get(next[0])?.reverse() ?? []) todo.push(child);
  }
  return order;
}
