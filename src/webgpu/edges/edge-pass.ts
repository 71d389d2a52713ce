import { CulledDraws } from '../culling/culled-draws.ts';
import { DRAW_BYTES, HEAD_OFFSET } from '../culling/indirect-bundles.ts';
import { Bindings } from '../device/bindings.ts';
import { BufferUsage } from '../device/flags.ts';
import type { Frame } from '../device/frame.ts';
import { Uniform } from '../device/uniform.ts';
import type { DrawCommands } from '../draws/draw-binder.ts';
import type { DrawSet, Painter } from '../draws/draw-state.ts';
import { QUAD_CORNERS } from '../draws/draw-state.ts';
import { HEAD_BYTES, type QueuedDraws } from '../draws/queued-draws.ts';
import type { GeometryPage } from '../geometry/geometry-page.ts';
import type { Lane, SceneDraws } from '../paths/scene-draws.ts';
import type { FrameSettings } from '../settings.ts';
import type { Supplies } from '../supplies.ts';
import { ComputeStep } from '../tables/compute-step.ts';
import { GrowingBuffer } from '../tables/growing-buffer.ts';
import type { Destination } from '../view/targets.ts';
import { EdgePipelines } from './edge-pipelines.ts';
import { EdgeTable } from './edge-table.ts';

/** `EdgeLook` of edges.wgsl. */
const LOOK_FLOATS = 8;
const INDIRECT_BYTES = 16;

/**
 * Draws a view's feature edges. Each draw of surfaces is made again from the same list of instances, so
 * edges follow whatever moved, hid or culled their parts, on either path, with no state for each node.
 */
export class EdgePass {
  private readonly supplies: Supplies;
  private readonly scene: SceneDraws;
  private readonly pipelines: EdgePipelines;
  private readonly look: Uniform;
  private readonly lookGroup: GPUBindGroup;
  private readonly indirect: GrowingBuffer;
  private readonly count: ComputeStep;
  private readonly groups = new WeakMap<GPUBuffer, WeakMap<GeometryPage, Bindings>>();
  private table: EdgeTable;
  private recording: { inputs: unknown[]; bundle: GPURenderBundle; drawCount: number } | null = null;
  private frame!: Frame;
  private painter!: Painter;
  private queued!: QueuedDraws;
  private culled: CulledDraws | null = null;

  constructor(supplies: Supplies, scene: SceneDraws, creaseAngle: number) {
    const { gpu, layouts } = supplies;
    this.supplies = supplies;
    this.scene = scene;
    this.pipelines = EdgePipelines.of(supplies);
    this.table = new EdgeTable(scene, creaseAngle);
    this.look = new Uniform(gpu, 'look of edges', LOOK_FLOATS);
    this.lookGroup = gpu.createBindGroup('look of edges', layouts.camera, [this.look.buffer]);
    this.indirect = new GrowingBuffer(gpu, 'indirect draws of edges', INDIRECT_BYTES, BufferUsage.INDIRECT);
    this.count = new ComputeStep(this.pipelines.countEdges);
  }

  /** Asks for all that the set's edges need. `painter` is the surfaces', and has begun the frame. */
  request(frame: Frame, set: DrawSet, painter: Painter, { width, height }: Destination, settings: FrameSettings): void {
    this.frame = frame;
    this.painter = painter;
    this.culled = set instanceof CulledDraws ? set : null;
    this.queued = this.culled?.remainder ?? (set as QueuedDraws);
    if (this.table.creaseAngle !== settings.creaseAngle) {
      this.table.dispose();
      this.table = new EdgeTable(this.scene, settings.creaseAngle);
    }
    this.table.update(frame);
    for (const state of set.states) this.pipelines.pipelineOf(frame, painter.formats, state);
    this.indirect.reserve((this.culled?.batchCount ?? 0) * INDIRECT_BYTES);
    const { floats } = this.look;
    floats.set(settings.edgeColor);
    floats[3] = settings.edgeWidth;
    floats[4] = width;
    floats[5] = height;
    this.look.send();
  }

