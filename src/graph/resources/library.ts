import { invalid } from '../../base/errors.ts';
import { Listeners } from '../../base/listeners.ts';
import type { Graph } from '../graph.ts';
import type { Referring, ResourceKindName } from '../references.ts';
import { type Clip, type ClipOptions, makeClip } from './clip.ts';
import { type Geometry, type GeometryOptions, makeGeometry } from './geometry.ts';
import { type Material, type MaterialOptions, makeMaterial, mapMaterial } from './material.ts';
import { type Mesh, type MeshOptions, makeMesh, mapMesh } from './mesh.ts';
import type { Resource } from './resource.ts';
import { Resources } from './resources.ts';
import { makeSkeleton, type Skeleton, type SkeletonOptions } from './skeleton.ts';
import { makeTexture, type Texture, type TextureOptions } from './texture.ts';

type Drawn = Geometry | Material | Texture;

/** A value that a resource has let go of, the one of the same kind that it has now, if any, and its handle. */
export type Release = [value: Drawn, successor: Drawn | null, handle: number];

/** The resource tables of one scene. */
export class Library {
  /** Each table enters itself; those of prefabs and imports when they are first used. */
  readonly tables = new Map<ResourceKindName, Resources<object, object>>();
  readonly geometries: Resources<GeometryOptions, Geometry>;
  readonly textures: Resources<TextureOptions, Texture>;
  readonly materials: Resources<MaterialOptions, Material>;
  readonly meshes: Resources<MeshOptions, Mesh>;
  readonly skeletons: Resources<SkeletonOptions, Skeleton>;
  readonly clips: Resources<ClipOptions, Clip>;
  /** For a primitive that names no material. */
  readonly defaultMaterial = makeMaterial();
  /** Told of each value that is replaced or destroyed, so that a renderer can free its copy. */
  readonly releases = new Listeners<Release>();
  readonly host: Pick<Graph, 'assertLive' | 'journal' | 'ids' | 'plugs'>;

  constructor(host: Library['host']) {
    const released = (...release: Release): void => this.releases.call(...release);
    this.host = host;
    this.geometries = new Resources<GeometryOptions, Geometry>(this, {
      name: 'geometry',
      make: makeGeometry,
      // The origin was chosen for the old positions.
      keptBy: (geometry, changes) => (changes?.positions ? { ...geometry, origin: undefined } : geometry),
      released,
    });
    this.textures = new Resources<TextureOptions, Texture>(this, { name: 'texture', make: makeTexture, released });
    this.materials = new Resources<MaterialOptions, Material>(this, {
      name: 'material',
      make: makeMaterial,
      mapReferences: mapMaterial,
      released,
    });
    this.meshes = new Resources<MeshOptions, Mesh>(this, { name: 'mesh', make: makeMesh, mapReferences: mapMesh });
    this.skeletons = new Resources(this, { name: 'skeleton', make: makeSkeleton });
    this.clips = new Resources(this, { name: 'clip', make: makeClip });
  }

  resource(handle: number, kind: ResourceKindName): Resource {
    const table = this.tables.get(kind);
    if (!table) throw invalid(kind, `the handle of a ${kind} of this scene`, handle);
    return table.resource(handle);
  }

  /** The resources that a value refers to, each once. Throws if one is gone. */
  usesOf<Value>(kind: Referring<Value>, value: Value | null): Resource[] {
    if (value === null || !kind.mapReferences) return [];
    const uses = new Set<Resource>();
    kind.mapReferences(value, {
      node: (node) => node,
      resource: (handle, name) => {
        uses.add(this.resource(handle, name));
        return handle;
      },
    });
    return [...uses];
  }

  clear(): void {
    for (const table of this.tables.values()) table.clear();
  }
}
