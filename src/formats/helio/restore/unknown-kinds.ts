// A newer helio-scene may have kinds of components and resources that this one lacks. Their values are
// kept as the file had them, with handles in their references, so they are copied, counted, undone and
// saved like any other.
import { HelioError } from '../../../base/errors.ts';
import { SparseStore } from '../../../graph/components/sparse-store.ts';
import type { AnyStore } from '../../../graph/components/store.ts';
import type { Graph } from '../../../graph/graph.ts';
import type { References, ResourceKindName } from '../../../graph/references.ts';
import { Resources } from '../../../graph/resources/resources.ts';
import { Reference } from '../document.ts';
import { replaceReferences } from '../values.ts';

/** Destroying or copying a node asks the store of every kind. */
const MAX_KINDS = 4096;

function mapReferences(value: object, to: References): object {
  return replaceReferences(value, ({ kind, target }) => {
    const mapped: unknown =
      kind === 'node' ? to.node(target as number) : to.resource(target as number, kind as ResourceKindName);
    return typeof mapped === 'number' ? new Reference(kind, mapped) : mapped;
  }) as object;
}

const make = (value: object): object => value;

export const isUnknown = (kind: { make: unknown }): boolean => kind.make === make;

export function checkKindCount(graph: Graph): void {
  if (graph.stores.size <= MAX_KINDS) return;
  throw new HelioError('LIMIT_EXCEEDED', `a file holds up to ${MAX_KINDS} kinds of component`);
}

export function addUnknownStore(graph: Graph, name: string): AnyStore {
  const store = new SparseStore(graph, { name, make, mapReferences });
  checkKindCount(graph);
  return store;
}

export const addUnknownTable = (graph: Graph, name: string): Resources<object, object> =>
  new Resources(graph.library, { name: name as ResourceKindName, make, mapReferences });
