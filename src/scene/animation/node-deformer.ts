import type { NodeHandle } from '../../base/handles.ts';
import type { Bounds } from '../../base/vectors.ts';
import type { Drawable } from '../../graph/drawable.ts';
import type { Deformer, PosedGeometry } from '../../graph/plugs.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import { type Resource, switchUses } from '../../graph/resources/resource.ts';
import type { Skeleton } from '../../graph/resources/skeleton.ts';
import { JOINT, JOINT_MATRIX, POSE_HEADER } from '../../kernels/animation/layout.ts';
import type { Skin } from './deform-values.ts';
import type { Deformers } from './deformers.ts';
import type { Rig } from './rigs.ts';

/** The skin and the morph weights of one node, and the pose that they last gave. */
export class NodeDeformer implements Deformer {
  readonly node: NodeHandle;
  /** Null if the node has no morph. */
  weights: Float64Array | null = null;
  /** In place, since the store last took them. */
  weightsChanged = false;
  skin: Skin | null = null;
  /** The node's own; null while it has no mesh. */
  drawable: Drawable | null = null;
  /** Null unless the node has a mesh, and `prepare` has seen it. */
  rig: Rig | null = null;
  readonly bounds: Bounds = { min: [0.5, 0.5, 0.5], max: [0.5, 0.5, 0.5] };
  /** Of its pose among all, in words; −1 while it has none. */
  poseStart = -1;
  poseWords = 0;
  /** Rises with each fit. */
  revision = 0;
  /** Whether it waits to be fitted. */
  queued = false;
  /** In the list of all. */
  index = 0;
  private skeleton: Resource<Skeleton> | null = null;
  private unprepared = true;
  private place = 0;
  private readonly owner: Deformers;

  constructor(owner: Deformers, node: NodeHandle) {
    this.owner = owner;
    this.node = node;
  }

  get jointsAddress(): number {
    return this.owner.arena.address(this.place);
  }

  get poseAddress(): number {
    return this.owner.poses.address(this.poseStart / 2);
  }

  setSkin(skin: Skin | null): void {
    const old = this.skeleton;
    this.skin = skin;
    this.skeleton = skin && this.owner.graph.library.skeletons.resource(skin.skeleton);
    switchUses(this, old ? [old] : [], this.skeleton ? [this.skeleton] : []);
    this.resourceChanged();
  }

  resourceChanged(): void {
    this.unprepared = true;
    this.touch();
  }

  /** Tells that the pose has changed, though no joint moved. */
  touch(): void {
    this.owner.enqueue(this);
    this.owner.graph.version++;
  }

  /** Follows the mesh and the skin, if either has changed. */
  prepare(): void {
    if (this.unprepared) this.rebuild();
  }

  refresh(): void {
    const { handles, worlds } = this.owner.graph;
    if (!this.queued && worlds.writes === 0 && !this.owner.hasMoved(this)) return;
    this.prepare();
    for (const joint of [this.node, ...(this.skin?.joints ?? [])]) worlds.resolve(handles.find(joint ?? 0));
    this.owner.fitter.fit(this);
    // The fit has noted the joints' rows, so the next update could no longer tell that one is gone.
    this.owner.enqueue(this);
  }

  posed(geometry: Geometry): PosedGeometry | null {
    return this.owner.posed.of(this, geometry);
  }

  dropRig(): void {
    if (!this.rig) return;
    this.owner.arena.give(this.place, this.rig.boneCount + 1);
    this.owner.poses.give(this.poseStart / 2, this.poseWords / 2);
    this.poseStart = -1;
    this.owner.rigs.release(this.rig);
    this.rig = null;
  }

  private rebuild(): void {
    const { drawable, skin } = this;
    const { arena, poses, rigs, graph } = this.owner;
    this.unprepared = false;
    if (!drawable) {
      this.dropRig();
      return;
    }
    const parts = [drawable, ...drawable.levels].flatMap((level) => level.parts);
    const geometries = parts.flatMap(({ geometry: { value } }) => (value?.bounds ? value : []));
    const skeleton = this.skeleton?.value ?? null;
    const rig = rigs.acquire(geometries, drawable.anchor, skeleton);
    this.dropRig();
    this.place = arena.take(rig.boneCount + 1);
    this.poseWords = POSE_HEADER + rig.boneCount * JOINT_MATRIX + Math.ceil(rig.targetCount / 2) * 4;
    this.poseStart = poses.take(this.poseWords / 2) * 2;
    this.rig = rig;
    for (const bone of rig.usedBones) {
      const node = bone < (skeleton as Skeleton).jointNames.length ? (skin?.joints[bone] ?? 0) : 0;
      // The kernels trust that a handle has a place in the table of rows.
      graph.machine.heap.i32[(this.jointsAddress >> 2) + bone * JOINT] = graph.handles.wasIssued(node) ? node : 0;
    }
  }
}
