import { IntList } from '../../base/int-list.ts';
import type { Orders, Remainder } from '../../view/gpu-driven/culling-feed.ts';
import type { Eye } from '../../view/render-feed.ts';
import { BufferUsage } from '../device/flags.ts';
import { RAISE_BINDING_LIMIT, unused } from '../device/gpu-context.ts';
import { readWords } from '../device/read-words.ts';
import type { DrawSet, DrawState, Painter } from '../draws/draw-state.ts';
import { QueuedDraws } from '../draws/queued-draws.ts';
import type { SceneDraws } from '../paths/scene-draws.ts';
import { ComputeStep } from '../tables/compute-step.ts';
import { GrowingBuffer } from '../tables/growing-buffer.ts';
import { MirroredBuffer } from '../tables/mirrored-buffer.ts';
import type { Lineup } from './batches.ts';
import type { Catalog } from './catalog.ts';
import { DepthPyramid } from './depth-pyramid.ts';
import { GpuCounts, TALLY_BYTES } from './gpu-counts.ts';
import { DRAW_BYTES, IndirectBundles } from './indirect-bundles.ts';
import { Sight } from './sight.ts';

/** `IN_VIEW | WAIT` of a slot's state in cull.wgsl. */
const OCCLUDED = 16 | 64;
const FIRST_BYTES = 256;
const NO_BATCHES: Lineup = { batches: [], states: [], pages: [] };

/** One pass's draws on the GPU-driven path: what cull.wgsl finds, and the remainder that the CPU queued. */
export class CulledDraws implements DrawSet {
  states: readonly DrawState[] = [];
  occludes = false;
  private readonly scene: SceneDraws;
  private readonly catalog: Catalog;
  readonly remainder: QueuedDraws;
  private readonly sight: Sight;
  private readonly shown: MirroredBuffer;
  private readonly shownWords = new IntList();
  private readonly slotStates: GrowingBuffer;
  private readonly counters: GrowingBuffer;
  readonly list: GrowingBuffer;
  readonly draws: GrowingBuffer;
  private readonly steps: Record<'choose' | 'reveal' | 'layOut' | 'fill', ComputeStep>;
  private readonly bundles: IndirectBundles;
  private readonly counts: GpuCounts;
  /** What `counts` held when this frame added them to its statistics; null if it did not. */
  private added: { instances: number; triangles: number } | null = null;
  private pyramid: DepthPyramid | null = null;
  lineup: Lineup = NO_BATCHES;
  private slotCount = 0;
  batchCount = 0;

  constructor(scene: SceneDraws, catalog: Catalog) {
    const { gpu, culling } = scene.supplies;
    this.scene = scene;
    this.catalog = catalog;
    this.remainder = new QueuedDraws(scene);
    this.sight = new Sight(gpu);
    this.shown = new MirroredBuffer(gpu, 'shown chunks and slots', BufferUsage.STORAGE);
    this.slotStates = new GrowingBuffer(gpu, 'states of slots', FIRST_BYTES);
    this.counters = new GrowingBuffer(gpu, 'counters', FIRST_BYTES);
    this.list = new GrowingBuffer(gpu, 'culled list', FIRST_BYTES);
    this.draws = new GrowingBuffer(gpu, 'indirect draws', FIRST_BYTES, BufferUsage.INDIRECT | BufferUsage.VERTEX);
    this.steps = {
      choose: new ComputeStep(culling.choose),
      reveal: new ComputeStep(culling.reveal),
      layOut: new ComputeStep(culling.layOut),
      fill: new ComputeStep(culling.fill),
    };
    this.bundles = new IndirectBundles(scene);
    this.counts = new GpuCounts(gpu);
  }

  set(remainder: Remainder, eye: Eye, occlusion: boolean): void {
    const { catalog, scene } = this;
    const { orders } = remainder;
    catalog.sync();
    this.reserveList(catalog.listWords * 4);
    this.slotCount = scene.instances.source.slotLimit;
    this.batchCount = catalog.batches.limit;
    this.slotStates.reserve(this.slotCount * 4);
    this.counters.reserve(TALLY_BYTES + 4 + this.batchCount * 4);
    this.draws.reserve(this.batchCount * DRAW_BYTES);
    this.lineup = orders.isListed ? NO_BATCHES : catalog.batches.lineup(orders.castersOnly);
    this.occludes = occlusion && remainder.kind === 'color' && this.lineup.batches.length > 0;
    this.sight.set(eye, orders, this.occludes, this.slotCount, this.batchCount);
    if (!orders.isListed) this.sendShown(orders);
    this.remainder.set(remainder, eye);
    const { states } = this.lineup;
    this.states = remainder.drawCount === 0 ? states : [...new Set([...states, ...this.remainder.states])];
    // The pyramid is kept for when all is shown again.
    if (!this.occludes && !orders.isListed) this.dropPyramid();
  }

  cull(encoder: GPUCommandEncoder): void {
    this.added = null;
    this.remainder.cull(encoder);
    encoder.clearBuffer(this.counters.buffer);
    if (this.lineup.batches.length === 0) return;
    const pass = encoder.beginComputePass({ label: 'cull' });
    const [heads, tails] = this.scene.instances.buffers;
    this.steps.choose.dispatch(pass, [...this.tables(), heads, tails, this.shown.buffer], this.slotCount);
    this.writeDraws(pass);
    pass.end();
  }

