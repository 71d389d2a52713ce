import type { NodeHandle } from '../base/handles.ts';

/** A kind refers only to those before it, but for prefabs, which nest. An `import` holds the resources of one asset. */
export const RESOURCE_KINDS = [
  'geometry',
  'texture',
  'material',
  'mesh',
  'skeleton',
  'clip',
  'import',
  'prefab',
] as const;

export type ResourceKindName = (typeof RESOURCE_KINDS)[number];

/**
 * What to put in place of each handle in a component or a resource. Copying, counting, merging and
 * saving all find handles this way, so a kind says once where it keeps them.
 */
export interface References {
  node(node: NodeHandle): NodeHandle | null;
  resource(handle: number, kind: ResourceKindName): number;
}

/** A kind of component or resource, as far as its handles go. */
export interface Referring<Value> {
  /** Returns options that `make` takes. It must not look at what `to` returns, which may be anything. */
  mapReferences?(value: Value, to: References): object;
}

export const mapNodes = (node: References['node']): References => ({ node, resource: (handle) => handle });

export const nodeOrNull = (to: References, node: NodeHandle | null): NodeHandle | null =>
  node === null ? null : to.node(node);

export const resourceOrNull = (to: References, handle: number | null, kind: ResourceKindName): number | null =>
  handle === null ? null : to.resource(handle, kind);
