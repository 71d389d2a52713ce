import { type Affine, columnOf, largestScale } from '../../base/affine.ts';
import type { IntList } from '../../base/int-list.ts';
import { MAX_PLANES } from '../../kernels/layout.ts';
import { pointDepth } from '../../spatial/planes.ts';
import type { BulkFeed, Outlook } from '../../view/bulk-feed.ts';
import type { Eye } from '../../view/render-feed.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { unused } from '../device/gpu-context.ts';
import { WordPoller } from '../device/read-words.ts';
import { ComputeStep, WORKGROUP_SIZE } from '../tables/compute-step.ts';
import { GrowingBuffer } from '../tables/growing-buffer.ts';
import type { RowSupplies } from './row-supplies.ts';

// Words of `Sight` in cull-tiles.wgsl.
const ORTHOGRAPHIC_AT = 19;
const COUNTER_AT = 20;
const PLANES_AT = 24;
const SIGHT_WORDS = PLANES_AT + MAX_PLANES * 4;
const ROWS_A_THREAD = 4;
const DRAW_BYTES = 20;

/** What one cull reads. */
export interface CulledRows {
  readonly rows: GPUBuffer;
  readonly count: number;
  /** The boxes of the tiles; null for a user's rows, which are looked at one by one. */
  readonly tiles: GPUBuffer | null;
  /** Its first word is how many of the rows to draw. */
  readonly counter: GPUBuffer | null;
}

/** Has the GPU choose the tiles of one page of rows, and write the indirect draw of them. */
export class TileCull {
  /** The rows of the latest draw that has been read back. A frame never waits for that. */
  instances = 0;
  readonly draw: GPUBuffer;
  private readonly list: GrowingBuffer;
  private readonly gpu: GpuContext;
  private readonly sight: GPUBuffer;
  private readonly marks: GrowingBuffer;
  private readonly steps: Record<keyof RowSupplies['culling'], ComputeStep>;
  private readonly poller: WordPoller;
  private subject!: CulledRows;
  private tileCount = 0;

  constructor(gpu: GpuContext, { culling }: RowSupplies) {
    const { STORAGE, INDIRECT, COPY_SRC } = BufferUsage;
    this.gpu = gpu;
    this.draw = gpu.createBuffer('draw of rows', DRAW_BYTES, STORAGE | INDIRECT | COPY_SRC);
    this.list = new GrowingBuffer(gpu, 'tiles of rows', 16);
    this.sight = gpu.createBuffer('sight of rows', SIGHT_WORDS * 4, STORAGE);
    this.marks = new GrowingBuffer(gpu, 'marked tiles', 16);
    this.poller = new WordPoller(gpu, 4, 4, ([instances]) => {
      this.instances = instances;
    });
    this.steps = {
      markTiles: new ComputeStep(culling.markTiles),
      markRows: new ComputeStep(culling.markRows),
      listTiles: new ComputeStep(culling.listTiles),
    };
  }

  /** A header of row-header.ts, and then the chosen tiles. */
  get buffer(): GPUBuffer {
    return this.list.buffer;
  }

  /** `draw` is the first words of the indirect draw, whose second the GPU fills in. */
  aim(subject: CulledRows, tileShift: number, header: IntList, sight: Int32Array, draw: Int32Array): void {
    const { gpu, list, marks } = this;
    this.subject = subject;
    this.tileCount = Math.ceil(subject.count / 2 ** tileShift);
    list.reserve((header.length + this.tileCount) * 4);
    marks.reserve(Math.ceil(this.tileCount / 32) * 4);
    gpu.write(list.buffer, 0, header.array, 0, header.length);
    gpu.write(this.sight, 0, sight);
    gpu.write(this.draw, 0, draw);
  }

  encode(encoder: GPUCommandEncoder): void {
    const { steps, sight, subject } = this;
    const shared = [this.list.buffer, sight, this.marks.buffer];
    if (subject.counter) encoder.copyBufferToBuffer(subject.counter, 0, sight, COUNTER_AT * 4, 4);
    const pass = encoder.beginComputePass({ label: 'cull rows' });
    if (subject.tiles) steps.markTiles.dispatch(pass, [...shared, subject.tiles], this.tileCount);
    else steps.markRows.dispatch(pass, [...shared, ...unused(4), subject.rows], subject.count / ROWS_A_THREAD);
    steps.listTiles.dispatch(pass, [...shared, null, this.draw], WORKGROUP_SIZE);
    pass.end();
  }

  /** Once a frame is submitted: starts to read its count, unless a read is under way. */
  poll(): void {
    this.poller.poll(this.draw);
  }

  /** Once a frame is submitted: waits for its count. */
  read(): Promise<void> {
    return this.poller.read(this.draw);
  }

  dispose(): void {
    for (const buffer of [this.draw, this.sight]) this.gpu.free(buffer);
    for (const part of [this.list, this.marks, this.poller]) part.dispose();
  }
}

/** `Sight` of cull-tiles.wgsl, for one level of the mesh. `world` is the node's matrix. */
export function packSight(bulk: BulkFeed, level: number, world: Affine, outlook: Outlook, eye: Eye): Int32Array {
  const { volume, tolerance } = outlook;
  const fromOrigin = bulk.fromOrigin(world);
  const pixel = (eye.maxY - eye.minY) / eye.height;
  const inPixels = largestScale(world, 0) / tolerance / pixel;
  const errors = [0, ...bulk.lods.map(({ error }) => error * inPixels), -1];
  const floats = new Float32Array(PLANES_AT + Math.max(volume.count, 1) * 4);
  floats.set([
    ...[0, 1, 2].flatMap((axis) => [...columnOf(fromOrigin, axis), 0]),
    ...columnOf(fromOrigin, 3).map((value, axis) => value - eye.position[axis]),
    (bulk.style.pixels / 2) * Math.max((eye.maxX - eye.minX) / eye.width, pixel),
    ...errors.slice(level, level + 2),
    bulk.reach,
  ]);
  for (let plane = 0; plane < volume.count; plane++) {
    const normal = volume.values.subarray(plane * 4, plane * 4 + 3);
    floats.set([...normal, pointDepth(volume, plane, eye.position)], PLANES_AT + plane * 4);
  }
  const words = new Int32Array(floats.buffer);
  words.set([+eye.orthographic, -1, volume.count], ORTHOGRAPHIC_AT);
  return words;
}
