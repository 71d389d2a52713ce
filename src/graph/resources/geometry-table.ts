import { checkFunction } from '../../base/arguments.ts';
import { HelioError } from '../../base/errors.ts';
import type { GeometryHandle } from '../../base/handles.ts';
import { boundsAround, type Geometry, type GeometryOptions, makeGeometry } from './geometry.ts';
import { checkFloats } from './geometry-attributes.ts';
import type { Library, Release } from './library.ts';
import type { ResourceTable } from './resource-table.ts';
import { Resources } from './resources.ts';

const ATTRIBUTES = ['positions', 'normals', 'uvs', 'uvs1', 'colors'] as const;

/** A geometry's vertices, to write into. Positions are relative to the geometry's `origin`. */
export type GeometryVertices = Pick<Geometry, 'positions' | 'normals' | 'uvs' | 'uvs1' | 'colors'>;

/** The geometries of a scene. */
export interface GeometryTable extends ResourceTable<GeometryHandle, GeometryOptions, Geometry> {
  /**
   * Lets `write` change vertices in place; the geometry's users follow. It costs the attributes that
   * `write` takes. The arrays must not be written after it returns.
   */
  edit(geometry: GeometryHandle, write: (vertices: GeometryVertices) => void): void;
}

export class Geometries extends Resources<GeometryOptions, Geometry> implements GeometryTable {
  constructor(library: Library, released: (...release: Release) => void) {
    super(library, {
      name: 'geometry',
      make: makeGeometry,
      // The origin was chosen for the old positions.
      keptBy: (geometry, changes) => (changes?.positions ? { ...geometry, origin: undefined } : geometry),
      released,
    });
  }

  edit(handle: GeometryHandle, write: (vertices: GeometryVertices) => void): void {
    const old = this.get(handle);
    // An attribute is copied when it is first taken: other scenes, and the undo history, may share the old one.
    const copies: Partial<Record<keyof GeometryVertices, Float32Array>> = {};
    const take = (name: keyof GeometryVertices): Float32Array | null => {
      if (old[name]) copies[name] ??= old[name].slice();
      return copies[name] ?? null;
    };
    const getters = ATTRIBUTES.map((name) => [name, { enumerable: true, get: () => take(name) }]);
    checkFunction('write', write)(Object.create(null, Object.fromEntries(getters)));
    if (this.get(handle) !== old)
      throw new HelioError('CONFLICT', 'the geometry was replaced while it was being edited');
    for (const [name, values] of Object.entries(copies)) checkFloats(name, values);
    const bounds = copies.positions ? boundsAround(copies.positions, old.indices, old.origin) : old.bounds;
    this.replace(handle, Object.freeze({ ...old, ...copies, bounds }));
  }
}
