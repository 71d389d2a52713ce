import { MAX_JOINTS } from '../../base/limits.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import type { Mesh } from '../../graph/resources/mesh.ts';
import { makeSkeleton, type Skeleton } from '../../graph/resources/skeleton.ts';
import { makeSkin, type Skin } from '../../scene/animation/deform-values.ts';
import type { AssetNodes } from '../../scene/asset.ts';
import type { Accessor, Accessors } from './accessors.ts';
import type { Budget } from './budget.ts';
import type { Document } from './document.ts';
import type { Fields, JsonObject } from './json.ts';
import type { Places } from './places.ts';

/** What a node takes for each joint of its skin: a handle, a row and a matrix. */
const JOINT_BYTES = 64;

interface Plan {
  readonly json: JsonObject;
  readonly skin: Skin;
  /** Null for identities. */
  readonly matrices: Accessor | null;
}

/** Reads the skins that nodes use, each once. A skin becomes a skeleton, and a component on each of its nodes. */
export class Skins {
  /** By place. */
  readonly values = new Map<number, Skin>();
  private readonly plans: Plan[] = [];
  private readonly document: Document;
  private readonly accessors: Accessors;
  private readonly nodes: AssetNodes;

  constructor(document: Document, accessors: Accessors, nodes: AssetNodes, places: Places, budget: Budget) {
    this.document = document;
    this.accessors = accessors;
    this.nodes = nodes;
    const known = new Map<number, Skin>();
    for (let place = 0; document.skins.length > 0 && place < nodes.count; place++) {
      const fields = document.nodes.items[nodes.sourceIndex[place]] as Fields | undefined;
      if (fields?.skin == null || fields.mesh == null) continue;
      const node = document.nodes.at(nodes.sourceIndex[place]);
      if (nodes.mesh[place] < 0) {
        node.warn('skin', 'GPU instances are drawn without their skin');
        continue;
      }
      const index = node.index('skin', document.skins);
      const skin = known.get(index) ?? this.plan(document.skins.at(index), places);
      known.set(index, skin);
      budget.spend(skin.joints.length * JOINT_BYTES, node);
      this.values.set(place, skin);
    }
  }

  /** Call it once the geometries are decoded. */
  build(meshes: readonly Mesh[], geometries: readonly Geometry[]): Skeleton[] {
    const { nodes, document } = this;
    const needs = new Map<number, number>();
    for (const [place, { joints }] of this.values) {
      for (const { geometry } of meshes[nodes.mesh[place]].primitives) {
        const needed = needs.get(geometry) ?? jointsNeededBy(geometries[geometry]);
        needs.set(geometry, needed);
        if (needed <= joints.length) continue;
        const message = `its mesh has a vertex on joint ${needed - 1}, but the skin has only ${joints.length} joints`;
        throw document.nodes.at(nodes.sourceIndex[place]).error('skin', message);
      }
    }
    return this.plans.map(({ json, skin: { joints }, matrices }) => {
      const inverseBindMatrices = matrices
        ? this.accessors.floats(matrices, matrices.normalized).subarray(0, joints.length * 16)
        : new Float32Array(joints.length * 16).map((_, i) => +((i % 16) % 5 === 0));
      const jointNames = joints.map((place) => (place === null ? '' : nodes.names[place]));
      return makeSkeleton({ name: json.string('name', ''), inverseBindMatrices, jointNames });
    });
  }

  private plan(json: JsonObject, places: Places): Skin {
    this.document.extensionsOf(json);
    if (!json.has('joints')) throw json.mismatch('joints', 'an array', undefined);
    const listed = json.list('joints').indices(this.document.nodes);
    if (listed.length > MAX_JOINTS) throw json.error('joints', `may hold up to ${MAX_JOINTS}`, 'LIMIT_EXCEEDED');
    const joints = listed.map((node) => (places.ofNode(node) < 0 ? null : places.ofNode(node)));
    if (joints.includes(null)) json.warn('joints', 'a joint is not in the scene, so its vertices are not deformed');
    const matrices = json.has('inverseBindMatrices')
      ? this.accessors.plan(json, 'inverseBindMatrices', ['MAT4'])
      : null;
    if (matrices && matrices.count < joints.length) {
      throw json.error('inverseBindMatrices', `has ${matrices.count} matrices, but there are ${joints.length} joints`);
    }
    const skin = Object.freeze(makeSkin({ skeleton: this.plans.length, joints }));
    this.plans.push({ json, skin, matrices });
    return skin;
  }
}

function jointsNeededBy({ joints, weights }: Geometry): number {
  let needed = 0;
  for (let i = 0; joints && weights && i < joints.length; i++)
    if (weights[i] > 0) needed = Math.max(needed, joints[i] + 1);
  return needed;
}