  drawOpaque(pass: GPURenderPassEncoder, painter: Painter): void {
    this.drawRevealed(pass, painter);
    this.remainder.drawOpaque(pass, painter);
    if (!painter.counted || this.lineup === NO_BATCHES) return;
    const { stats } = this.scene.supplies.gpu;
    const { instances, triangles, occluded } = this.counts;
    this.added = { instances, triangles };
    stats.instanceCount += instances;
    stats.triangleCount += triangles;
    stats.occludedCount += occluded;
  }

  cullOccluded(encoder: GPUCommandEncoder, depth: GPUTexture): void {
    const { gpu, culling } = this.scene.supplies;
    if (this.pyramid?.depth !== depth) this.dropPyramid();
    this.pyramid ??= new DepthPyramid(gpu, culling, depth);
    const { view, pictureSize } = this.pyramid;
    const [heads, tails] = this.scene.instances.buffers;
    encoder.clearBuffer(this.counters.buffer, TALLY_BYTES);
    const pass = encoder.beginComputePass({ label: 'cull by occlusion' });
    this.pyramid.build(pass);
    const resources = [...this.tables(), heads, tails, ...unused(4), view, pictureSize];
    this.steps.reveal.dispatch(pass, resources, this.slotCount);
    this.writeDraws(pass);
    pass.end();
  }

  /** Both phases write the same buffers, so they share their bundles too. */
  drawRevealed(pass: GPURenderPassEncoder, painter: Painter): void {
    const drawCount = this.bundles.draw(pass, painter, this.lineup, this.draws.buffer, this.list.buffer);
    if (painter.counted) this.scene.supplies.gpu.stats.drawCount += drawCount;
  }

  drawBlended(pass: GPURenderPassEncoder, painter: Painter): void {
    this.remainder.drawBlended(pass, painter);
  }

  /** Once a frame is submitted: lets a later one have its counts. */
  pollCounts(): void {
    if (this.added) this.counts.poller.poll(this.counters.buffer);
    this.added = null;
  }

  /** Once a frame is submitted: waits for its counts, and puts them in the statistics in place of the older ones. */
  async awaitCounts(): Promise<void> {
    const { added, counts } = this;
    if (!added) return;
    this.added = null;
    const { stats } = this.scene.supplies.gpu;
    const instances = stats.instanceCount - added.instances;
    const triangles = stats.triangleCount - added.triangles;
    await counts.poller.read(this.counters.buffer);
    stats.instanceCount = instances + counts.instances;
    stats.triangleCount = triangles + counts.triangles;
    if (this.occludes) stats.occludedCount = counts.occluded;
  }

  /** Whether the last frame found the slot hidden behind others, with the node of this tag in it. */
  async isOccluded(slot: number, tag: number): Promise<boolean> {
    if (!this.occludes || !this.pyramid || slot >= this.slotCount) return false;
    const words = await readWords(this.scene.supplies.gpu, this.slotStates.buffer, slot * 4, 4);
    return words !== null && words[0] >>> 24 === tag && (words[0] & OCCLUDED) === OCCLUDED;
  }

  dispose(): void {
    const { remainder, sight, shown, slotStates, counters, list, draws, counts } = this;
    for (const part of [remainder, sight, shown, slotStates, counters, list, draws, counts.poller]) part.dispose();
    this.dropPyramid();
  }

  /** Bindings 0 to 5 of cull.wgsl. */
  private tables(): GPUBuffer[] {
    const { slots, kinds, details } = this.catalog;
    return [this.sight, slots, kinds, details, this.slotStates, this.counters].map(({ buffer }) => buffer);
  }

  private writeDraws(pass: GPUComputePassEncoder): void {
    const { sight, counters, draws, list, steps } = this;
    const batches = this.catalog.batches.table.buffer;
    const resources = [sight.buffer, ...unused(4), counters.buffer, ...unused(4), batches, draws.buffer];
    steps.layOut.dispatch(pass, resources, this.batchCount);
    steps.fill.dispatch(pass, [...this.tables(), ...unused(3), list.buffer], this.slotCount);
  }

  /** `shown` of cull.wgsl. */
  private sendShown({ chunks, mask }: Orders): void {
    const { shownWords } = this;
    const maskWords = mask ? (this.slotCount + 31) >> 5 : 0;
    shownWords.reserve(chunks.length + maskWords);
    for (let i = 0; i < chunks.length; i++) shownWords.array[i] = chunks.array[i];
    if (mask) shownWords.array.set(mask.bits.subarray(0, maskWords), chunks.length);
    this.shown.set(shownWords.array, chunks.length + maskWords);
  }

  private reserveList(bytes: number): void {
    const remedy = `render with culling: 'cpu', or ${RAISE_BINDING_LIMIT}`;
    this.scene.supplies.gpu.checkBinding('the draws of the whole scene', bytes, remedy);
    this.list.reserve(bytes);
  }

  private dropPyramid(): void {
    this.pyramid?.dispose();
    this.pyramid = null;
  }
}
