import type { Affine } from '../../../base/affine.ts';
import { decompose } from '../../../base/decompose.ts';
import type { JsonObject } from '../../../base/json.ts';
import type { Chunk } from '../../../graph/components/chunk-store.ts';
import { OWN_EXTRAS } from '../extras.ts';
import { VISIBILITY } from '../nodes.ts';
import { type Draft, type NodeDef, unless } from './draft.ts';
import { findInstanceSets, type InstanceSet } from './instances.ts';
import type { Meshes } from './meshes.ts';
import { poseNodes } from './shear.ts';
import type { Subject } from './subject.ts';

/** The file's hierarchy: a node for each of the subject's, and the unnamed ones that it takes to place them. */
export class Nodes {
  /** Each node's index in the file; −1 for one that is written as an instance. */
  readonly own: Int32Array;
  /** The index of the node that has its translation and rotation, which differs if it is sheared. */
  readonly outer: Int32Array;
  /** By the index of the node that has them. */
  readonly instanceSets: ReadonlyMap<number, InstanceSet>;
  private readonly draft: Draft;
  /** For each node of the file, the root that it is under. */
  private readonly tops: number[] = [];
  private roots: number[] = [];
  private needsOneRoot = false;

  constructor(draft: Draft, subject: Subject, meshes: Meshes, withIds: boolean) {
    this.draft = draft;
    const { count, parent, positions, quaternions, scales, shears } = subject.fragment;
    this.own = new Int32Array(count);
    this.outer = new Int32Array(count);
    this.instanceSets = findInstanceSets(subject, meshes);
    for (const { members } of this.instanceSets.values()) for (const index of members) this.own[index] = -1;

    const metadata = subject.componentsOf<JsonObject>('helio.metadata');
    const chunks = subject.componentsOf<Chunk>('helio.chunk');
    const base = subject.inWorld && subject.above ? this.addPlaced(subject.above, true) : -1;
    for (let i = 0; i < count; i++) {
      if (this.own[i] < 0) continue;
      const pose = {
        position: positions.subarray(i * 3, i * 3 + 3),
        quaternion: quaternions.subarray(i * 4, i * 4 + 4),
        scale: scales.subarray(i * 3, i * 3 + 3),
        shear: shears.get(i) ?? null,
      };
      const chain = poseNodes(pose, subject.animated.has(i));
      this.outer[i] = draft.lists.nodes.length;
      this.own[i] = chain.reduce(
        (above: number, def) => this.add(def, above),
        parent[i] < 0 ? base : this.own[parent[i]],
      );

      const def = this.defOf(i);
      def.name = unless('', subject.fragment.names?.[i] ?? '');
      def.extras = metadata.get(i);
      if (withIds) this.keep(def, { id: subject.graph.ids.get(subject.fragment.nodes[i]) });
      const detached = chunks.get(i)?.attached === false;
      if (detached) draft.warn(subject.placeOf(i), 'a detached chunk is written as a hidden node');
      if (detached || subject.fragment.switches[i] !== 0) draft.extend(def, VISIBILITY).visible = false;
    }
  }

  defOf(index: number): NodeDef {
    return this.draft.lists.nodes[this.own[index]];
  }

  /** Adds a node to the file, under the file's node `parent`: −1 makes a root, and null one that is in no scene. */
  add(def: NodeDef, parent: number | null): number {
    const { nodes } = this.draft.lists;
    const index = nodes.push(def) - 1;
    this.tops.push(parent === null || parent < 0 ? index : this.tops[parent]);
    if (parent === -1) this.roots.push(index);
    else if (parent !== null) {
      nodes[parent].children ??= [];
      nodes[parent].children.push(index);
    }
    return index;
  }

  /** Adds a root with this transform; if that is `optional` and the identity, nothing, and gives −1. */
  addPlaced(affine: Affine, optional: boolean): number {
    const chain = poseNodes(decompose(affine), false);
    if (optional && Object.values(chain[0]).every((value) => value === undefined) && chain.length === 1) return -1;
    return chain.reduce((above: number, def) => this.add(def, above), -1);
  }

  /** Puts what only this library reads back into the node's `extras`. */
  keep(def: NodeDef, values: JsonObject): void {
    const old = def.extras?.[OWN_EXTRAS];
    def.extras = { ...def.extras, [OWN_EXTRAS]: typeof old === 'object' ? { ...old, ...values } : values };
  }

  /** Makes sure that these nodes of the file will be under one root, as the joints of a skin must. */
  join(indices: readonly number[]): void {
    this.needsOneRoot ||= indices.some((index) => this.tops[index] !== this.tops[indices[0]]);
  }

  finish(metadata: JsonObject | null): void {
    if (this.needsOneRoot) this.roots = [this.draft.lists.nodes.push({ children: this.roots }) - 1];
    this.draft.lists.scenes.push({
      nodes: this.roots.length > 0 ? this.roots : undefined,
      extras: metadata ?? undefined,
    });
  }
}
