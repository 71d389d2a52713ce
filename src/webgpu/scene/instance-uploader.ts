// Sends changed instances as one dense batch, which a compute pass scatters to their slots. However
// the changes are spread, they cost one write of just their own bytes, and the CPU keeps no copy.
//
// A packet, in rows of four 32-bit words:
//   | basis row x       | offset x |  heads
//   | basis row y       | offset y |
//   | basis row z       | offset z |  tails
//   | cell x, y, z      | slot     |
//   | r, g, b, a, each less 1      |  tints; left out while the scene has no colours
import type { InstanceSource, SlotChanges } from '../../view/render-feed.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { cellOf } from './cells.ts';
import scatterSource from './scatter-instances.wgsl';

const HEADER_WORDS = 4;
const PLAIN_WORDS = 16;
const TINTED_WORDS = 20;
const WORKGROUP_SIZE = 64;
/** About 1 MiB: small enough to be in the CPU's cache still when it is copied out. */
const BATCH_PACKETS = 16_384;

/** Where packets go. */
export interface InstanceColumns {
  readonly scatterGroup: GPUBindGroup;
  readonly tinted: boolean;
}

export class InstanceUploader {
  private readonly gpu: GpuContext;
  private readonly pipeline: GPUComputePipeline;
  private readonly batch: GPUBuffer;
  private readonly floats = new Float32Array(HEADER_WORDS + BATCH_PACKETS * TINTED_WORDS);
  private readonly words = new Uint32Array(this.floats.buffer);
  private packets = 0;
  // Fields, not a closure, so that a frame allocates nothing. Set only during `upload`.
  private source: InstanceSource | null = null;
  private columns: InstanceColumns | null = null;

  constructor(gpu: GpuContext) {
    this.gpu = gpu;
    const label = 'scatter instances';
    const module = gpu.device.createShaderModule({ label, code: scatterSource });
    this.pipeline = gpu.device.createComputePipeline({ label, layout: 'auto', compute: { module } });
    this.batch = gpu.createBuffer('instance batch', this.floats.byteLength, BufferUsage.STORAGE);
  }

  createScatterGroup(columns: GPUBufferBinding[]): GPUBindGroup {
    const layout = this.pipeline.getBindGroupLayout(0);
    return this.gpu.createBindGroup('scatter instances', layout, [{ buffer: this.batch }, ...columns]);
  }

  upload(source: InstanceSource, changes: SlotChanges, columns: InstanceColumns): void {
    this.source = source;
    this.columns = columns;
    changes.drain(this.packRun);
    this.flush(columns);
    this.source = this.columns = null;
  }

  private readonly packRun = (first: number, count: number): void => {
    const { floats, words, source, columns } = this;
    if (!source || !columns) return;
    const { worlds, colors } = source;
    const { tinted } = columns;
    for (let slot = first; slot < first + count; slot++) {
      const anchor = source.anchorOf(slot);
      if (!anchor) continue;
      const at = HEADER_WORDS + this.packets * (tinted ? TINTED_WORDS : PLAIN_WORDS);
      for (let axis = 0; axis < 3; axis++) {
        const from = slot * 12 + axis * 4;
        const to = at + axis * 4;
        const x = worlds[from];
        const y = worlds[from + 1];
        const z = worlds[from + 2];
        const coordinate = x * anchor[0] + y * anchor[1] + z * anchor[2] + worlds[from + 3];
        const cell = cellOf(coordinate);
        floats[to] = x;
        floats[to + 1] = y;
        floats[to + 2] = z;
        floats[to + 3] = coordinate - cell;
        floats[at + 12 + axis] = cell;
      }
      words[at + 15] = slot;
      for (let channel = 0; tinted && channel < 4; channel++) {
        floats[at + PLAIN_WORDS + channel] = colors ? colors[slot * 4 + channel] - 1 : 0;
      }
      if (++this.packets === BATCH_PACKETS) this.flush(columns);
    }
  };

  private flush({ scatterGroup, tinted }: InstanceColumns): void {
    const { gpu, words, packets } = this;
    if (packets === 0) return;
    const packetWords = tinted ? TINTED_WORDS : PLAIN_WORDS;
    words[0] = packets;
    words[1] = packetWords / 4;
    gpu.write(this.batch, 0, words, 0, HEADER_WORDS + packets * packetWords);

    const encoder = gpu.device.createCommandEncoder();
    const pass = encoder.beginComputePass({ label: 'scatter instances' });
    pass.setPipeline(this.pipeline);
    pass.setBindGroup(0, scatterGroup);
    pass.dispatchWorkgroups(Math.ceil(packets / WORKGROUP_SIZE));
    pass.end();
    // Submitted now, because the next batch overwrites this one.
    gpu.device.queue.submit([encoder.finish()]);
    gpu.stats.instancesUploaded += packets;
    this.packets = 0;
  }
}
