import { IntList } from '../../base/int-list.ts';
import type { InstanceSource } from '../../view/render-feed.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { type ComputeShader, ComputeStep } from '../tables/compute-step.ts';
import { GrowingBuffer } from '../tables/growing-buffer.ts';

/** Of a slot in the tails, whose last word tells its pose: `Tail` of vertex.wgsl. */
const TAIL_WORDS = 8;
/** Of `Edits` in scatter-words.wgsl. */
const HEADER_WORDS = 2;
const FIRST_BYTES = 64;
/** A write costs about as much as sending this many more words, so a smaller gap between two poses is sent along. */
const GAP_WORDS = 2048;

/** A mirror of a scene's joint matrices and morph weights. They are sent straight from where the kernels wrote them. */
export class GpuPoses {
  private readonly gpu: GpuContext;
  private readonly table: GrowingBuffer;
  private readonly edits: GrowingBuffer;
  private readonly scatter: ComputeStep;
  private readonly pointers = new IntList();
  /** The start and the end of each stretch to send. */
  private readonly stretches = new IntList();

  constructor(gpu: GpuContext, scatterWords: ComputeShader) {
    this.gpu = gpu;
    this.table = new GrowingBuffer(gpu, 'poses', FIRST_BYTES);
    this.edits = new GrowingBuffer(gpu, 'pointers to poses', FIRST_BYTES);
    this.scatter = new ComputeStep(scatterWords);
    this.pointers.length = HEADER_WORDS;
  }

  /** `flush` may replace it. */
  get buffer(): GPUBuffer {
    return this.table.buffer;
  }

  /** Tells of a run of slots that are being sent, which leaves each with no pose. */
  note(source: InstanceSource, first: number, count: number): void {
    const { pointers, stretches } = this;
    for (let slot = first; slot < first + count; slot++) {
      const pose = source.poseOf(slot);
      if (!pose || pose.poseStart < 0) continue;
      const start = pose.poseStart;
      const end = start + pose.poseWords;
      pointers.push(slot * TAIL_WORDS + TAIL_WORDS - 1);
      pointers.push(start / 4 + 1);
      const { array, length } = stretches;
      if (length > 0 && start <= array[length - 1] + GAP_WORDS && end + GAP_WORDS >= array[length - 2]) {
        array[length - 2] = Math.min(array[length - 2], start);
        array[length - 1] = Math.max(array[length - 1], end);
      } else {
        stretches.push(start);
        stretches.push(end);
      }
    }
  }

  /** Call it after those slots were sent. */
  flush(source: InstanceSource, tails: GPUBuffer): void {
    const { gpu, pointers, edits } = this;
    const { poses } = source;
    const count = (pointers.length - HEADER_WORDS) / 2;
    if (count === 0 || !poses) return;
    this.send(poses);
    pointers.array[0] = count;
    edits.reserve(pointers.length * 4);
    gpu.write(edits.buffer, 0, pointers.array, 0, pointers.length);
    this.scatter.run([edits.buffer, tails], count);
    pointers.length = HEADER_WORDS;
  }

  dispose(): void {
    this.table.dispose();
    this.edits.dispose();
  }

  private send(poses: Int32Array): void {
    const { gpu, table } = this;
    const { array, length } = this.stretches;
    let low = array[0];
    let high = 0;
    let cost = 0;
    for (let i = 0; i < length; i += 2) {
      low = Math.min(low, array[i]);
      high = Math.max(high, array[i + 1]);
      cost += array[i + 1] - array[i] + GAP_WORDS;
    }
    gpu.checkBinding("the joints' matrices", high * 4);
    table.reserve(high * 4);
    if (high - low <= cost) gpu.write(table.buffer, low * 4, poses, low, high - low);
    else
      for (let i = 0; i < length; i += 2)
        gpu.write(table.buffer, array[i] * 4, poses, array[i], array[i + 1] - array[i]);
    this.stretches.length = 0;
  }
}
