import type { NodeHandle } from '../base/handles.ts';
import { BoxTree, type TreeOwner } from './box-tree.ts';
import type { PagePool } from './page-pool.ts';

/** What a region needs of the index around it. */
export interface RegionHost {
  readonly pool: PagePool;
  meshPlaced(node: NodeHandle, entry: number): void;
  chunkPlaced(root: NodeHandle, entry: number): void;
  regionChanged(region: Region): void;
}

/** The index of one chunk, or of all that is in no chunk: what stands still, what moves, and the chunks inside it. */
export class Region implements TreeOwner {
  /** The chunk's root; 0 for the outermost region. */
  readonly node: NodeHandle;
  readonly still: BoxTree;
  readonly moving: BoxTree;
  readonly chunks: BoxTree;
  readonly trees: readonly BoxTree[];
  /** The region whose `chunks` hold this one's box, and where; null while it is detached or empty. */
  holder: Region | null = null;
  entry = 0;
  queued = false;
  private readonly host: RegionHost;

  constructor(host: RegionHost, node: NodeHandle) {
    this.host = host;
    this.node = node;
    this.still = new BoxTree(host.pool, 'static', this);
    this.moving = new BoxTree(host.pool, 'dynamic', this);
    this.chunks = new BoxTree(host.pool, 'chunks', this);
    this.trees = [this.still, this.moving, this.chunks];
  }

  entryPlaced(tree: BoxTree, ref: number, entry: number): void {
    if (tree === this.chunks) this.host.chunkPlaced(ref, entry);
    else this.host.meshPlaced(ref, entry);
  }

  treeChanged(): void {
    this.host.regionChanged(this);
  }
}
