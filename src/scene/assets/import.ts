import { checkArray, checkObject, checkString } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { RESOURCE_KINDS, type References, type ResourceKindName } from '../../graph/references.ts';
import { type Material, makeMaterial, mapMaterial } from '../../graph/resources/material.ts';
import { Resources } from '../../graph/resources/resources.ts';

/** Keeps all the resources of an asset while the root of any copy lives, whichever of them the copies now use. */
export interface Import {
  readonly name: string;
  readonly resources: readonly {
    readonly kind: ResourceKindName;
    readonly handle: number;
    /** A material as the file has it, by which a re-import tells the user's edits. */
    readonly material: Material | null;
  }[];
}

/** On the root of a copy: the import of its asset. */
interface AssetRoot {
  readonly resources: number;
}

export const importTable = /* @__PURE__ */ perGraph(
  (graph) =>
    new Resources<Import, Import>(graph.library, { name: 'import', make: makeImport, mapReferences: mapImport }),
);

export const assetRootStore = /* @__PURE__ */ perGraph(
  (graph) =>
    new SparseStore<AssetRoot, AssetRoot>(graph, {
      name: 'helio.asset',
      make: (options) => ({ resources: checkObject('asset', options).resources }),
      mapReferences: ({ resources }, to) => ({ resources: to.resource(resources, 'import') }),
    }),
);

function makeImport(options: Import): Import {
  const resources = checkArray('resources', checkObject('import', options).resources).map((item, i) => {
    const { kind, handle, material = null } = checkObject(`resources[${i}]`, item);
    if (!RESOURCE_KINDS.slice(0, RESOURCE_KINDS.indexOf('import')).includes(kind)) {
      throw invalid(`resources[${i}].kind`, 'a kind of resource that assets hold', kind);
    }
    return { kind, handle, material: kind === 'material' && material ? makeMaterial(material) : null };
  });
  return { name: checkString('name', options.name), resources };
}

function mapImport({ name, resources }: Import, to: References): Import {
  const mapped = resources.map(({ kind, handle, material }) => ({
    kind,
    handle: to.resource(handle, kind),
    material: material && mapMaterial(material, to),
  }));
  return { name, resources: mapped };
}
