import { invalid } from '../base/errors.ts';
import type { NodeHandle, PrefabHandle } from '../base/handles.ts';
import type { InstantiateOptions } from '../graph/fragments/copy.ts';
import type { Graph } from '../graph/graph.ts';
import type { Asset } from './asset.ts';

/** Hands the work to the code that made the source, which the core does not carry. */
export function instantiate(graph: Graph, source: Asset | PrefabHandle, options: InstantiateOptions): NodeHandle {
  graph.assertLive();
  const root =
    typeof source === 'number' ? graph.plugs.prefabs?.place(source, options)[0] : source?.placeIn?.(graph, options);
  if (root) return root;
  throw invalid('asset', 'a prefab, or an asset, as `await loadGltf(…)` gives', source);
}
