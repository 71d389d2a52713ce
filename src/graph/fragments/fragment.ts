import type { MeshRenderer } from '../components/mesh-renderer.ts';
import { makeMeshRenderer, mapMeshRenderer } from '../components/mesh-renderer.ts';
import { type AnyStore, remap } from '../components/store.ts';
import type { References } from '../references.ts';

/**
 * Some subtrees outside any scene's columns: all that they are, but for their ids. A copy, an undone
 * deletion, a prefab and a saved scene are each a fragment that is captured and built again.
 * Nodes go by index, in depth-first order. A fragment is never edited.
 */
export interface Fragment {
  readonly count: number;
  /** The handle by which the fragment's components refer to each node. */
  readonly nodes: Int32Array;
  /** A lower index, or −1 for the top of a subtree. */
  readonly parent: Int32Array;
  /** Null if none has a name. */
  readonly names: readonly string[] | null;
  readonly positions: Float64Array;
  readonly quaternions: Float64Array;
  readonly scales: Float64Array;
  readonly shears: ReadonlyMap<number, number[]>;
  /** `INVISIBLE` and `DISABLED`. */
  readonly switches: Uint8Array;
  /** A place in `renderers`, or −1. */
  readonly renderer: Int32Array;
  readonly renderers: readonly MeshRenderer[];
  /** 4 numbers a node; null if all are blank. */
  readonly colors: Float32Array | null;
  readonly highlights: Float32Array | null;
  /** The values of each store that has any, by ascending index. */
  readonly components: ReadonlyMap<AnyStore, ReadonlyMap<number, object>>;
}

/** The fragment with other handles in its components. */
export function mapFragment(fragment: Fragment, to: References): Fragment {
  const components = Array.from(fragment.components, ([store, values]) => {
    if (!store.kind.mapReferences) return [store, values] as const;
    return [store, new Map(Array.from(values, ([index, value]) => [index, remap(store, value, to)]))] as const;
  });
  const renderers = fragment.renderers.map((renderer) => makeMeshRenderer(mapMeshRenderer(renderer, to)));
  return { ...fragment, renderers, components: new Map(components) };
}

/** Calls `to` with every handle in the fragment's components. */
export function visitFragment({ renderers, components }: Fragment, to: References): void {
  for (const renderer of renderers) mapMeshRenderer(renderer, to);
  for (const [{ kind }, values] of components) {
    if (kind.mapReferences) for (const value of values.values()) kind.mapReferences(value, to);
  }
}

/** Each node's index, by the handle that the fragment knows it by. */
export function indicesOf({ nodes }: Fragment): Map<number, number> {
  const indices = new Map<number, number>();
  for (let i = 0; i < nodes.length; i++) indices.set(nodes[i], i);
  return indices;
}
