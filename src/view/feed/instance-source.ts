import type { TextureHandle } from '../../base/handles.ts';
import { changeSetsOf } from '../../graph/change-sets.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import type { Preloader } from '../../graph/plugs.ts';
import type { BulkFeed } from '../bulk-feed.ts';
import type { InstanceSource, SlotChanges } from '../render-feed.ts';

export const instancesOf = /* @__PURE__ */ perGraph((graph): InstanceSource => new SceneInstances(graph));

/** Shows a graph's rows to a renderer as slots. */
class SceneInstances implements InstanceSource {
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
  }

  get slotLimit(): number {
    return this.graph.rows.limit;
  }

  get meshCount(): number {
    return this.graph.meshRenderers.count;
  }

  get worlds(): Float64Array {
    return this.graph.worlds.values.array;
  }

  get colors(): Float32Array | null {
    const { colors } = this.graph;
    return colors.inUse ? colors.values.array : null;
  }

  get coloring() {
    return this.graph.plugs.coloring;
  }

  get highlights(): Float32Array | null {
    const { highlights } = this.graph;
    return highlights.inUse ? highlights.values.array : null;
  }

  get subtreeHighlights() {
    return this.graph.plugs.paint ?? this.graph.plugs.highlights;
  }

  get paintedBaseAt() {
    return this.graph.plugs.paint?.baseAt ?? null;
  }

  get meter() {
    return this.graph.plugs.meter;
  }

  get poses(): Int32Array | null {
    return this.graph.plugs.deformers?.poseWords ?? null;
  }

  get colorRevision(): number {
    return this.graph.colors.revision;
  }

  get highlightRevision(): number {
    return this.graph.highlights.revision;
  }

  anchorOf(slot: number) {
    const { meshRenderers, chunks, handles } = this.graph;
    const own = meshRenderers.drawableAt(slot);
    if (own) return own.anchor;
    return chunks?.count ? (chunks.proxyOf(handles.handleOfRow.array[slot])?.anchor ?? null) : null;
  }

  poseOf(slot: number) {
    return this.graph.meshRenderers.drawableAt(slot)?.deformer ?? null;
  }

  bulkOf(node: number) {
    return (this.graph.plugs.bulks?.byNode.get(node) as BulkFeed | undefined) ?? null;
  }

  texture(handle: TextureHandle) {
    return this.graph.library.textures.find(handle)?.value ?? null;
  }

  trackChanges(): SlotChanges {
    const { rows } = this.graph;
    const changeSets = changeSetsOf(this.graph);
    const changed = changeSets.open(null);
    return {
      drain(visit) {
        let first = 0;
        let end = 0;
        for (let count = rows.takeBatch(changed, 0); count > 0; count = rows.takeBatch(changed, count)) {
          for (let i = 0; i < count; i++) {
            const slot = rows.batch.array[i];
            if (slot !== end) {
              if (end > first) visit(first, end - first);
              first = slot;
            }
            end = slot + 1;
          }
        }
        if (end > first) visit(first, end - first);
      },
      dispose: () => changeSets.close(changed),
    };
  }

  onRelease(listener: Parameters<InstanceSource['onRelease']>[0]): () => void {
    return this.graph.library.releases.add(listener);
  }

  addPreloader(preloader: Preloader): () => void {
    const { preloaders } = this.graph.plugs;
    preloaders.add(preloader);
    return () => void preloaders.delete(preloader);
  }

  onDispose(listener: () => void): () => void {
    return this.graph.disposal.add(listener);
  }
}
