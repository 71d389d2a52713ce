import { largestScale } from '../../base/affine.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { IntList } from '../../base/int-list.ts';
import type { ChunkStore } from '../../graph/components/chunk-store.ts';
import type { Drawable } from '../../graph/drawable.ts';
import type { Graph } from '../../graph/graph.ts';
import { MIRRORED, WORLD } from '../../kernels/layout.ts';
import { FoundList } from '../../spatial/frustum-walk.ts';
import type { Region } from '../../spatial/region.ts';
import type { Culler } from '../../view/culler.ts';
import { Apparent } from '../../view/detail.ts';
import { currentEye } from '../../view/explain/view-stages.ts';
import type { ViewSettings } from '../../view/view-options.ts';
import { pixelsPerUnit, type Viewpoint } from '../../view/viewpoint.ts';
import type { VisibilityList } from '../../view/visibility-list.ts';

/** Takes a pass through the chunks, and chooses between each one's content and its proxy. One serves all of a scene's views. */
export class ChunkWalk {
  private readonly waiting = new IntList();
  private readonly found: FoundList;
  private readonly apparent = new Apparent();
  private readonly box = new Float64Array(6);
  private readonly proxyLevel = [{ error: 0.5 }];
  private readonly graph: Graph;
  private readonly chunks: ChunkStore;

  constructor(graph: Graph, chunks: ChunkStore) {
    this.graph = graph;
    this.chunks = chunks;
    this.found = new FoundList(graph.machine.heap);
  }

  gather(list: VisibilityList, eye: Viewpoint, settings: ViewSettings): void {
    const { regions } = list.workshop.index;
    const { waiting } = this;
    waiting.length = 0;
    this.findChunks(list, regions.outermost);
    while (waiting.length > 0) {
      const root = waiting.pop();
      if (this.takeProxy(list, root, eye, settings)) continue;
      const region = regions.of(root);
      list.chunksEntered++;
      list.collectMeshes(region);
      this.findChunks(list, region);
    }
  }

  /** The proxy that the colour passes would choose now. It changes no view's memory of its choices. */
  drawnProxy(culler: Culler, root: NodeHandle): Drawable | null {
    const { list } = culler.color;
    const level = this.chunks.values.get(root)?.proxy;
    if (!level || culler.rig.isBroken || !culler.workshop.index.regions.of(root).holder) return null;
    const proxy = this.usableProxy(list, root, culler.settings);
    return proxy && list.proxies.peek(root, [level], this.measure(list, root, currentEye(culler))) === 1 ? proxy : null;
  }

  private findChunks(list: VisibilityList, region: Region): void {
    const { found } = this;
    found.count = 0;
    list.workshop.walk.collect(region.chunks, found);
    for (let i = found.count - 1; i >= 0; i--) this.waiting.push(found.refs.array[i]);
  }

  /** Lists the chunk's root, drawn as its proxy, if that is good enough. */
  private takeProxy(list: VisibilityList, root: NodeHandle, eye: Viewpoint, settings: ViewSettings): boolean {
    const proxy = this.usableProxy(list, root, settings);
    if (!proxy) return false;
    const { handles, poses } = this.graph;
    this.proxyLevel[0].error = this.chunks.values.get(root)?.proxy?.error ?? Infinity;
    if (list.proxies.choose(root, this.proxyLevel, this.measure(list, root, eye)) === 0) return false;
    list.push(root, (proxy.id << 1) | (poses.flags.array[handles.rowOfLive(root) * 2 + 1] & MIRRORED));
    list.proxiesUsed++;
    return true;
  }

  /** The chunk's proxy, if it has one that the list's pass could draw now. */
  private usableProxy(list: VisibilityList, root: NodeHandle, settings: ViewSettings): Drawable | null {
    const { handles, poses, drawables } = this.graph;
    const { bins, display } = list.workshop;
    const proxy = this.chunks.proxyOf(root);
    if (!proxy || !list.admits(proxy, settings) || bins.of(proxy.id << 1).length === 0) return null;
    if (display?.isUniform(root) === false) return null;
    return poses.flags.array[handles.rowOfLive(root) * 2 + 1] & drawables.stopMask(proxy) ? null : proxy;
  }

  /** Finds the pixels that one unit of the root's space covers, where the chunk is nearest to the camera. */
  private measure(list: VisibilityList, root: NodeHandle, eye: Viewpoint): Apparent {
    const { graph, index } = list.workshop;
    const box = index.worldBox(index.regions.of(root).entry, this.box);
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      squared += Math.max(0, box[axis] - eye.position[axis], eye.position[axis] - box[axis + 3]) ** 2;
    }
    const scale = largestScale(graph.worlds.values.array, graph.handles.rowOfLive(root) * WORLD);
    this.apparent.pixelsPerUnit = pixelsPerUnit(eye, Math.sqrt(squared)) * scale;
    return this.apparent;
  }
}
