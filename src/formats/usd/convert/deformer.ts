// What UsdSkel says of one mesh: its skeleton, the joints that move its points, and its blend shapes.
import { HelioError } from '../../../base/errors.ts';
import { MAX_INFLUENCES } from '../../../base/limits.ts';
import type { DeformationOptions, MorphTargetOptions } from '../../../graph/resources/geometry-deformation.ts';
import type { Prim } from '../compose/prim.ts';
import { type ElementCounts, findPrimvar, fitting, type Primvar } from './primvars.ts';
import type { Welded } from './weld.ts';

/** The target of a relationship that a prim has, or takes from an ancestor. */
export function inheritedTarget(prim: Prim, name: string): Prim | null {
  for (let owner: Prim | null = prim; owner; owner = owner.parent) {
    if (owner.propertyField(name, 'targetPaths')) return owner.find(owner.targets(name)[0] ?? '/?');
  }
  return null;
}

export class Deformer {
  readonly prim: Prim;
  readonly skeleton: Prim;
  readonly isSkinned: boolean;
  /** The names of the blend shapes, by which an animation weighs them. */
  readonly shapeNames: readonly string[];
  readonly key: string;
  private readonly joints: Primvar | null;
  private readonly weights: Primvar | null;
  private readonly shapes: readonly (Prim | null)[];

  /** Null for a prim that nothing deforms. */
  static of(prim: Prim): Deformer | null {
    const skeleton = inheritedTarget(prim, 'skel:skeleton');
    const deformer = skeleton?.type === 'Skeleton' ? new Deformer(prim, skeleton) : null;
    return deformer && (deformer.isSkinned || deformer.shapes.length > 0) ? deformer : null;
  }

  private constructor(prim: Prim, skeleton: Prim) {
    this.prim = prim;
    this.skeleton = skeleton;
    this.joints = findPrimvar(prim, 'skel:jointIndices');
    this.weights = findPrimvar(prim, 'skel:jointWeights');
    this.isSkinned = this.joints !== null && this.weights !== null;
    this.shapeNames = prim.tokens('skel:blendShapes') ?? [];
    const targets = prim.targets('skel:blendShapeTargets');
    this.shapes = this.shapeNames.map((_, i) => (targets[i] ? prim.find(targets[i]) : null));
    const arrays = this.shapes.flatMap((shape) =>
      ['offsets', 'normalOffsets', 'pointIndices'].map((name) => shape?.attribute(name)?.key),
    );
    this.key = [this.joints?.key, this.weights?.key, ...this.shapeNames, ...arrays].join();
    prim.budget.spend('steps', this.key.length);
    if (prim.token('primvars:skel:skinningMethod') === 'dualQuaternion')
      prim.warn('dual quaternion skinning is drawn as linear');
  }

  attributesOf(welded: Welded, counts: ElementCounts): DeformationOptions {
    this.prim.budget.spend('numbers', this.shapes.length * 16);
    const morphTargets = this.shapes.map((shape, i) => morphOf(this.shapeNames[i], shape, welded, counts.point));
    if (!this.isSkinned) return { morphTargets };
    const { width } = this.joints as Primvar;
    const [joints, weights] = [this.joints, this.weights].map((each) => fitting(this.prim, each, width, counts));
    if (!joints || !weights) throw new HelioError('INVALID_FILE', 'its joints and weights do not cover its points');
    this.prim.budget.spend('numbers', welded.points.length * width * 2);
    if (width > MAX_INFLUENCES) this.prim.warn(`a point follows only the ${MAX_INFLUENCES} joints that weigh most`);
    return { morphTargets, ...strongest(welded.gather(joints, width), welded.gather(weights, width), width) };
  }
}

/** Brings each vertex's influences to a multiple of 4, keeping those that weigh most. */
function strongest(allJoints: Float32Array, allWeights: Float32Array, width: number): DeformationOptions {
  const kept = Math.min(Math.ceil(width / 4) * 4, MAX_INFLUENCES);
  const vertices = allJoints.length / width;
  const [joints, weights] = [new Float32Array(vertices * kept), new Float32Array(vertices * kept)];
  for (let vertex = 0; vertex < vertices; vertex++) {
    const order = Array.from({ length: width }, (_, i) => vertex * width + i).filter((at) => allWeights[at] > 0);
    if (order.length > kept) order.sort((a, b) => allWeights[b] - allWeights[a]).length = kept;
    order.forEach((at, i) => {
      joints[vertex * kept + i] = allJoints[at];
      weights[vertex * kept + i] = allWeights[at];
    });
  }
  return { joints, weights };
}

function morphOf(name: string, shape: Prim | null, welded: Welded, pointCount: number): MorphTargetOptions {
  if (shape?.propertyNames().some((each) => each.startsWith('inbetweens:')))
    shape.warn('in-between shapes are left out');
  const points = shape?.numbers('pointIndices');
  const gather = (attribute: string): Float64Array | null => {
    const offsets = shape?.numbers(attribute);
    if (!offsets?.length) return null;
    shape?.budget.spend('numbers', (pointCount + welded.points.length) * 3);
    const all = new Float32Array(pointCount * 3);
    for (let i = 0; i < offsets.length; i++)
      all[points?.length ? points[Math.floor(i / 3)] * 3 + (i % 3) : i] = offsets[i];
    return welded.gatherByPoint(all, 3);
  };
  return { name, positions: gather('offsets'), normals: gather('normalOffsets') };
}
