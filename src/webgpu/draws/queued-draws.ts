import { IntList } from '../../base/int-list.ts';
import type { Outlook } from '../../view/bulk-feed.ts';
import type { Bin, DrawList, Eye } from '../../view/render-feed.ts';
import type { BulkDraw, RowNamer } from '../bulk/bulk-draw.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuGeometry } from '../geometry/gpu-geometries.ts';
import type { GpuBin, Lane, SceneDraws } from '../paths/scene-draws.ts';
import { ComputeStep } from '../tables/compute-step.ts';
import { GrowingBuffer } from '../tables/growing-buffer.ts';
import { MirroredBuffer } from '../tables/mirrored-buffer.ts';
import { DrawBinder } from './draw-binder.ts';
import type { DrawSet, DrawState, Painter } from './draw-state.ts';
import { CLUSTER_CORNERS, CLUSTER_WORDS, clustersOf, MAX_MERGED_CLUSTERS, MERGED } from './merging.ts';
import { rowCode } from './row-code.ts';

/** Fewer draws than this stay apart: they cost less than the compute pass that would merge them. */
const MIN_MERGED_DRAWS = 8;
const CLUSTER_BYTES = CLUSTER_WORDS * 4;
export const HEAD_BYTES = 8;
const RUN_WORDS = 4;
/** The picking pass tells a row from a slot by the top bit. The rest counts the rows that its list draws. */
const FIRST_ROW_ID = 2 ** 31;

/** One draw call. */
interface Batch {
  readonly lane: Lane;
  /** Null if it is merged. */
  readonly geometry: GpuGeometry | null;
  instances: number;
  triangles: number;
  clusters: number;
  /** For a node with rows, whose `triangles` are those of one. */
  readonly rows?: BulkDraw;
}

/** Small draws of the queue that could be one. */
interface Gathering extends Batch {
  draws: number;
  /** The next free cluster of its range in the list; −1 until it has one. */
  cursor: number;
}

/** Draws a queue that the CPU has built, with its many small draws merged into few. */
export class QueuedDraws implements DrawSet {
  readonly occludes = false;
  states: readonly DrawState[] = [];
  private readonly scene: SceneDraws;
  readonly batches: Batch[] = [];
  private opaqueCount = 0;
  private clusterCount = 0;
  /** By draw of the queue. */
  private readonly bins: GpuBin[] = [];
  private readonly gatherings: (Gathering | null)[] = [];
  private readonly bulkDraws: BulkDraw[] = [];
  /** `VertexInput.draw` for each batch. */
  private readonly heads = new IntList();
  /** `Runs` of expand-runs.wgsl. */
  private readonly runs = new IntList();
  readonly headBuffer: MirroredBuffer;
  private readonly runBuffer: MirroredBuffer;
  readonly slots: MirroredBuffer;
  readonly clusters: GrowingBuffer;
  private readonly expand: ComputeStep;

  constructor(scene: SceneDraws) {
    const { gpu, expandRuns } = scene.supplies;
    this.scene = scene;
    this.headBuffer = new MirroredBuffer(gpu, 'draws', BufferUsage.VERTEX);
    this.runBuffer = new MirroredBuffer(gpu, 'merged runs', BufferUsage.STORAGE);
    this.slots = new MirroredBuffer(gpu, 'slots', BufferUsage.STORAGE);
    this.clusters = new GrowingBuffer(gpu, 'clusters', CLUSTER_BYTES);
    this.expand = new ComputeStep(expandRuns);
  }

  /** Uploads what the list needs and the GPU lacks. */
  set(list: DrawList, eye: Eye): void {
    const { heads, runs, runBuffer, slots, clusters } = this;
    this.gather(list);
    this.layOut(list);
    this.scene.geometries.flush();
    // The picking pass aims at its pixel.
    if (list.kind !== 'picking') this.aimRows(list.outlook, eye, true);
    this.headBuffer.set(heads.array, heads.length);
    slots.set(list.slots, list.slotCount);
    if (this.clusterCount === 0) return;
    const runCount = (runs.length - 1) / RUN_WORDS;
    runs.array[0] = runCount;
    runBuffer.set(runs.array, runs.length);
    clusters.reserve(this.clusterCount * CLUSTER_BYTES);
    this.expand.run([runBuffer.buffer, slots.buffer, clusters.buffer], runCount);
  }

