import { checkArray, checkObject, checkString } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { RESOURCE_KINDS, type References, type ResourceKindName } from '../references.ts';
import { type Material, makeMaterial, mapMaterial } from './material.ts';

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

export function makeImport(options: Import): Import {
  const resources = checkArray('resources', checkObject('import', options).resources).map((item, i) => {
    const { kind, handle, material = null } = checkObject(`resources[${i}]`, item);
    if (!RESOURCE_KINDS.slice(0, RESOURCE_KINDS.indexOf('import')).includes(kind)) {
      throw invalid(`resources[${i}].kind`, 'a kind of resource that assets hold', kind);
    }
    return { kind, handle, material: kind === 'material' && material ? makeMaterial(material) : null };
  });
  return { name: checkString('name', options.name), resources };
}

export function mapImport({ name, resources }: Import, to: References): Import {
  const mapped = resources.map(({ kind, handle, material }) => ({
    kind,
    handle: to.resource(handle, kind),
    material: material && mapMaterial(material, to),
  }));
  return { name, resources: mapped };
}
