import type { NodeHandle, PrefabHandle } from '../../base/handles.ts';
import { sameData } from '../../base/json.ts';
import type { AnyStore } from '../../graph/components/store.ts';
import type { InstantiateOptions } from '../../graph/fragments/copy.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { offerId } from '../../graph/persistent-ids.ts';
import type { References } from '../../graph/references.ts';
import { type Material, mapMaterial } from '../../graph/resources/material.ts';
import { type Mesh, makeMesh, mapMesh } from '../../graph/resources/mesh.ts';
import { Hold, type Resource } from '../../graph/resources/resource.ts';
import type { Resources } from '../../graph/resources/resources.ts';
import type { Asset } from '../asset.ts';
import type { Prefab } from '../prefabs/prefab.ts';
import { type Prefabs, prefabTable } from '../prefabs/prefab-table.ts';
import { fragmentOfAsset } from './asset-fragment.ts';
import { assetRootStore, type Import, importTable } from './import.ts';

/** Each kind of resource that an asset holds, and its list. A kind refers only to those before it. */
const LISTS = [
  ['geometry', 'geometries'],
  ['texture', 'textures'],
  ['material', 'materials'],
  ['mesh', 'meshes'],
  ['skeleton', 'skeletons'],
  ['clip', 'clips'],
] as const;

type AssetKind = (typeof LISTS)[number][0];

/** Gives one of an asset's resources a handle in the scene. `index` is its place in the asset's list of its kind. */
export type Placer = (table: Resources<object, object>, value: { readonly name: string }, index: number) => number;

/** What an asset is in one scene. Any of it may have been freed or replaced since. */
export interface Imported {
  readonly handles: Record<AssetKind, number[]>;
  readonly record: Import;
  /** Of the resource that has `record`. */
  readonly all: number;
  prefab?: { readonly handle: PrefabHandle; readonly value: Prefab };
}

/** Makes copies of assets in one scene. They are instances of a counted prefab, and share its resources and draws. */
class Instantiator {
  readonly imported = new WeakMap<Asset, Imported>();
  private readonly graph: Graph;
  private readonly imports: Resources<Import, Import>;
  private readonly prefabs: Prefabs;

  constructor(graph: Graph) {
    this.graph = graph;
    this.imports = importTable(graph);
    this.prefabs = prefabTable(graph);
  }

  instantiate(asset: Asset, options: InstantiateOptions): NodeHandle {
    return this.withPrefab(asset, (prefab) => {
      const nodes = this.prefabs.place(prefab, options);
      const { ids } = asset.content.nodes;
      for (let i = 0; ids && i < ids.length; i++) offerId(this.graph.ids, nodes[i + 1], ids[i]);
      return nodes[0];
    });
  }

  /** Brings the asset into the scene, where it stays only if `use` gives it a user. */
  withPrefab<T>(asset: Asset, use: (prefab: PrefabHandle) => T): T {
    const { imports } = this;
    imports.assertRoom(1);
    this.prefabs.assertRoom(1);
    const old = this.imported.get(asset);
    const imported = old && imports.find(old.all)?.value === old.record ? old : this.bring(asset, old);
    this.imported.set(asset, imported);
    return holding([imports.resource(imported.all)], () => {
      let { prefab } = imported;
      if (!prefab || this.prefabs.find(prefab.handle)?.value !== prefab.value) {
        const value = this.prefabOf(asset, imported);
        prefab = imported.prefab = { handle: this.prefabs.adopt(value, {}, true), value };
      }
      const { handle } = prefab;
      return holding([this.prefabs.resource(handle)], () => use(handle));
    });
  }

  /** Has `place` put each of the asset's resources in the scene, with handles in place of its indices. */
  placeResources({ name, content }: Asset, place: Placer): Pick<Imported, 'handles' | 'record'> {
    const { library } = this.graph;
    for (const [, list] of LISTS) library[list].assertRoom(content[list].length);
    const handles = Object.fromEntries(LISTS.map(([kind]) => [kind, [] as number[]])) as Imported['handles'];
    const to: References = { node: (node) => node, resource: (index, kind) => handles[kind as AssetKind][index] };
    const resources = LISTS.flatMap(([kind, list]) =>
      content[list].map((own, index) => {
        const material = kind === 'material' ? mapMaterial(own as Material, to) : null;
        const value = kind === 'mesh' ? makeMesh(mapMesh(own as Mesh, to)) : (material ?? own);
        const handle = place(library.tables.get(kind) as Resources<object, object>, value, index);
        handles[kind].push(handle);
        return { kind, handle, material };
      }),
    );
    return { handles, record: { name, resources } };
  }

  prefabOf(asset: Asset, { handles, all }: Pick<Imported, 'handles' | 'all'>): Prefab {
    const fragment = fragmentOfAsset(this.graph, asset, (index, kind) => handles[kind as AssetKind][index]);
    const root = [
      assetRootStore(this.graph) as object as AnyStore,
      new Map([[0, Object.freeze({ resources: all })]]),
    ] as const;
    const content = { ...fragment, components: new Map([...fragment.components, root]) };
    const given = asset.content.nodes.ids;
    const ids = given ? ['', ...given.map((id) => id ?? '')] : new Array<string>(content.count).fill('');
    return Object.freeze({ name: asset.name, nodeCount: content.count, content, ids });
  }

  /** What others have kept alive of an earlier import is used again, if it is still as the asset has it. */
  private bring(asset: Asset, old: Imported | undefined): Imported {
    const { handles, record } = this.placeResources(asset, (table, value, index) => {
      const kept = table.find(old?.handles[table.kind.name as AssetKind][index] ?? 0);
      return kept && sameData(kept.value, value) ? kept.handle : table.adopt(value, {}, true);
    });
    return { handles, record, all: this.imports.adopt(record, {}, true) };
  }
}

export const instantiatorOf = /* @__PURE__ */ perGraph((graph) => new Instantiator(graph));

/** Counts as a user of the resources while `work` runs. */
function holding<T>(resources: Resource[], work: () => T): T {
  const hold = new Hold(resources, false);
  try {
    return work();
  } finally {
    hold.release();
  }
}
