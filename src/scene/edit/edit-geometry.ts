import { checkFunction } from '../../base/arguments.ts';
import { HelioError } from '../../base/errors.ts';
import type { GeometryHandle } from '../../base/handles.ts';
import { boundsAround, type Geometry } from '../../graph/resources/geometry.ts';
import { checkFloats } from '../../graph/resources/geometry-attributes.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';

const ATTRIBUTES = ['positions', 'normals', 'uvs', 'uvs1', 'colors'] as const;

/** A geometry's vertices, to write into. Positions are relative to the geometry's `origin`. */
export type GeometryVertices = Pick<Geometry, 'positions' | 'normals' | 'uvs' | 'uvs1' | 'colors'>;

/**
 * Lets `write` change a geometry's vertices in place; its users follow. It costs the attributes that `write` takes. The
 * arrays must not be written after it returns.
 */
export function editGeometry(
  scene: Scene,
  geometry: GeometryHandle,
  write: (vertices: GeometryVertices) => void,
): void {
  const { geometries } = graphOf(scene).library;
  const old = geometries.get(geometry);
  // An attribute is copied when it is first taken: other scenes, and the undo history, may share the old one.
  const copies: Partial<Record<keyof GeometryVertices, Float32Array>> = {};
  const take = (name: keyof GeometryVertices): Float32Array | null => {
    if (old[name]) copies[name] ??= old[name].slice();
    return copies[name] ?? null;
  };
  const getters = ATTRIBUTES.map((name) => [name, { enumerable: true, get: () => take(name) }]);
  checkFunction('write', write)(Object.create(null, Object.fromEntries(getters)));
  if (geometries.get(geometry) !== old)
    throw new HelioError('CONFLICT', 'the geometry was replaced while it was being edited');
  for (const [name, values] of Object.entries(copies)) checkFloats(name, values);
  const bounds = copies.positions ? boundsAround(copies.positions, old.indices, old.origin) : old.bounds;
  geometries.replace(geometry, Object.freeze({ ...old, ...copies, bounds }));
}
