import { checkChoice, checkObject } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { sameData } from '../../base/json.ts';
import type { AnyStore } from '../../graph/components/store.ts';
import type { Graph } from '../../graph/graph.ts';
import { offerId } from '../../graph/persistent-ids.ts';
import { type Material, makeMaterial } from '../../graph/resources/material.ts';
import { Hold, Resource } from '../../graph/resources/resource.ts';
import { atomically } from '../../graph/transactions.ts';
import { Asset } from '../asset.ts';
import { graphOf } from '../graph-of.ts';
import { instanceStore } from '../prefabs/instance.ts';
import type { MergeLog } from '../prefabs/merge.ts';
import { matchNodes, type Prefab } from '../prefabs/prefab.ts';
import { prefabTable } from '../prefabs/prefab-table.ts';
import type { Scene } from '../scene.ts';
import { assetRootStore, type Import, importTable } from './import.ts';
import { instantiatorOf, type Placer } from './instantiator.ts';

/** Which copies a re-import changes. */
export interface ReimportOptions {
  /** `'all'` (default) changes every copy of the asset, and its resources in place. `'this'` changes the one copy alone. */
  copies?: 'all' | 'this';
}

/** What a re-import did, to all the copies that it changed. */
export interface ReimportReport {
  /** The nodes that are new in the file. */
  readonly added: NodeHandle[];
  /** The nodes that the file lost, and that were destroyed. Their handles are stale. */
  readonly removed: { readonly node: NodeHandle; readonly id: string; readonly name: string }[];
  /** What was attached to those, and is kept where it was in the world: a user's nodes, and nodes with a user's components. */
  readonly orphaned: NodeHandle[];
}

/**
 * Brings the copies of an asset up to date with a new version of it, whole or not at all. Nodes that have
 * the same id in the file, or else the same path, keep their handles, overrides and attachments.
 */
export function reimport(scene: Scene, root: NodeHandle, asset: Asset, options: ReimportOptions = {}): ReimportReport {
  const graph = graphOf(scene);
  const row = graph.handles.row(root, 'root');
  if (!(asset instanceof Asset)) throw invalid('asset', 'an asset, as `await loadGltf(…)` gives', asset);
  const copies = checkChoice('copies', checkObject('options', options).copies ?? 'all', ['all', 'this']);
  const prefabs = prefabTable(graph);
  const all = assetRootStore(graph).peek(root)?.resources;
  const sources = all === undefined ? [] : prefabsFrom(graph, all);
  const own = sources.find(({ handle }) => handle === prefabs.of(root));
  if (all === undefined || sources.length === 0 || (copies === 'this' && !own)) {
    const why = all === undefined ? 'is not the root of a copy of an asset' : 'was unlinked, or follows another prefab';
    throw new HelioError('INVALID_ARGUMENT', `${graph.label(row)} ${why}`);
  }

  const log: MergeLog = { added: [], removed: [], orphaned: [] };
  atomically(graph, () => {
    if (copies === 'all') replaceAsset(graph, all, sources, asset, log);
    else instantiatorOf(graph).withPrefab(asset, (prefab) => prefabs.relink(root, prefab, log));
  });
  for (const { node, id } of log.added) offerId(graph.ids, node, id);
  return { ...log, added: log.added.map(({ node }) => node) };
}

/** The prefabs that were made from an import, and not those that hold a copy of it. */
function prefabsFrom(graph: Graph, all: number): Resource<Prefab>[] {
  return [...importTable(graph).resource(all).users].filter((user): user is Resource<Prefab> => {
    const components =
      user instanceof Resource && user.kind === 'prefab' ? (user.value as Prefab | null)?.content.components : null;
    const onRoot = (store: object) => components?.get(store as AnyStore)?.get(0);
    return sameData(onRoot(assetRootStore(graph)), { resources: all }) && !onRoot(instanceStore(graph));
  });
}

function replaceAsset(
  graph: Graph,
  all: number,
  sources: readonly Resource<Prefab>[],
  asset: Asset,
  log: MergeLog,
): void {
  const instantiator = instantiatorOf(graph);
  const imports = importTable(graph);
  const prefabs = prefabTable(graph);
  // What is new has no user until the import lists it.
  const holds: Hold[] = [];
  const replace = replacer(graph, imports.get(all));
  const place: Placer = (table, value, index) => {
    const handle = replace(table, value, index);
    holds.push(new Hold([table.resource(handle)], false));
    return handle;
  };
  try {
    const { handles, record } = instantiator.placeResources(asset, place);
    imports.replace(all, record);
    const value = instantiator.prefabOf(asset, { handles, all });
    for (const source of sources)
      prefabs.change(source.handle, value, matchNodes(source.value as Prefab, value), { log });
    instantiator.imported.set(asset, { handles, record, all, prefab: { handle: sources[0].handle, value } });
  } finally {
    for (const hold of holds) hold.release();
  }
}

/** Puts each new resource in the place of the old one of its kind and name. Namesakes are matched in turn. */
function replacer({ library }: Graph, old: Import): Placer {
  const waiting = new Map<string, Import['resources'][number][]>();
  for (const entry of old.resources.toReversed()) {
    const { name = '' } =
      entry.material ?? (library.resource(entry.handle, entry.kind).value as { name: string } | null) ?? {};
    const key = `${entry.kind} ${name}`;
    if (!waiting.get(key)?.push(entry)) waiting.set(key, [entry]);
  }
  return (table, value) => {
    const entry = waiting.get(`${table.kind.name} ${value.name}`)?.pop();
    if (!entry) return table.adopt(value, {}, true);
    const own = table.resource(entry.handle).value;
    const next = entry.material && own ? withEdits(value as Material, entry.material, own as Material) : value;
    if (!sameData(next, own)) table.replace(entry.handle, next);
    return entry.handle;
  };
}

/** The new material, with the fields in which the scene's differs from what the file had before. */
function withEdits(next: Material, base: Material, own: Material): Material {
  const edits = Object.entries(own).filter(([field, value]) => !sameData(value, base[field as keyof Material]));
  return edits.length === 0 ? next : makeMaterial({ ...next, ...Object.fromEntries(edits) });
}