  /** Chooses the tiles of each node with rows. */
  aimRows(outlook: Outlook, eye: Eye, paints: boolean): void {
    let id = FIRST_ROW_ID;
    for (const draw of this.bulkDraws) {
      draw.aim(outlook, eye, id, paints);
      id += draw.instances;
    }
  }

  /** Tells what the picking pass's ids stand for, as the rows are aimed now. */
  rowNamer(): RowNamer {
    const namers = this.bulkDraws.map((draw) => draw.namer());
    return (id) => namers.map((name) => name(id)).find((named) => named !== null) ?? null;
  }

  cull(encoder: GPUCommandEncoder): void {
    for (const draw of this.bulkDraws) draw.cull(encoder);
  }

  /** Once a frame is submitted: lets a later one have its counts of rows. */
  pollCounts(): void {
    for (const draw of this.bulkDraws) for (const cull of draw.culls) cull.poll();
  }

  /** Once a frame is submitted: waits for its counts of rows, and tells how far its statistics were off. */
  async recount(): Promise<{ instances: number; triangles: number }> {
    const off = { instances: 0, triangles: 0 };
    const counts = this.batches.map(async ({ rows, triangles }) => {
      if (!rows) return;
      const before = rows.instances;
      await Promise.all(rows.culls.map((cull) => cull.read()));
      off.instances += rows.instances - before;
      off.triangles += (rows.instances - before) * triangles;
    });
    await Promise.all(counts);
    return off;
  }

  drawOpaque(pass: GPURenderPassEncoder, painter: Painter): void {
    this.draw(pass, painter, 0, this.opaqueCount);
  }

  cullOccluded(): void {}

  drawRevealed(): void {}

  drawBlended(pass: GPURenderPassEncoder, painter: Painter): void {
    this.draw(pass, painter, this.opaqueCount, this.batches.length);
  }

  dispose(): void {
    for (const buffer of [this.headBuffer, this.runBuffer, this.slots, this.clusters, ...this.bulkDraws])
      buffer.dispose();
  }

  /** Opaque draws gather by lane. Blended ones must keep their order, so only neighbours do. */
  private gather({ bins, counts, drawCount }: DrawList): void {
    const { scene, gatherings } = this;
    const byLane = new Map<Lane, Gathering>();
    let room = scene.supplies.gpu.device.limits.maxStorageBufferBindingSize / CLUSTER_BYTES;
    let last = null as Gathering | null;
    this.bins.length = gatherings.length = drawCount;
    for (let draw = 0; draw < drawCount; draw++) {
      const bin = scene.binOf(bins[draw]);
      const { lane, geometry } = bin;
      const clusters = clustersOf(geometry) * counts[draw];
      const blended = lane.state.pass === 'blended';
      // The repeats that fill up a cluster of lines or points would be blended again.
      const repeats = blended && geometry.triangleCount === 0;
      if (clusters > Math.min(MAX_MERGED_CLUSTERS, room) || repeats || lane.state.hasRows) {
        last = null;
      } else {
        if (last?.lane !== lane) last = byLane.get(lane) ?? null;
        if (!last) {
          last = { lane, geometry: null, instances: 0, triangles: 0, clusters: 0, draws: 0, cursor: -1 };
          if (!blended) byLane.set(lane, last);
        }
        last.draws++;
        last.clusters += clusters;
        room -= clusters;
      }
      this.bins[draw] = bin;
      gatherings[draw] = last;
    }
  }

