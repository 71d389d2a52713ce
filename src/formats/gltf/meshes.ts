import { MAX_LOD_LEVELS } from '../../base/limits.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import { type Mesh, makeMesh } from '../../graph/resources/mesh.ts';
import type { Budget } from './budget.ts';
import { diameterOf, LOD, readSwitches } from './coverage.ts';
import type { Document } from './document.ts';
import { readExtras } from './extras.ts';
import type { Geometries } from './geometries.ts';
import type { JsonObject } from './json.ts';
import type { Materials, PlannedMaterial } from './materials.ts';
import type { Variants } from './variants.ts';
import { readTargetNames } from './vertex-deformation.ts';

export interface PlannedMesh {
  readonly mesh: Mesh;
  /** Of each primitive, the material of level 0 and those that `MSFT_lod` gives it for lower levels. */
  readonly looks: readonly (readonly PlannedMaterial[])[];
}

/** A copy of a primitive, and what stands for the time that one takes which is only shared. */
export const PRIMITIVE_BYTES = 64;
const PLACED_PRIMITIVE_BYTES = 4;

/** Reads the meshes that nodes use, each once. */
export class Meshes {
  private readonly document: Document;
  private readonly geometries: Geometries;
  private readonly materials: Materials;
  private readonly variants: Variants;
  private readonly planned = new Map<number, PlannedMesh>();
  private readonly nameKeys = new Map<string, number>();
  private readonly looks = new Map<PlannedMaterial, readonly PlannedMaterial[]>();

  constructor(document: Document, geometries: Geometries, materials: Materials, variants: Variants) {
    this.document = document;
    this.geometries = geometries;
    this.materials = materials;
    this.variants = variants;
  }

  plan(index: number): PlannedMesh {
    const planned = this.planned.get(index) ?? this.read(this.document.meshes.at(index));
    this.planned.set(index, planned);
    return planned;
  }

  private read(json: JsonObject): PlannedMesh {
    const name = json.string('name', '');
    if (!json.has('primitives')) throw json.mismatch('primitives', 'an array', undefined);
    this.document.extensionsOf(json);
    const drawn = json.list('primitives').objects().filter(hasPositions);
    const materials = drawn.map((primitive) => this.materials.plan(primitive));
    const targetNames = readTargetNames(json, this.nameKeys);
    const primitives = drawn.map((primitive, slot) => {
      this.document.extensionsOf(primitive);
      const { material, uvSets } = materials[slot];
      return {
        geometry: this.geometries.plan(primitive, uvSets, name, targetNames),
        material,
        metadata: readExtras(primitive),
      };
    });
    const variants = this.variants.read(drawn, (mapping, slot) => {
      const { material, uvSets } = this.materials.plan(mapping);
      if (String(uvSets) !== String(materials[slot].uvSets)) {
        mapping.warn('material', "a variant is drawn with the texture coordinates of its primitive's own material");
      }
      return material;
    });
    const mesh = makeMesh({ name, primitives, variants, metadata: readExtras(json, 'targetNames') });
    return { mesh, looks: materials.map((material) => this.levelsOf(material)) };
  }

  private levelsOf(material: PlannedMaterial): readonly PlannedMaterial[] {
    let levels = this.looks.get(material);
    if (!levels) {
      const ids = material.json.object('extensions').object(LOD).list('ids').indices(this.document.materials);
      levels = [material, ...ids.slice(0, MAX_LOD_LEVELS - 1).map((id) => this.materials.planAt(id))];
      this.looks.set(material, levels);
    }
    return levels;
  }
}

/** A ray may have to try each primitive of each node, so their number counts although they are shared. */
export function admitPrimitives({ root }: Document, budget: Budget, column: Int32Array, meshes: readonly Mesh[]): void {
  let count = 0;
  for (let i = 0; i < column.length; i++) if (column[i] >= 0) count += meshes[column[i]].primitives.length;
  budget.spend(count * PLACED_PRIMITIVE_BYTES, root.member('nodes', {}));
}

/** The mesh, with a level for each of its materials' levels. */
export function withMaterialLevels({ mesh, looks }: PlannedMesh, geometries: readonly Geometry[]): Mesh {
  const most = looks.reduce((longest, each) => (each.length > longest.length ? each : longest), []);
  if (most.length < 2) return mesh;
  const diameter = diameterOf(mesh.primitives.map(({ geometry }) => geometries[geometry].bounds));
  const lods = readSwitches(most[0].json, most.length - 1, diameter).map((to, i) => {
    const materialOf = (slot: number) => looks[slot][Math.min(i + 1, looks[slot].length - 1)].material;
    const drawn = i + 1 < most.length ? mesh.primitives : [];
    return { ...to, primitives: drawn.map((primitive, slot) => ({ ...primitive, material: materialOf(slot) })) };
  });
  return makeMesh({ ...mesh, lods });
}

function hasPositions(primitive: JsonObject): boolean {
  if (primitive.object('attributes').has('POSITION')) return true;
  primitive.warn('attributes', 'a primitive with no POSITION is not drawn');
  return false;
}