  /** After each time that the GPU has culled the set. */
  follow(encoder: GPUCommandEncoder): void {
    const { culled } = this;
    if (!culled?.lineup.batches.length) return;
    const pass = encoder.beginComputePass({ label: 'count edges' });
    this.count.dispatch(pass, [culled.draws.buffer, this.table.ranges.buffer, this.indirect.buffer], culled.batchCount);
    pass.end();
  }

  /** Those of all that is in sight so far, blended parts too. */
  draw(pass: GPURenderPassEncoder): void {
    this.drawCulled(pass);
    const { table, queued } = this;
    const bind = this.binder(pass);
    queued.batches.forEach(({ lane, geometry, instances, clusters }, index) => {
      const edges = geometry ? table.countOf(geometry) : clusters * table.perCluster;
      if (edges === 0 || !bind(lane, (geometry ? queued.slots : queued.clusters).buffer)) return;
      pass.setVertexBuffer(0, queued.headBuffer.buffer, index * HEAD_BYTES, HEAD_BYTES);
      pass.draw(edges * QUAD_CORNERS, geometry ? instances : 1);
      this.supplies.gpu.stats.drawCount++;
    });
  }

  /** Those of what the GPU last found. As the surfaces' are, the draws are recorded once. */
  drawCulled(pass: GPURenderPassEncoder): void {
    const { culled, painter, frame } = this;
    if (!culled?.lineup.batches.length) return;
    const { lineup, draws, list } = culled;
    const inputs: unknown[] = [painter.passGroup, painter.formats, lineup, draws.buffer, this.indirect.buffer];
    for (const page of lineup.pages) inputs.push(this.groupOf(list.buffer, page));
    for (const state of lineup.states) inputs.push(this.pipelines.pipelineOf(frame, painter.formats, state));
    if (!this.recording?.inputs.every((input, i) => input === inputs[i])) {
      const commands = this.supplies.gpu.device.createRenderBundleEncoder(painter.formats);
      const bind = this.binder(commands);
      let drawCount = 0;
      for (const { id, lane } of lineup.batches) {
        if (!bind(lane, list.buffer)) continue;
        commands.setVertexBuffer(0, draws.buffer, id * DRAW_BYTES + HEAD_OFFSET, HEAD_BYTES);
        commands.drawIndirect(this.indirect.buffer, id * INDIRECT_BYTES);
        drawCount++;
      }
      this.recording = { inputs, bundle: commands.finish({ label: 'edges' }), drawCount };
    }
    pass.executeBundles([this.recording.bundle]);
    this.supplies.gpu.stats.drawCount += this.recording.drawCount;
  }

  dispose(): void {
    for (const part of [this.table, this.look, this.indirect]) part.dispose();
  }

  /** Gives a function that sets what a lane's draws need, where it differs from the last; false if they have no edges. */
  private binder(commands: DrawCommands): (lane: Lane, list: GPUBuffer) => boolean {
    const { frame, painter } = this;
    let last: { pipeline?: GPURenderPipeline; page?: GeometryPage; list?: GPUBuffer } = {};
    commands.setBindGroup(1, painter.passGroup);
    commands.setBindGroup(2, this.lookGroup);
    return ({ state, page }, list) => {
      const pipeline = this.pipelines.pipelineOf(frame, painter.formats, state);
      if (!pipeline) return false;
      if (pipeline === last.pipeline && page === last.page && list === last.list) return true;
      commands.setPipeline(pipeline);
      commands.setBindGroup(0, this.groupOf(list, page));
      last = { pipeline, page, list };
      return true;
    };
  }

  private groupOf(list: GPUBuffer, page: GeometryPage): GPUBindGroup {
    const { supplies, table, groups } = this;
    const { instances, geometries } = this.scene;
    const ofList = groups.get(list) ?? new WeakMap<GeometryPage, Bindings>();
    const bindings = ofList.get(page) ?? new Bindings(supplies.gpu, 'edges', supplies.draws.layout);
    groups.set(list, ofList.set(page, bindings));
    const [heads, tails] = instances.buffers;
    const own = [table.edges.buffer, table.ranges.buffer];
    return bindings.of([heads, tails, ...own, geometries.parts.buffer, page.buffer, list, instances.poses.buffer]);
  }
}
