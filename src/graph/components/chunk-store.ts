import { checkBoolean, checkObject, checkPositive } from '../../base/arguments.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { HAS_COMPONENT } from '../../kernels/layout.ts';
import { Column } from '../../memory/column.ts';
import type { Drawable } from '../drawable.ts';
import type { Graph } from '../graph.ts';
import { type MeshRenderer, type MeshRendererOptions, makeMeshRenderer, mapMeshRenderer } from './mesh-renderer.ts';
import { SparseStore } from './sparse-store.ts';

/** One mesh that stands in for a whole subtree, placed as the subtree's root is. */
export interface ProxyOptions extends MeshRendererOptions {
  /** How far the proxy strays from the subtree, in the root's units. It is drawn once that is within the LOD tolerance. */
  error: number;
}

/** Gives a node's subtree an index and bounds of its own, so that a view takes or skips it whole. */
export interface ChunkOptions {
  /** A detached chunk keeps its index, but no view or query sees it. Changing this costs the same for any size. Default: true. */
  attached?: boolean;
  /** One mesh to draw in place of the subtree, from afar. Default: none. */
  proxy?: ProxyOptions | null;
}

/** A chunk with every default filled in. */
export interface Chunk {
  /** Whether views and queries see it. */
  readonly attached: boolean;
  /** What is drawn in its place from afar, or null. */
  readonly proxy: (MeshRenderer & { readonly error: number }) | null;
}

function makeChunk(graph: Graph, options: ChunkOptions = {}): Chunk {
  const { attached = true, proxy = null } = checkObject('chunk', options);
  checkBoolean('attached', attached);
  if (proxy === null) return { attached, proxy };
  const renderer = makeMeshRenderer(proxy);
  graph.drawables.checkHandles(renderer);
  return { attached, proxy: Object.freeze({ ...renderer, error: checkPositive('proxy.error', proxy.error) }) };
}

/** The chunks of a scene, and which one each node is in. */
export class ChunkStore extends SparseStore<ChunkOptions, Chunk> {
  /** Chunks that were set, destroyed, hidden, shown or moved to another, for the index to follow. */
  readonly changed = new Set<NodeHandle>();
  /** The root of each row's nearest chunk, which may be the row's own node; 0 for none. Empty until there is a chunk. */
  private readonly roots: Column<Int32Array>;
  private readonly proxies = new Map<NodeHandle, Drawable>();

  constructor(graph: Graph) {
    super(graph, {
      name: 'helio.chunk',
      make: (options) => {
        const chunk = makeChunk(graph, options);
        if (this.roots.bytes === 0) graph.rows.attach(this.roots);
        return chunk;
      },
      mapReferences: ({ attached, proxy }, to) => ({ attached, proxy: proxy && mapMeshRenderer(proxy, to) }),
      changed: (node, chunk) => this.follow(node, chunk),
    });
    this.roots = new Column(graph.machine.heap, Int32Array);
  }

  get inUse(): boolean {
    return this.roots.bytes > 0;
  }

  rootOf(row: number): NodeHandle {
    return this.inUse ? this.roots.array[row] : 0;
  }

  /** The root of the chunk around the chunk at `root`, or 0. */
  around(root: NodeHandle): NodeHandle {
    const { handles, hierarchy } = this.graph;
    return this.rootOf(hierarchy.parent(handles.rowOfLive(root)));
  }

  /** The root of the nearest detached chunk that holds the row, or 0. */
  detachedRootOf(row: number): NodeHandle {
    let root = this.rootOf(row);
    while (root !== 0 && this.values.get(root)?.attached) root = this.around(root);
    return root;
  }

  /** A proxy is an instance of its root node, so it takes the anchor of that node's own mesh. */
  proxyOf(root: NodeHandle): Drawable | null {
    const proxy = this.proxies.get(root);
    if (!proxy) return null;
    const { handles, meshRenderers, drawables } = this.graph;
    const anchor = meshRenderers.drawableAt(handles.rowOfLive(root))?.anchor ?? null;
    if (proxy.forcedAnchor !== anchor) {
      proxy.forcedAnchor = anchor;
      drawables.refresh(proxy);
    }
    return proxy;
  }

  /** Passes on to a subtree the chunk that its root is now in. */
  inherit(top: number): void {
    const { hierarchy, handles, poses } = this.graph;
    const roots = this.roots.array;
    for (let row = top; row !== 0; ) {
      const node = handles.handleOfRow.array[row];
      const isRoot = (poses.flags.array[row * 2] & HAS_COMPONENT) !== 0 && this.has(node);
      const root = isRoot ? node : roots[hierarchy.parent(row)];
      if (isRoot) this.changed.add(node);
      if (roots[row] === root) {
        row = hierarchy.skip(row, top);
      } else {
        roots[row] = root;
        this.graph.restyle(row);
        row = hierarchy.next(row, top);
      }
    }
  }

  restyleReshapedProxies(): void {
    const { drawables, handles } = this.graph;
    for (const [root, proxy] of this.proxies) {
      if (!drawables.reshaped.has(proxy)) continue;
      this.graph.restyle(handles.rowOfLive(root));
      this.changed.add(root);
    }
  }

  private follow(node: NodeHandle, chunk: Chunk | null): void {
    const { drawables, handles } = this.graph;
    const old = this.proxies.get(node);
    if (chunk?.proxy) this.proxies.set(node, drawables.acquirePrivate(chunk.proxy));
    else this.proxies.delete(node);
    if (old) drawables.release(old);
    if (old || chunk?.proxy) this.graph.restyle(handles.rowOfLive(node));
    this.changed.add(node);
    this.graph.version++;
    this.inherit(handles.rowOfLive(node));
  }
}
