import { checkArray, checkBoolean, checkObject, checkPositive, checkString } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import type { GeometryHandle, MaterialHandle } from '../../base/handles.ts';
import { checkMetadata, type JsonObject } from '../../base/json.ts';
import { MAX_LOD_LEVELS } from '../../base/limits.ts';
import { type References, resourceOrNull } from '../references.ts';

/** One geometry in one material. */
export interface PrimitiveOptions {
  /** It may still be pending. */
  geometry: GeometryHandle;
  /** How it is shaded. Default: a plain white material. */
  material?: MaterialHandle | null;
  /** For the application's own use; glTF's `extras`. */
  metadata?: JsonObject | null;
}

/** A primitive as the scene keeps it. */
export interface Primitive {
  /** What is drawn. */
  readonly geometry: GeometryHandle;
  /** Null for the default material. */
  readonly material: MaterialHandle | null;
  /** There only if some was given. */
  readonly metadata?: JsonObject;
}

/** Another look for a mesh, which `setVariant` chooses by its name. */
export interface MeshVariant {
  /** What `setVariant` takes. */
  readonly name: string;
  /** A material for each primitive; with null, or past the end, the primitive keeps its own. */
  readonly materials: readonly (MaterialHandle | null)[];
}

/** A coarser stand-in for a mesh. */
export interface LodOptions {
  /** What the level draws; none, to draw nothing from here on. */
  primitives: readonly PrimitiveOptions[];
  /** How far the level strays from the full mesh, in the mesh's units. It rises from level to level. */
  error: number;
  /** Turns the level about the node's Y axis, so that its +Z side faces the camera. Default: false. */
  billboard?: boolean;
}

/** A level of detail with every default filled in. */
export interface Lod extends Readonly<Required<LodOptions>> {
  readonly primitives: readonly Primitive[];
}

/** What a node draws. Any number of nodes can share it. */
export interface MeshOptions {
  /** For people and messages. Default: `''`. */
  name?: string;
  /** The parts of the full mesh. */
  primitives: readonly PrimitiveOptions[];
  /** Levels 1 and up; `primitives` is level 0. */
  lods?: readonly LodOptions[];
  /** Other sets of materials. Default: none. */
  variants?: readonly MeshVariant[];
  /** For the application's own use; glTF's `extras`. */
  metadata?: JsonObject | null;
}

/** A mesh with every default filled in. */
export interface Mesh extends Readonly<Required<MeshOptions>> {
  readonly primitives: readonly Primitive[];
  readonly lods: readonly Lod[];
}

export function makeMesh(options: MeshOptions): Mesh {
  const { name = '', primitives, lods = [], variants = [] } = checkObject('mesh', options);
  if (!Array.isArray(lods)) throw invalid('lods', 'an array', lods);
  if (lods.length >= MAX_LOD_LEVELS) {
    throw new HelioError('LIMIT_EXCEEDED', `a mesh has up to ${MAX_LOD_LEVELS - 1} lods, not ${lods.length}`);
  }
  return Object.freeze({
    name: checkString('name', name),
    primitives: copyPrimitives('primitives', primitives),
    lods: Object.freeze(Array.from(lods, (lod, i) => copyLod(`lods[${i}]`, lod, lods[i - 1]?.error ?? 0))),
    variants: Object.freeze(checkArray('variants', variants).map(copyVariant)),
    metadata: checkMetadata(options.metadata),
  });
}

function copyVariant(variant: MeshVariant, i: number): MeshVariant {
  const { name, materials } = checkObject(`variants[${i}]`, variant);
  return Object.freeze({
    name: checkString(`variants[${i}].name`, name),
    materials: Object.freeze(checkArray(`variants[${i}].materials`, materials).map((material) => material ?? null)),
  });
}

function copyLod(name: string, lod: LodOptions, finerError: number): Lod {
  const { primitives, error, billboard = false } = checkObject(name, lod);
  if (checkPositive(`${name}.error`, error) <= finerError) {
    throw invalid(`${name}.error`, `above the ${finerError} of the level before it`, error);
  }
  return Object.freeze({
    primitives: copyPrimitives(`${name}.primitives`, primitives),
    error,
    billboard: checkBoolean(`${name}.billboard`, billboard),
  });
}

function copyPrimitives(name: string, primitives: readonly PrimitiveOptions[]): readonly Primitive[] {
  if (!Array.isArray(primitives)) throw invalid(name, 'an array of { geometry, material }', primitives);
  return Object.freeze(
    Array.from(primitives, (primitive: PrimitiveOptions, i) => {
      const { geometry, material = null } = checkObject(`${name}[${i}]`, primitive);
      const metadata = checkMetadata(primitive.metadata);
      return Object.freeze(metadata ? { geometry, material, metadata } : { geometry, material });
    }),
  );
}

export function mapMesh(mesh: Mesh, to: References): Mesh {
  const mapMaterial = (material: MaterialHandle | null) => resourceOrNull(to, material, 'material');
  const map = (primitive: Primitive): Primitive => ({
    ...primitive,
    geometry: to.resource(primitive.geometry, 'geometry'),
    material: mapMaterial(primitive.material),
  });
  return {
    ...mesh,
    primitives: mesh.primitives.map(map),
    lods: mesh.lods.map((lod) => ({ ...lod, primitives: lod.primitives.map(map) })),
    variants: mesh.variants.map(({ name, materials }) => ({ name, materials: materials.map(mapMaterial) })),
  };
}
