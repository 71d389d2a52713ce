import { HelioError } from '../../base/errors.ts';
import { length, subtract } from '../../base/vectors.ts';
import { featuresOf } from '../../spatial/feature-edges.ts';
import type { Fault, Frame } from '../device/frame.ts';
import { RAISE_BINDING_LIMIT } from '../device/gpu-context.ts';
import { clustersOf, MAX_MERGED_CLUSTERS } from '../draws/merging.ts';
import type { GpuGeometry } from '../geometry/gpu-geometries.ts';
import type { SceneDraws } from '../paths/scene-draws.ts';
import { GrowingBuffer } from '../tables/growing-buffer.ts';
import { RangeAllocator } from '../tables/range-allocator.ts';
import { WordTable } from '../tables/word-table.ts';

const EDGE_BYTES = 8;
/** `EdgeRange` of edges.wgsl. */
const RANGE_WORDS = 3;
/** How long edges are looked for at a stretch, beside an animation: a quarter of a frame at 60 Hz. */
const BUDGET_MS = 4;

interface Range {
  readonly first: number;
  readonly count: number;
}

/** The feature edges of the geometries that a scene has on the GPU, at one crease angle. */
export class EdgeTable {
  readonly creaseAngle: number;
  readonly edges: GrowingBuffer;
  readonly ranges: WordTable;
  /** The most edges that a cluster of a merged draw has to draw. */
  perCluster = 0;
  private readonly scene: SceneDraws;
  private readonly room: RangeAllocator;
  private readonly found = new Map<GpuGeometry, Range>();
  private readonly stale: Set<GpuGeometry>;
  private readonly stopListening: () => void;
  /** Those for which there was no room. */
  private readonly leftOut = new Set<GpuGeometry>();
  private working: Promise<void> | null = null;
  private fault: Fault | null = null;

  constructor(scene: SceneDraws, creaseAngle: number) {
    const { gpu, scatterWords } = scene.supplies;
    this.scene = scene;
    this.creaseAngle = creaseAngle;
    this.edges = new GrowingBuffer(gpu, 'edges', 32 * EDGE_BYTES);
    this.ranges = new WordTable(gpu, 'ranges of edges', scatterWords);
    this.room = new RangeAllocator(Math.floor(gpu.device.limits.maxStorageBufferBindingSize / EDGE_BYTES));
    this.stale = new Set(scene.geometries.all());
    this.stopListening = scene.geometries.changes.add((geometry) => {
      if (geometry.holds > 0) this.stale.add(geometry);
      else this.forget(geometry);
    });
  }

  countOf(geometry: GpuGeometry): number {
    return this.found.get(geometry)?.count ?? 0;
  }

  /** A frame that may go without leaves what passes its budget to be found between frames. */
  update(frame: Frame): void {
    const { stale, ranges } = this;
    if (stale.size > 0) this.work(frame.mode === 'live' ? BUDGET_MS : Infinity);
    if (stale.size > 0) {
      this.working ??= this.workInTurns();
      frame.miss(this.working);
    }
    if (this.leftOut.size > 0) {
      const error = new HelioError(
        'LIMIT_EXCEEDED',
        `the scene's feature edges do not fit one buffer; ${RAISE_BINDING_LIMIT}`,
      );
      this.fault ??= { error, reported: false };
      frame.fail(this.fault);
    }
    // A part whose turn has not come must read as having none.
    ranges.reserve(1 + this.scene.geometries.partLimit * RANGE_WORDS);
    ranges.set(0, this.perCluster);
    ranges.flush();
  }

  dispose(): void {
    this.stopListening();
    this.stale.clear();
    this.edges.dispose();
    this.ranges.dispose();
  }

  private work(milliseconds: number): void {
    const deadline = performance.now() + milliseconds;
    for (const geometry of this.stale) {
      this.find(geometry);
      if (performance.now() > deadline) break;
    }
  }

  private async workInTurns(): Promise<void> {
    while (this.stale.size > 0) {
      await new Promise((resolve) => setTimeout(resolve));
      this.work(BUDGET_MS);
    }
    this.working = null;
  }

  private find(geometry: GpuGeometry): void {
    const { ranges, room } = this;
    this.forget(geometry);
    const { edges } = featuresOf(geometry.value, this.creaseAngle);
    const { bounds } = geometry.value;
    const count = edges.length / 2;
    if (count === 0 || !bounds) return;
    const first = room.allocate(count);
    if (first < 0) {
      this.leftOut.add(geometry);
      return;
    }
    this.found.set(geometry, { first, count });
    this.edges.reserve(room.end * EDGE_BYTES);
    this.scene.supplies.gpu.write(this.edges.buffer, first * EDGE_BYTES, edges);
    for (const { id } of geometry.parts) {
      ranges.set(1 + id * RANGE_WORDS, first);
      ranges.set(2 + id * RANGE_WORDS, count);
      ranges.setFloat(3 + id * RANGE_WORDS, length(subtract(bounds.max, bounds.min)) / 2);
    }
    const clusters = clustersOf(geometry);
    if (clusters <= MAX_MERGED_CLUSTERS) this.perCluster = Math.max(this.perCluster, Math.ceil(count / clusters));
  }

  private forget(geometry: GpuGeometry): void {
    this.stale.delete(geometry);
    this.leftOut.delete(geometry);
    const range = this.found.get(geometry);
    if (!range) return;
    this.found.delete(geometry);
    this.room.free(range.first, range.count);
    for (const { id } of geometry.parts) this.ranges.set(2 + id * RANGE_WORDS, 0);
  }
}
