import { checkBoolean, checkObject, checkPositive, checkString } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import type { GeometryHandle, MaterialHandle } from '../../base/handles.ts';
import { MAX_LOD_LEVELS } from '../../base/limits.ts';
import { type References, resourceOrNull } from '../references.ts';

export interface PrimitiveOptions {
  geometry: GeometryHandle;
  /** Default: a plain white material. */
  material?: MaterialHandle | null;
}

export type Primitive = Readonly<Required<PrimitiveOptions>>;

/** A coarser stand-in for a mesh. */
export interface LodOptions {
  /** What the level draws; none, to draw nothing from here on. */
  primitives: readonly PrimitiveOptions[];
  /** How far the level strays from the full mesh, in the mesh's units. It rises from level to level. */
  error: number;
  /** Turns the level about the node's Y axis, so that its +Z side faces the camera. */
  billboard?: boolean;
}

export interface Lod {
  readonly primitives: readonly Primitive[];
  readonly error: number;
  readonly billboard: boolean;
}

export interface MeshOptions {
  name?: string;
  primitives: readonly PrimitiveOptions[];
  /** Levels 1 and up; `primitives` is level 0. */
  lods?: readonly LodOptions[];
}

export interface Mesh {
  readonly name: string;
  readonly primitives: readonly Primitive[];
  readonly lods: readonly Lod[];
}

export function makeMesh(options: MeshOptions): Mesh {
  const { name = '', primitives, lods = [] } = checkObject('mesh', options);
  if (!Array.isArray(lods)) throw invalid('lods', 'an array', lods);
  if (lods.length >= MAX_LOD_LEVELS) {
    throw new HelioError('LIMIT_EXCEEDED', `a mesh has up to ${MAX_LOD_LEVELS - 1} lods, not ${lods.length}`);
  }
  return Object.freeze({
    name: checkString('name', name),
    primitives: copyPrimitives('primitives', primitives),
    lods: Object.freeze(Array.from(lods, (lod, i) => copyLod(`lods[${i}]`, lod, lods[i - 1]?.error ?? 0))),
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
      return Object.freeze({ geometry, material });
    }),
  );
}

export function mapMesh({ name, primitives, lods }: Mesh, to: References): Mesh {
  const map = ({ geometry, material }: Primitive): Primitive => ({
    geometry: to.resource(geometry, 'geometry'),
    material: resourceOrNull(to, material, 'material'),
  });
  return {
    name,
    primitives: primitives.map(map),
    lods: lods.map((lod) => ({ ...lod, primitives: lod.primitives.map(map) })),
  };
}
