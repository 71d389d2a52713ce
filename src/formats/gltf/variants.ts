// KHR_materials_variants.
import type { MeshVariant } from '../../graph/resources/mesh.ts';
import type { Budget } from './budget.ts';
import type { Document } from './document.ts';
import type { JsonList, JsonObject } from './json.ts';

export const VARIANTS = 'KHR_materials_variants';

/** About what a mesh's variant takes in memory, and each of its slots. */
const VARIANT_BYTES = 96;
const SLOT_BYTES = 8;

export class Variants {
  private readonly list: JsonList;
  private readonly names: readonly string[];
  private readonly budget: Budget;

  constructor(document: Document, budget: Budget) {
    this.list = document.root.object('extensions').object(VARIANTS).list('variants');
    this.budget = budget;
    // A variant is chosen by its name, and glTF lets two have the same.
    const taken = new Set<string>();
    this.names = this.list.objects().map((variant, index) => {
      let name = variant.string('name', '');
      while (name === '' || taken.has(name)) name = `${name} (${index})`.trim();
      taken.add(name);
      return name;
    });
  }

  /** All the file's variants, if any changes one of the primitives: one that changes nothing can still be chosen. */
  read(primitives: readonly JsonObject[], materialOf: (mapping: JsonObject, slot: number) => number): MeshVariant[] {
    let variants: { name: string; materials: (number | null)[] }[] = [];
    for (const [slot, primitive] of primitives.entries()) {
      if (!primitive.has('extensions')) continue;
      for (const mapping of primitive.object('extensions').object(VARIANTS).list('mappings').objects()) {
        if (variants.length === 0) {
          this.budget.spend(this.names.length * (VARIANT_BYTES + SLOT_BYTES * primitives.length), mapping);
          variants = this.names.map((name) => ({ name, materials: primitives.map(() => null) }));
        }
        mapping.whole('material');
        const material = materialOf(mapping, slot);
        for (const index of mapping.list('variants').indices(this.list)) variants[index].materials[slot] ??= material;
      }
    }
    return variants;
  }
}
