// MSFT_lod. A node's levels stand in for its whole subtree. If that holds one mesh, they become the mesh's levels;
// if it holds several, the node becomes a chunk, and the first level its proxy.
import { boundsFromBox, emptyBox, IDENTITY, invertAffine, multiplyAffines, widenByMapped } from '../../base/affine.ts';
import { MAX_LOD_LEVELS } from '../../base/limits.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import { type LodOptions, type Mesh, makeMesh, type Primitive } from '../../graph/resources/mesh.ts';
import type { AssetNodes } from '../../scene/asset.ts';
import type { Budget } from './budget.ts';
import { diameterOf, LOD, readSwitches } from './coverage.ts';
import type { Document } from './document.ts';
import type { JsonObject } from './json.ts';
import { type Meshes, PRIMITIVE_BYTES } from './meshes.ts';
import { Places } from './places.ts';
import { hasTransform } from './poses.ts';
import { bakeGeometry, isIdentity, localAffine, meshesBelow, type Placed } from './subtrees.ts';

interface Plan {
  readonly json: JsonObject;
  /** The places of the nodes that share these levels. */
  readonly places: number[];
  /** In the space of the node that gets the levels. */
  readonly full: readonly Placed[];
  readonly levels: readonly (readonly Placed[])[];
}

/** A proxy's mesh, by its index in the asset. */
export interface PlannedProxy {
  readonly mesh: number;
  readonly error: number;
}

/** Positions in doubles, normals, two sets of coordinates and colours. */
const BAKED_VERTEX_BYTES = 80;
/** A geometry's record and small arrays, and those of each of its morph targets. */
const BAKED_RECORD_BYTES = 512;

export class Lods {
  private readonly document: Document;
  private readonly meshes: Meshes;
  private readonly budget: Budget;
  private readonly nodes: AssetNodes;
  private readonly places: Places;
  private readonly plans = new Map<string, Plan>();

  /** `detailed` are the places of the nodes that have the extension. */
  constructor(document: Document, meshes: Meshes, budget: Budget, nodes: AssetNodes, detailed: readonly number[]) {
    this.document = document;
    this.meshes = meshes;
    this.budget = budget;
    this.nodes = nodes;
    this.places = new Places(document, nodes);
    for (const place of detailed) this.plan(place);
  }

  /** Adds to the lists, gives nodes their meshes with levels, and returns the proxies by place. */
  build(meshes: Mesh[], geometries: Geometry[]): Map<number, PlannedProxy> {
    const proxies = new Map<number, PlannedProxy>();
    if (this.plans.size === 0) return proxies;
    const column = this.nodes.mesh;
    const users = new Int32Array(meshes.length);
    for (const mesh of column) if (mesh >= 0) users[mesh]++;

    for (const plan of this.plans.values()) {
      // Each plan copies the lists of its meshes.
      for (const { mesh } of [plan.full, ...plan.levels].flat()) {
        const { primitives, variants } = this.meshes.plan(mesh).mesh;
        this.budget.spend(
          primitives.length * PRIMITIVE_BYTES + variants.length * (PRIMITIVE_BYTES + primitives.length),
          plan.json,
        );
      }
      const lods = this.buildLevels(plan, geometries);
      if (lods.length === 0) continue;
      if (plan.full.length > 1) {
        if (lods.length > 1)
          plan.json.warn('extensions', 'a subtree of several meshes takes only its first lower level');
        const mesh = meshes.push(makeMesh({ primitives: lods[0].primitives })) - 1;
        for (const place of plan.places) proxies.set(place, { mesh, error: lods[0].error });
        continue;
      }
      // The last nodes to leave a mesh take its place.
      const plain = column[plan.places[0]];
      users[plain] -= plan.places.length;
      const index = users[plain] === 0 ? plain : meshes.length;
      meshes[index] = makeMesh({ ...meshes[plain], lods });
      for (const place of plan.places) column[place] = index;
    }
    return proxies;
  }

  private plan(place: number): void {
    const { document, budget } = this;
    const { sourceIndex } = this.nodes;
    const json = document.nodes.at(sourceIndex[place]);
    const ids = json.object('extensions').object(LOD).list('ids').indices(document.nodes);
    if (ids.length >= MAX_LOD_LEVELS) json.warn('extensions', `only ${MAX_LOD_LEVELS} levels of detail are kept`);
    const own = localAffine(json);
    let full = meshesBelow(document, budget, sourceIndex[place], IDENTITY);
    const single = full.length === 1 ? full[0] : null;
    const fromSelf = invertAffine(single?.affine ?? IDENTITY);
    const fromParent = invertAffine(own);
    if (full.length === 0 || !fromSelf) return;

    const levels = ids.slice(0, MAX_LOD_LEVELS - 1).map((id) => {
      // A level replaces the node, transform and all. One that has none is meant to be where the node is.
      const level = document.nodes.at(id);
      const affine =
        hasTransform(level.fields) && fromParent ? multiplyAffines(fromParent, localAffine(level)) : IDENTITY;
      const placed = meshesBelow(document, budget, id, multiplyAffines(fromSelf, affine));
      for (const { mesh } of placed) this.meshes.plan(mesh);
      return placed;
    });
    if (single) full = [{ ...single, affine: IDENTITY }];

    const describe = (list: readonly Placed[]) => list.map(({ mesh, affine }) => [mesh, isIdentity(affine) || affine]);
    const key = JSON.stringify([[full, ...levels].map(describe), readSwitches(json, levels.length, 1)]);
    const plan = this.plans.get(key) ?? { json, places: [], full, levels };
    for (const holder of single ? this.holdersOf(single.node, place) : [place]) plan.places.push(holder);
    if (plan.places.length > 0) this.plans.set(key, plan);
  }

  /** The places that draw the mesh of `node`, which is at or below the place `top`. Levels further down win. */
  private holdersOf(node: number, top: number): number[] {
    const place = this.places.ofNode(node);
    const hasOwn = place !== top && this.document.nodes.at(node).object('extensions').has(LOD);
    return hasOwn ? [] : this.places.drawersOf(place);
  }

  private buildLevels({ json, full, levels }: Plan, geometries: Geometry[]): LodOptions[] {
    const box = emptyBox();
    for (const { mesh, affine } of full) {
      for (const { geometry } of this.meshes.plan(mesh).mesh.primitives) {
        const { bounds } = geometries[geometry];
        if (bounds) widenByMapped(affine, 0, bounds, box, 0);
      }
    }
    const bake = (primitive: Primitive, { affine }: Placed): Primitive => {
      const source = geometries[primitive.geometry];
      // Joints place a skinned mesh, wherever its node is.
      if (source.joints || isIdentity(affine)) return primitive;
      this.budget.spend(
        (1 + source.morphTargets.length) * (BAKED_RECORD_BYTES + source.vertexCount * BAKED_VERTEX_BYTES) +
          (source.indices?.length ?? 0) * 4,
        json,
      );
      const baked = json.blame(`extensions/${LOD}`, () => bakeGeometry(source, affine));
      return { ...primitive, geometry: geometries.push(baked) - 1 };
    };
    return readSwitches(json, levels.length, diameterOf([boundsFromBox(box)])).map((to, i) => ({
      ...to,
      primitives: (levels[i] ?? []).flatMap((placed) =>
        this.meshes.plan(placed.mesh).mesh.primitives.map((primitive) => bake(primitive, placed)),
      ),
    }));
  }
}
