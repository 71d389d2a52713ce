import { invertAffine, multiplyAffines } from '../../../base/affine.ts';
import type { NodeHandle } from '../../../base/handles.ts';
import type { Skeleton } from '../../../graph/resources/skeleton.ts';
import type { Skin } from '../../../scene/animation/deform-values.ts';
import { type Draft, Numbers, once, unless } from './draft.ts';
import type { Nodes } from './nodes.ts';
import type { Subject } from './subject.ts';

/** In glTF the joints of a skin all exist, differ and have one root. Unnamed nodes stand in for those that do not. */
export class Skins {
  private readonly draft: Draft;
  private readonly subject: Subject;
  private readonly nodes: Nodes;
  private readonly skins: ReadonlyMap<number, Skin>;
  private readonly written = new Map<string, number>();
  private readonly matrices = new Map<string, Numbers>();
  private readonly outsiders = new Map<NodeHandle, number>();

  constructor(draft: Draft, subject: Subject, nodes: Nodes) {
    this.draft = draft;
    this.subject = subject;
    this.nodes = nodes;
    this.skins = subject.componentsOf<Skin>('helio.skin');
  }

  has(index: number): boolean {
    return this.skeletonOf(index) !== null;
  }

  /** The file's skin for a node that has one, with at least `jointCount` joints. */
  of(index: number, jointCount: number): number {
    const { draft, nodes } = this;
    const skin = this.skins.get(index) as Skin;
    const { name, inverseBindMatrices, jointNames } = this.skeletonOf(index) as Skeleton;
    const given = Array.from({ length: Math.max(jointCount, jointNames.length) }, (_, i) =>
      i < jointNames.length ? this.jointOf(skin.joints[i] ?? null, index) : -1,
    );
    return once(this.written, `${skin.skeleton} ${given} ${given.includes(-1) && index}`, () => {
      const seen = new Set<number>();
      const joints = given.map((joint) => {
        if (joint < 0 || seen.has(joint)) return nodes.add({}, joint < 0 ? nodes.own[index] : joint);
        seen.add(joint);
        return joint;
      });
      nodes.join(joints);
      const matrices = once(this.matrices, `${skin.skeleton} ${given.map((joint) => +(joint < 0))}`, () => {
        // A vertex whose joint is gone follows the mesh's node.
        const values = Float32Array.from({ length: given.length * 16 }, (_, i) =>
          given[i >> 4] < 0 || i % 4 === 3 ? +((i & 15) % 5 === 0) : inverseBindMatrices[i],
        );
        return new Numbers('MAT4', values);
      });
      return draft.lists.skins.push({ name: unless('', name), joints, inverseBindMatrices: matrices }) - 1;
    });
  }

  private skeletonOf(index: number): Skeleton | null {
    const skin = this.skins.get(index);
    return skin ? this.subject.graph.library.skeletons.resource(skin.skeleton).value : null;
  }

  /** The file's node for a joint of the skin of node `index`; −1 if it is gone. */
  private jointOf(joint: NodeHandle | null, index: number): number {
    const { graph, above, inWorld } = this.subject;
    const row = graph.handles.find(joint ?? 0);
    if (joint === null || row === 0) return -1;
    const exported = this.subject.indexOf(joint);
    if (exported >= 0) return this.nodes.own[exported];
    return once(this.outsiders, joint, () => {
      this.draft.warn(
        this.subject.placeOf(index),
        'a joint outside the subtree is written where it is now, and stays there',
      );
      const fromWorld = above && !inWorld ? invertAffine(above) : null;
      const world = graph.worlds.affine(row);
      return this.nodes.addPlaced(fromWorld ? multiplyAffines(fromWorld, world) : world, false);
    });
  }
}
