import type { JsonObject as Metadata } from '../../base/json.ts';
import type { Chunk } from '../../graph/components/chunk-store.ts';
import type { GpuInstance } from '../../graph/components/gpu-instance.ts';
import { makeMeshRenderer } from '../../graph/components/mesh-renderer.ts';
import type { AnyStore } from '../../graph/components/store.ts';
import { type AssetComponents, metadataStore } from '../../scene/asset.ts';
import { CHUNK_STORES } from '../../scene/chunks/chunks.ts';
import type { InstanceSet } from './instancing.ts';
import type { PlannedProxy } from './lods.ts';

const instanceStore: AssetComponents['store'] = (graph) => graph.gpuInstances as AnyStore;

/** The components that stand for extras, GPU instances, and the levels of subtrees. */
export function nodeComponents(
  metadata: ReadonlyMap<number, Metadata>,
  sets: readonly InstanceSet[],
  proxies: ReadonlyMap<number, PlannedProxy>,
): AssetComponents[] {
  const instances = new Map<number, GpuInstance>();
  for (const { place, count } of sets) {
    for (let index = 0; index < count; index++) instances.set(place + 1 + index, { index });
  }
  const chunks = new Map<number, Chunk>();
  for (const [place, { mesh, error }] of proxies) {
    chunks.set(place, { attached: true, proxy: { ...makeMeshRenderer({ mesh }), error } });
  }
  return [
    { store: metadataStore, values: metadata },
    { store: instanceStore, values: instances },
    { store: CHUNK_STORES['helio.chunk'], values: chunks },
  ].filter(({ values }) => values.size > 0);
}
