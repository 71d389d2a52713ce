import type { Matrix4, Object3D } from 'three';
import { NO_OFFSET } from '../../graph/drawable.ts';
import type { Graph } from '../../graph/graph.ts';
import { INDEX_MASK } from '../../kernels/layout.ts';
import type { Outlook } from '../../view/bulk-feed.ts';
import type { Eye, InstanceSource } from '../../view/render-feed.ts';
import type { BridgeSettings } from '../options.ts';
import type { Placement } from './placement.ts';
import type { Surfaces } from './surfaces.ts';

/** What the batches of one pass share. */
export interface PassContext {
  readonly graph: Graph;
  readonly surfaces: Surfaces;
  readonly settings: BridgeSettings;
  readonly source: InstanceSource;
  readonly kind: 'color' | 'shadow' | 'ghost';
  readonly worldFromScene: Matrix4;
  /** Instances are floats from this point of the scene, near the eye. */
  readonly origin: Float64Array;
  /** As of the last cull. */
  readonly eyePosition: Float64Array;
  readonly eye: Eye;
  readonly outlook: Outlook;
  /** False where instances must be uploaded in full. */
  readonly takesRanges: boolean;
  /** The parent of all that is drawn. */
  readonly stage: Object3D;
  readonly onBeforeRender: Object3D['onBeforeRender'];
}

/**
 * The nodes of one batch, each at a place that it keeps while it is in view and unchanged. One that changes leaves,
 * and joins again at the end; so what moves in every frame gathers there, and is one range to upload.
 */
export class Members implements Placement {
  count = 0;
  /** The index of the handle at each place. */
  readonly nodes: number[] = [];
  /** Since `settle`, the first `holeCount` of these ascending places got another node, as did all from `tail` on. */
  readonly holes: number[] = [];
  holeCount = 0;
  tail = 0;
  anchor = NO_OFFSET;
  facing: Float64Array | null = null;

  get hasNews(): boolean {
    return this.holeCount > 0 || this.tail < this.count;
  }

  rowAt(place: number, rowOfIndex: Int32Array): number {
    return rowOfIndex[this.nodes[place]] & INDEX_MASK;
  }

  /** Keeps the nodes that are marked with `key` and have not changed after the revision `since`, and clears their marks. */
  sift(marks: Int32Array, key: number, since: number): void {
    const { nodes, holes } = this;
    let end = this.count;
    for (let place = 0; place < end; place++) {
      if (claim(marks, nodes[place] * 2, key, since)) continue;
      do end--;
      while (end > place && !claim(marks, nodes[end] * 2, key, since));
      if (end === place) break;
      nodes[place] = nodes[end];
      holes[this.holeCount++] = place;
    }
    this.count = this.tail = end;
  }

  add(index: number): void {
    this.nodes[this.count++] = index;
  }

  /** Makes every place news. */
  renew(): void {
    this.holeCount = this.tail = 0;
  }

  settle(): void {
    this.holeCount = 0;
    this.tail = this.count;
  }
}

function claim(marks: Int32Array, at: number, key: number, since: number): boolean {
  if (marks[at] !== key || marks[at + 1] > since) return false;
  marks[at] = 0;
  return true;
}

const color = /* @__PURE__ */ new Float32Array(4);

/** What multiplies the colour of a row's materials. The scene must have colours. The result is reused. */
export function colorOf({ colors, plugs }: Graph, row: number): Float32Array {
  const standIn = plugs.coloring?.colorOf(row);
  for (let i = 0; i < 4; i++) color[i] = standIn && i < 3 ? standIn[i] : colors.values.array[row * 4 + i];
  return color;
}