  private layOut(list: DrawList): void {
    const { bins, firsts, counts, drawCount } = list;
    const { batches, runs } = this;
    const spare = this.takeBulkDraws();
    this.opaqueCount = this.clusterCount = batches.length = this.heads.length = 0;
    runs.length = 1;
    for (let draw = 0; draw < drawCount; draw++) {
      const { lane, geometry, part } = this.bins[draw];
      const gathering = this.gatherings[draw];
      const instances = counts[draw];
      const triangles = geometry.triangleCount * instances;
      // Until their code has arrived, rows have no pipeline, so the batch that they get below is never drawn.
      const code = lane.state.hasRows ? rowCode.code : null;
      if (code) {
        const rows = spare?.get(bins[draw].bulk)?.pop() ?? new code.BulkDraw(this.scene);
        this.bulkDraws.push(rows);
        rows.set(bins[draw], this.bins[draw], list.slots[firsts[draw]]);
        this.addBatch({ lane, geometry, instances, triangles, clusters: 0, rows }, 0, part);
        continue;
      }
      if (!gathering || gathering.draws < MIN_MERGED_DRAWS) {
        this.addBatch({ lane, geometry, instances, triangles, clusters: 0 }, firsts[draw], part);
        continue;
      }
      if (gathering.cursor < 0) {
        gathering.cursor = this.clusterCount;
        this.clusterCount += gathering.clusters;
        this.addBatch(gathering, gathering.cursor * CLUSTER_WORDS, MERGED);
      }
      runs.push(firsts[draw]);
      runs.push((clustersOf(geometry) << 16) | instances);
      runs.push(part);
      runs.push(gathering.cursor);
      gathering.cursor += clustersOf(geometry) * instances;
      gathering.instances += instances;
      gathering.triangles += triangles;
    }
    if (spare) for (const unused of [...spare.values()].flat()) unused.dispose();
    this.states = [...new Set(batches.map(({ lane }) => lane.state))];
  }

  /** Those of the last list, by their rows, so that each is used again with its buffers and its labels. */
  private takeBulkDraws(): Map<Bin['bulk'], BulkDraw[]> | null {
    if (this.bulkDraws.length === 0) return null;
    const spare = new Map<Bin['bulk'], BulkDraw[]>();
    for (const draw of this.bulkDraws.splice(0)) spare.set(draw.bulk, [draw, ...(spare.get(draw.bulk) ?? [])]);
    return spare;
  }

  private addBatch(batch: Batch, listStart: number, part: number): void {
    this.batches.push(batch);
    this.heads.push(listStart);
    this.heads.push(part);
    // A picking queue has blended bins among the others, in no order that matters.
    if (batch.lane.state.pass !== 'blended') this.opaqueCount = this.batches.length;
  }

  private draw(pass: GPURenderPassEncoder, painter: Painter, first: number, end: number): void {
    if (first === end) return;
    const { stats } = this.scene.supplies.gpu;
    const binder = new DrawBinder(this.scene, pass, painter);
    for (let index = first; index < end; index++) {
      const { lane, geometry, instances, triangles, clusters, rows } = this.batches[index];
      if (rows) {
        pass.setVertexBuffer(0, this.headBuffer.buffer, index * HEAD_BYTES, HEAD_BYTES);
        const calls = rows.draw(pass, binder);
        if (!painter.counted || calls === 0) continue;
        stats.drawCount += calls;
        stats.instanceCount += rows.instances;
        stats.triangleCount += rows.instances * triangles;
        continue;
      }
      const list = geometry ? this.slots : this.clusters;
      if (!binder.bind(lane, list.buffer, geometry?.indexFormat ?? null)) continue;
      pass.setVertexBuffer(0, this.headBuffer.buffer, index * HEAD_BYTES, HEAD_BYTES);
      if (!geometry) pass.draw(clusters * CLUSTER_CORNERS);
      else if (geometry.indexFormat) pass.drawIndexed(geometry.cornerCount, instances, geometry.firstIndex);
      else pass.draw(geometry.cornerCount, instances);
      if (!painter.counted) continue;
      stats.drawCount++;
      stats.instanceCount += instances;
      stats.triangleCount += triangles;
    }
  }
}
