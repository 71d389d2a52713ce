import { affineFromMatrix } from '../base/affine.ts';
import { decompose } from '../base/decompose.ts';
import { invalid } from '../base/errors.ts';
import type { MeshHandle, NodeHandle } from '../base/handles.ts';
import { makeCamera } from '../graph/components/camera.ts';
import { addRow, createNode, type NodeOptions, reserveNodes } from '../graph/create-node.ts';
import type { Graph } from '../graph/graph.ts';
import { type Material, TEXTURE_SLOTS } from '../graph/resources/material.ts';
import { type Mesh, makeMesh, type Primitive } from '../graph/resources/mesh.ts';
import type { Resources } from '../graph/resources/resource-table.ts';
import { Asset, type AssetContent } from './asset.ts';

/** For the root of a copy. Its name defaults to the asset's. */
export type InstantiateOptions = Pick<
  NodeOptions,
  'parent' | 'name' | 'id' | 'position' | 'quaternion' | 'scale' | 'visible'
>;

type AssetHandles = Record<'geometries' | 'textures' | 'materials' | 'meshes', number[]>;

/** Makes copies of assets in one scene. The copies of an asset share its resources, and so its draws. */
export class Instantiator {
  private readonly handles = new WeakMap<Asset, AssetHandles>();
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
  }

  instantiate(asset: Asset, options: InstantiateOptions): NodeHandle {
    if (!(asset instanceof Asset)) throw invalid('asset', 'an asset, as `await loadGltf(…)` gives', asset);
    const { graph } = this;
    const { content } = asset;
    const { nodes } = content;
    // All that can fail comes before the root is made.
    const cameras = content.cameras.map((camera) => makeCamera(camera));
    const matrices = new Map(Array.from(nodes.matrices, ([i, m]) => [i, decompose(affineFromMatrix('matrix', m))]));
    for (const { shear } of matrices.values()) if (shear) graph.poses.reserveShears();
    for (const kind of ['geometries', 'textures', 'materials', 'meshes'] as const) {
      graph.library[kind].assertRoom(this.handles.has(asset) ? 0 : content[kind].length);
    }
    reserveNodes(graph, nodes.count + 1);
    const root = createNode(graph, { ...options, name: options.name ?? asset.name });

    const meshes = this.resourcesOf(asset);
    const { poses, drawables, handles } = graph;
    const rows = new Int32Array(nodes.count + 1);
    rows[0] = handles.rowOfLive(root);
    for (let i = 0; i < nodes.count; i++) {
      const drawable = nodes.mesh[i] < 0 ? null : drawables.acquirePlain(meshes[nodes.mesh[i]], null);
      const row = addRow(graph, rows[nodes.parent[i] + 1], nodes.names[i], drawable);
      rows[i + 1] = row;
      poses.setPosition(row, nodes.poses, i * 10);
      poses.setQuaternion(row, nodes.poses, i * 10 + 3);
      poses.setScale(row, nodes.poses, i * 10 + 7);
      if (nodes.camera[i] >= 0) graph.cameras.adopt(handles.handleOfRow.array[row], cameras[nodes.camera[i]]);
    }
    for (const [i, pose] of matrices) poses.set(rows[i + 1], pose);
    for (const [i, light] of content.lights) graph.lights.adopt(handles.handleOfRow.array[rows[i + 1]], light);
    return root;
  }

  /** Creates those of the asset's resources that the scene lacks, and returns the meshes. */
  private resourcesOf(asset: Asset): MeshHandle[] {
    const { library } = this.graph;
    const { geometries, textures, materials, meshes }: AssetContent = asset.content;
    const known = this.handles.get(asset) ?? { geometries: [], textures: [], materials: [], meshes: [] };
    this.handles.set(asset, known);
    adoptMissing(library.geometries, known.geometries, geometries, (geometry) => geometry);
    adoptMissing(library.textures, known.textures, textures, (texture) => texture);
    adoptMissing(library.materials, known.materials, materials, (material) => bindMaterial(material, known));
    adoptMissing(library.meshes, known.meshes, meshes, (mesh) => bindMesh(mesh, known));
    return known.meshes;
  }
}

function adoptMissing<Options extends object, Value extends Options>(
  table: Resources<Options, Value>,
  handles: number[],
  values: readonly Value[],
  bind: (value: Value) => Value,
): void {
  values.forEach((value, i) => {
    if (!table.has(handles[i])) handles[i] = table.adopt(bind(value));
  });
}

function bindMaterial(material: Material, { textures }: AssetHandles): Material {
  const slots = TEXTURE_SLOTS.map((name) => {
    const slot = material[name];
    return [name, slot && Object.freeze({ ...slot, texture: textures[slot.texture] })];
  });
  return Object.freeze({ ...material, ...Object.fromEntries(slots) });
}

function bindMesh({ name, primitives, lods }: Mesh, { geometries, materials }: AssetHandles): Mesh {
  const bind = ({ geometry, material }: Primitive): Primitive => ({
    geometry: geometries[geometry],
    material: material === null ? null : materials[material],
  });
  return makeMesh({
    name,
    primitives: primitives.map(bind),
    lods: lods.map((lod) => ({ ...lod, primitives: lod.primitives.map(bind) })),
  });
}
