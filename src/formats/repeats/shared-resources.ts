import type { References } from '../../graph/references.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import type { Material } from '../../graph/resources/material.ts';
import { type Mesh, mapMesh } from '../../graph/resources/mesh.ts';
import type { AssetContent } from '../../scene/asset.ts';

/** A list that holds each value once, under the key of the first. */
class Pool<Value> {
  readonly list: Value[] = [];
  private readonly places = new Map<unknown, number>();

  place(key: unknown, value: Value): number {
    if (!this.places.has(key)) this.places.set(key, this.list.push(value) - 1);
    return this.places.get(key) as number;
  }
}

/** An asset's resources anew: only those still used, and one for all that differ in nothing but their names. */
export class SharedResources {
  readonly geometries = new Pool<Geometry>();
  readonly materials = new Pool<Material>();
  readonly meshes = new Pool<Mesh>();
  private readonly content: AssetContent;
  private readonly materialPlaces: number[];

  /** Each of the `pinned` materials stays apart. */
  constructor(content: AssetContent, pinned: ReadonlySet<number | null>) {
    this.content = content;
    this.materialPlaces = content.materials.map((material, index) =>
      this.materials.place(pinned.has(index) ? index : JSON.stringify({ ...material, name: '' }), material),
    );
  }

  material(index: number): number {
    return this.materialPlaces[index];
  }

  /** The old mesh, with `geometries` in its primitives if they are given. */
  mesh(index: number, geometries?: readonly Geometry[]): number {
    const old = this.content.meshes[index];
    const place = (geometry: Geometry): number => this.geometries.place(geometry, geometry);
    let slot = 0;
    const resource: References['resource'] = (each, kind) =>
      kind === 'material' ? this.material(each) : place(geometries?.[slot++] ?? this.content.geometries[each]);
    const mesh = mapMesh(old, { node: (node) => node, resource });
    return this.meshes.place(JSON.stringify({ ...mesh, name: '' }), mesh);
  }
}
