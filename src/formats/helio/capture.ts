// A scene as a document. Nothing here knows a kind by name, but for the few whose values are not plain data.

import { sameData } from '../../base/json.ts';
import { type MeshRenderer, makeMeshRenderer, mapMeshRenderer } from '../../graph/components/mesh-renderer.ts';
import { captureFragment } from '../../graph/fragments/capture.ts';
import type { Fragment } from '../../graph/fragments/fragment.ts';
import type { Graph } from '../../graph/graph.ts';
import { packIds } from '../../graph/id-transfer.ts';
import { IdPacker, joinId, NO_ID, type PackedIds, splitId } from '../../graph/packed-ids.ts';
import { RESOURCE_KINDS, type References, type Referring, type ResourceKindName } from '../../graph/references.ts';
import type { Resource } from '../../graph/resources/resource.ts';
import type { Resources } from '../../graph/resources/resources.ts';
import type { Texture } from '../../graph/resources/texture.ts';
import { DISABLED, INDEX_MASK, INVISIBLE } from '../../kernels/layout.ts';
import { DenseStore } from '../../scene/components/dense-store.ts';
import type { Prefab } from '../../scene/prefabs/prefab.ts';
import {
  type Declaration,
  DISABLED_BIT,
  HIDDEN_BIT,
  type NodeTable,
  Reference,
  type ResourceEntry,
  type SceneDocument,
  type Values,
} from './document.ts';
import { imageSaver } from './images.ts';

/** A resource that has a uri. */
export interface ExternalResource {
  /** Such as `'geometry'` or `'texture'`. */
  readonly kind: string;
  /** Its persistent id. */
  readonly id: string;
  /** As it was given when the resource was made. Read from a file, it is not to be trusted. */
  readonly uri: string;
}

/** Fields that follow from the others. */
const DERIVED: Partial<Record<ResourceKindName, Values>> = {
  geometry: { vertexCount: undefined, bounds: undefined },
  clip: { duration: undefined },
};

const byName = (a: string, b: string): number => (a < b ? -1 : 1);

/** The document shares the scene's resources, which never change, and nothing else. */
export function captureDocument(graph: Graph, embeds: (resource: ExternalResource) => boolean): SceneDocument {
  return new Capture(graph, embeds).run();
}

class Capture {
  private readonly graph: Graph;
  private readonly embeds: (resource: ExternalResource) => boolean;
  /** A counted resource is saved only if something saved refers to it: the undo history may hold more. */
  private readonly reached = new Set<Resource>();

  constructor(graph: Graph, embeds: Capture['embeds']) {
    this.graph = graph;
    this.embeds = embeds;
  }

  run(): SceneDocument {
    const { graph, reached } = this;
    const fragment = captureFragment(graph, 0);
    const to = this.referencesIn(fragment);
    const nodes = nodeTable(fragment, packIds(graph, fragment.nodes), to);

    const kinds = new Set([...RESOURCE_KINDS, ...graph.library.tables.keys()]);
    const all = [...kinds].flatMap((kind) => {
      const table = this.table(kind);
      return table?.handles().map((handle) => table.resource(handle)) ?? [];
    });
    for (const resource of all) if (!resource.counted) reached.add(resource);
    const entries = new Map<Resource, ResourceEntry>();
    for (const resource of reached) entries.set(resource, this.entryOf(resource, to));

    const saveImage = imageSaver();
    const resources = all.flatMap((resource) => {
      const entry = entries.get(resource);
      if (entry?.kind !== 'texture' || !entry.value) return entry ?? [];
      return { ...entry, value: saveImage(entry.value as Texture, entry.id) };
    });
    return { declarations: declarationsOf(graph), resources, nodes };
  }

  private table(kind: ResourceKindName): Resources<object, object> {
    return this.graph.library.tables.get(kind) as Resources<object, object>;
  }

  private entryOf({ kind, handle, uri, counted, failure, value }: Resource, to: References): ResourceEntry {
    const table = this.table(kind);
    const id = table.getId(handle);
    const entry = { kind, id, uri: uri ?? undefined, counted: counted || undefined, failure: failure ?? undefined };
    if (value === null) return entry;
    // Instances are told from their prefab by comparing with it, so it is always embedded.
    if (kind === 'prefab') return { ...entry, ...this.prefabOf(value as Prefab) };
    if (uri !== null && kind !== 'import' && !this.embeds({ kind, id, uri })) return entry;
    return { ...entry, value: { ...savedValue(table.kind, value as object, to), ...DERIVED[kind] } };
  }

