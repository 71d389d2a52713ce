import { type Mesh, makeMesh, type PrimitiveOptions } from '../../graph/resources/mesh.ts';
import type { Document } from './document.ts';
import type { Geometries } from './geometries.ts';
import type { JsonObject } from './json.ts';
import type { Materials } from './materials.ts';

const DRACO = 'KHR_draco_mesh_compression';

export function readMesh(document: Document, index: number, geometries: Geometries, materials: Materials): Mesh {
  const mesh = document.meshes.at(index);
  const name = mesh.string('name', '');
  if (!mesh.has('primitives')) throw mesh.mismatch('primitives', 'an array', undefined);
  document.extensionsOf(mesh);
  const primitives: PrimitiveOptions[] = [];
  for (const primitive of mesh.list('primitives').objects()) {
    if (!primitive.object('attributes').has('POSITION')) {
      primitive.warn('attributes', 'a primitive with no POSITION is not drawn');
      continue;
    }
    if (document.extensionsOf(primitive).has(DRACO)) checkUncompressedCopy(document, primitive);
    if (primitive.list('targets').length > 0) {
      primitive.warn('targets', 'morph targets are not read, so the base shape is drawn');
    }
    const { material, uvSets } = materials.plan(primitive);
    primitives.push({ geometry: geometries.plan(primitive, uvSets, name), material });
  }
  return makeMesh({ name, primitives });
}

/** Without one, the accessors would read as zeros, in a file that only forgot to require the extension. */
function checkUncompressedCopy(document: Document, primitive: JsonObject): void {
  if (primitive.object('attributes').follow('POSITION', document.accessors).has('bufferView')) return;
  const message = `the primitive requires "${DRACO}", which is not read; export without it`;
  throw primitive.error('extensions', message, 'UNSUPPORTED');
}
