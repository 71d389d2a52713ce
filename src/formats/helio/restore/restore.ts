// A document as a scene. Every resource is reserved before any value is read, so they may come in any order.

import { checkBoolean, checkName, checkObject, checkString } from '../../../base/arguments.ts';
import { HelioError, invalid, quote } from '../../../base/errors.ts';
import { BUILT_IN } from '../../../graph/components/store.ts';
import { buildFragment } from '../../../graph/fragments/build.ts';
import type { Graph } from '../../../graph/graph.ts';
import { unpackIds } from '../../../graph/id-transfer.ts';
import { NO_ID } from '../../../graph/packed-ids.ts';
import type { ResourceKindName } from '../../../graph/references.ts';
import type { Resource } from '../../../graph/resources/resource.ts';
import type { Resources } from '../../../graph/resources/resources.ts';
import { declareStore } from '../../../scene/components/dense-store.ts';
import { makePrefab, type Prefab } from '../../../scene/prefabs/prefab.ts';
import type { Declaration, ResourceEntry, SceneDocument, Values } from '../document.ts';
import { at, invalidFile } from '../faults.ts';
import { imageLoader } from '../images.ts';
import { replaceReferences } from '../values.ts';
import { checkList } from './columns.ts';
import { checkExpansion } from './expansion.ts';
import { TableReader } from './node-table.ts';
import { addOptionalTable } from './optional-kinds.ts';
import { addUnknownTable, checkKindCount } from './unknown-kinds.ts';
import { ValueReader } from './value-reader.ts';

/** A kind's name is also the tag of its references, so it cannot be another tag's. */
const KIND_NAME = /^(?!(node|number|[uif]\d+)$)[a-z][A-Za-z\d]*$/;

/** A resource that goes takes those that only it holds with it, by recursion. Prefabs nest a few deep. */
const MAX_RESOURCE_DEPTH = 512;

/** Fills the graph of a new scene, and returns the warnings. After a throw the scene is of no use. */
export function restoreDocument(graph: Graph, document: SceneDocument, fileSize: number): string[] {
  for (const declaration of checkList('declarations', checkObject('the document', document).declarations)) {
    declare(graph, declaration);
    checkKindCount(graph);
  }
  const nodes = new TableReader(document.nodes);
  const values = new ValueReader(graph);
  const resources = restoreResources(graph, checkList('resources', document.resources), values, nodes);
  const fragment = nodes.toFragment(graph, values);
  checkExpansion(graph.library, fragment, fileSize);
  unpackIds(graph, buildFragment(graph, fragment, 0, 'copy'), nodes.ids);
  // An edit by hand may have taken away a last user.
  for (const resource of resources) {
    if (resource.counted && resource.users.size === 0) resource.owner.abandoned(resource as Resource<never>);
  }
  return [...values.warnings];
}

function declare(graph: Graph, declaration: Declaration): void {
  const { name, fields, defaults = {} } = checkObject('a declaration', declaration);
  at(`component ${quote(checkName("a component's name", name))}`, () => {
    if (name.startsWith(BUILT_IN)) throw invalidFile(`only built-in kinds start with "${BUILT_IN}"`);
    if (graph.stores.has(name)) throw invalidFile('it is declared twice');
    const plain = replaceReferences(defaults, () => {
      throw invalidFile('a default cannot be a reference');
    });
    declareStore(graph, name, fields, plain as Values, false);
  });
}

function restoreResources(
  graph: Graph,
  entries: readonly ResourceEntry[],
  values: ValueReader,
  scene: TableReader,
): Resource[] {
  const resources = entries.map((entry) => reserve(graph, entry));
  const imageOf = imageLoader(entries);
  entries.forEach((entry, i) => {
    const { kind, id, value, failure } = entry;
    const table = graph.library.tables.get(kind as ResourceKindName) as Resources<object, object>;
    const read = (saved: Values): object => {
      if (kind === 'prefab') return readPrefab(graph, entry, values);
      if (kind !== 'texture') return values.read(table.kind, saved, scene);
      const make = (options: object) => table.kind.make({ ...options, image: imageOf(id) });
      return values.read({ ...table.kind, make }, saved, scene);
    };
    at(
      () => labelOf(entry),
      () => {
        if (value !== undefined) table.replace(resources[i].handle, read(checkObject('value', value)));
        else if (failure !== undefined) table.fail(resources[i].handle, failure);
      },
    );
  });
  checkNesting(resources);
  return resources;
}

const labelOf = ({ kind, id }: { kind: string; id: string | null }): string => `${kind} ${quote(id ?? '')}`;

function reserve(graph: Graph, entry: ResourceEntry): Resource {
  const { kind, id, uri, counted = false } = checkObject('a resource', entry);
  if (!KIND_NAME.test(checkString("a resource's kind", kind)))
    throw invalid("a resource's kind", 'a name in camel case', kind);
  checkName(`the id of a ${kind}`, id);
  const table =
    graph.library.tables.get(kind as ResourceKindName) ?? addOptionalTable(graph, kind) ?? addUnknownTable(graph, kind);
  return at(
    () => labelOf(entry),
    () => table.resource(table.adopt(null, { id, uri }, checkBoolean('counted', counted))),
  );
}

function readPrefab(graph: Graph, { value, nodes }: ResourceEntry, values: ValueReader): Prefab {
  const reader = nodes && new TableReader(nodes);
  const content = reader?.toFragment(graph, values);
  if (!reader || content?.parent.lastIndexOf(-1) !== 0) throw invalidFile('a prefab must have exactly one root node');
  const ids = Array.from(content.nodes, (_, i) => reader.idOf(i)).map((id) => (id.startsWith(`${NO_ID}-`) ? '' : id));
  return makePrefab((value?.name ?? '') as string, content, ids);
}

/** Takes away each resource that no other one still uses (Kahn 1962). What stays is on a cycle, or below one. */
function checkNesting(resources: readonly Resource[]): void {
  const holders = new Map(resources.map((resource) => [resource, 0]));
  const add = (resource: Resource, count: number): number => {
    holders.set(resource, (holders.get(resource) as number) + count);
    return holders.get(resource) as number;
  };
  for (const { uses } of resources) for (const used of uses) add(used, 1);
  const free = resources.filter((resource) => holders.get(resource) === 0);
  const depths = new Map<Resource, number>();
  for (const resource of free) {
    const depth = depths.get(resource) ?? 1;
    if (depth > MAX_RESOURCE_DEPTH) {
      throw new HelioError('LIMIT_EXCEEDED', `resources hold one another more than ${MAX_RESOURCE_DEPTH} deep`);
    }
    // They go in order of depth, so the last holder of each is its deepest.
    for (const used of resource.uses) {
      if (add(used, -1) > 0) continue;
      depths.set(used, depth + 1);
      free.push(used);
    }
  }
  const held = resources.findLast((resource) => holders.get(resource) !== 0);
  if (held) throw invalidFile(`${labelOf(held)} holds itself, or is held by a resource that does`);
}