  private prefabOf({ name, content, ids }: Prefab): Pick<ResourceEntry, 'value' | 'nodes'> {
    const packer = new IdPacker(ids.length);
    const taken = new Set(['']);
    for (let i = 0; i < ids.length; i++) {
      // In a prefab an id is only a hint, but in a file it must be there, and be unique.
      let id = ids[i] || joinId(NO_ID, i + 1);
      while (taken.has(id)) id += `+${i}`;
      taken.add(id);
      packer.set(i, ...splitId(id));
    }
    return { value: { name }, nodes: nodeTable(content, packer, this.referencesIn(content)) };
  }

  /** A node that is outside the fragment, such as one that was destroyed, becomes null. */
  private referencesIn({ nodes }: Fragment): References {
    let indices: Int32Array | undefined;
    const node = (handle: number): Reference | null => {
      indices ??= indicesByHandle(nodes);
      const index = indices[handle & INDEX_MASK];
      return nodes[index] === handle ? new Reference('node', index) : null;
    };
    const resource = (handle: number, kind: ResourceKindName): Reference => {
      this.reached.add(this.table(kind).resource(handle));
      return new Reference(kind, this.table(kind).getId(handle));
    };
    return { node, resource } as object as References;
  }
}

function indicesByHandle(nodes: Int32Array): Int32Array {
  const indices = new Int32Array(nodes.reduce((most, node) => Math.max(most, node & INDEX_MASK), 0) + 1);
  for (let i = 0; i < nodes.length; i++) indices[nodes[i] & INDEX_MASK] = i;
  return indices;
}

const savedValue = (kind: Referring<object>, value: object, to: References): Values =>
  (kind.mapReferences?.(value, to) ?? value) as Values;

function nodeTable(fragment: Fragment, { stems, stem, serial }: PackedIds, to: References): NodeTable {
  const { parent, names, positions, quaternions, scales, shears, colors, highlights, renderer } = fragment;
  const components = Array.from(fragment.components, ([{ kind }, values]) => ({
    kind: kind.name,
    nodes: Int32Array.from(values.keys()),
    values: Array.from(values.values(), (value) => savedValue(kind, value, to)),
  }));
  return {
    parent,
    stems,
    stem: stems.length > 1 ? stem : undefined,
    serial,
    names: names?.some((name) => name !== '') ? names : undefined,
    positions,
    quaternions,
    scales,
    sheared: shears.size > 0 ? Int32Array.from(shears.keys()) : undefined,
    shears: shears.size > 0 ? new Float64Array([...shears.values()].flat()) : undefined,
    switches: switchesOf(fragment),
    colors: colors ?? undefined,
    highlights: highlights ?? undefined,
    renderer,
    renderers: fragment.renderers.map((each) => rendererOf(each, to)),
    components: components.sort((a, b) => byName(a.kind, b.kind)),
  };
}

function switchesOf({ switches }: Fragment): Uint8Array | undefined {
  if (![INVISIBLE, DISABLED, INVISIBLE | DISABLED].some((bits) => switches.includes(bits))) return undefined;
  return switches.map((bits) => (bits & INVISIBLE ? HIDDEN_BIT : 0) | (bits & DISABLED ? DISABLED_BIT : 0));
}

/** Without its defaults, as the text form repeats it on the line of each node. */
function rendererOf(renderer: MeshRenderer, to: References): Values {
  const plain: Values = makeMeshRenderer({ mesh: 0 });
  const fields = Object.entries(mapMeshRenderer(renderer, to));
  return Object.fromEntries(fields.filter(([name, value]) => !sameData(value, plain[name])));
}

function declarationsOf({ stores }: Graph): Declaration[] {
  const declarations = [...stores].flatMap(([name, store]) => {
    if (!((store as object) instanceof DenseStore)) return [];
    const columns = [...(store as object as DenseStore).columns.values()];
    const fields = Object.fromEntries(columns.map((column) => [column.name, column.type]));
    return { name, fields, defaults: Object.fromEntries(columns.map((column) => [column.name, column.fallback])) };
  });
  return declarations.sort((a, b) => byName(a.name, b.name));
}
