import { affineFromMatrix } from '../base/affine.ts';
import { checkObject } from '../base/arguments.ts';
import { decompose } from '../base/decompose.ts';
import { invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { makeCamera } from '../graph/components/camera.ts';
import { SparseStore } from '../graph/components/sparse-store.ts';
import { addRow, createNode, reserveNodes } from '../graph/create-node.ts';
import { recordCreation } from '../graph/destroy-node.ts';
import type { Graph } from '../graph/graph.ts';
import type { References } from '../graph/references.ts';
import { mapMaterial } from '../graph/resources/material.ts';
import { makeMesh, mapMesh } from '../graph/resources/mesh.ts';
import { setVisible } from '../graph/visibility.ts';
import { Asset } from './asset.ts';
import type { InstantiateOptions } from './copy.ts';

/** Each kind of resource that an asset holds, and its list. A kind refers only to those before it. */
const LISTS = [
  ['geometry', 'geometries'],
  ['texture', 'textures'],
  ['material', 'materials'],
  ['mesh', 'meshes'],
  ['skeleton', 'skeletons'],
  ['clip', 'clips'],
] as const;

/** What an asset's resources are in one scene. Any of them may have been freed. */
type Imported = Record<(typeof LISTS)[number][0], number[]> & { all: number };

/** On the root of a copy: the resource that keeps all those of its asset. */
interface AssetRoot {
  readonly resources: number;
}

/** Makes copies of assets in one scene. The copies of an asset share its resources, and so its draws. */
export class Instantiator {
  private readonly imported = new WeakMap<Asset, Imported>();
  private readonly roots: SparseStore<AssetRoot, AssetRoot>;
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
    this.roots = new SparseStore<AssetRoot, AssetRoot>(graph, {
      name: 'helio.asset',
      make: (options) => ({ resources: checkObject('asset', options).resources }),
      mapReferences: ({ resources }, to) => ({ resources: to.resource(resources, 'import') }),
    });
  }

  instantiate(asset: Asset, options: InstantiateOptions): NodeHandle {
    if (!(asset instanceof Asset)) throw invalid('asset', 'a prefab, or an asset as `await loadGltf(…)` gives', asset);
    const { graph } = this;
    const { content } = asset;
    const { nodes } = content;
    // All that can fail comes before the root is made.
    const cameras = content.cameras.map((camera) => makeCamera(camera));
    const matrices = new Map(Array.from(nodes.matrices, ([i, m]) => [i, decompose(affineFromMatrix('matrix', m))]));
    const stores = content.components.map(({ store }) => store(graph));
    for (const { shear } of matrices.values()) if (shear) graph.poses.reserveShears();
    if (nodes.colors.size > 0) graph.colors.reserve();
    for (const [, list] of LISTS) graph.library[list].assertRoom(this.imported.has(asset) ? 0 : content[list].length);
    graph.library.imports.assertRoom(1);
    reserveNodes(graph, nodes.count + 1);
    const root = createNode(graph, { ...options, name: options.name ?? asset.name });

    const imported = this.resourcesOf(asset);
    const { mesh: meshes, all } = imported;
    recordCreation(graph, root);
    this.roots.adopt(root, { resources: all });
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
    for (const [i, color] of nodes.colors) graph.colors.write(rows[i + 1], color, 0);
    for (const [i, light] of content.lights) graph.lights.adopt(handles.handleOfRow.array[rows[i + 1]], light);
    const to: References = {
      node: (index) => handles.handleOfRow.array[rows[index + 1]],
      resource: (index, kind) => imported[kind as 'mesh'][index],
    };
    // The root's creation is recorded, and covers these.
    graph.journal.unrecorded(() => {
      for (const i of content.hidden) setVisible(graph, rows[i + 1], false);
      stores.forEach((store, kind) => {
        for (const [i, value] of content.components[kind].values)
          store.adopt(to.node(i) as NodeHandle, store.remap(value, to));
      });
    });
    return root;
  }

  /** Creates those of the asset's resources that the scene lacks. */
  private resourcesOf(asset: Asset): Imported {
    const { library } = this.graph;
    const known = this.imported.get(asset) ?? {
      geometry: [],
      texture: [],
      material: [],
      mesh: [],
      skeleton: [],
      clip: [],
      all: 0,
    };
    this.imported.set(asset, known);
    if (library.imports.has(known.all)) return known;

    const { content } = asset;
    const to: References = { node: (node) => node, resource: (index, kind) => known[kind as 'mesh'][index] };
    const adopt = {
      geometry: (i: number) => library.geometries.adopt(content.geometries[i], {}, true),
      texture: (i: number) => library.textures.adopt(content.textures[i], {}, true),
      material: (i: number) => library.materials.adopt(mapMaterial(content.materials[i], to), {}, true),
      mesh: (i: number) => library.meshes.adopt(makeMesh(mapMesh(content.meshes[i], to)), {}, true),
      skeleton: (i: number) => library.skeletons.adopt(content.skeletons[i], {}, true),
      clip: (i: number) => library.clips.adopt(content.clips[i], {}, true),
    };
    const resources = LISTS.flatMap(([kind, list]) =>
      content[list].map((_, i) => {
        if (!library[list].has(known[kind][i])) known[kind][i] = adopt[kind](i);
        return { kind, handle: known[kind][i] };
      }),
    );
    known.all = library.imports.adopt({ name: asset.name, resources }, {}, true);
    return known;
  }
}
