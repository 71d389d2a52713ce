import { Listeners } from '../../base/listeners.ts';
import { type Geometry, type GeometryOptions, makeGeometry } from './geometry.ts';
import { type Material, type MaterialOptions, makeMaterial, texturesOf } from './material.ts';
import { type Mesh, type MeshOptions, makeMesh, primitivesOf } from './mesh.ts';
import { Resources } from './resource-table.ts';
import { makeTexture, type Texture, type TextureOptions } from './texture.ts';

/** The resource tables of one scene, and how their kinds refer to each other. */
export class Library {
  readonly geometries: Resources<GeometryOptions, Geometry>;
  readonly textures: Resources<TextureOptions, Texture>;
  readonly materials: Resources<MaterialOptions, Material>;
  readonly meshes: Resources<MeshOptions, Mesh>;
  /** For a primitive that names no material. */
  readonly defaultMaterial = makeMaterial();
  /** Told of each value that is replaced or destroyed, so that a renderer can free its copy. */
  readonly releases = new Listeners<[Geometry | Material | Texture]>();

  constructor(assertLive: () => void) {
    const host = { assertLive, released: (value: Geometry | Material | Texture) => this.releases.call(value) };
    this.geometries = new Resources<GeometryOptions, Geometry>(
      {
        name: 'geometry',
        tag: 1,
        make: makeGeometry,
        // The origin was chosen for the old positions.
        keptBy: (geometry, changes) => (changes?.positions ? { ...geometry, origin: undefined } : geometry),
      },
      host,
    );
    this.textures = new Resources<TextureOptions, Texture>({ name: 'texture', tag: 2, make: makeTexture }, host);
    this.materials = new Resources<MaterialOptions, Material>(
      {
        name: 'material',
        tag: 3,
        make: makeMaterial,
        uses: (material) => texturesOf(material).map((texture) => this.textures.resource(texture)),
      },
      host,
    );
    this.meshes = new Resources<MeshOptions, Mesh>(
      {
        name: 'mesh',
        tag: 4,
        make: makeMesh,
        uses: (mesh) =>
          primitivesOf(mesh).flatMap(({ geometry, material }) => [
            this.geometries.resource(geometry),
            ...(material === null ? [] : [this.materials.resource(material)]),
          ]),
      },
      { assertLive, released() {} },
    );
  }

  clear(): void {
    for (const table of [this.geometries, this.textures, this.materials, this.meshes]) table.clear();
  }
}
