import { HelioError } from '../../base/errors.ts';
import { BufferUsage } from './flags.ts';
import { emptyStats, FRAME_COUNTS, type RenderStats } from './render-stats.ts';

const WIDE_TEXELS: Partial<Record<GPUTextureFormat, number>> = { rgba16float: 8, rgba32float: 16, rgba32uint: 16 };

export const RAISE_BINDING_LIMIT = 'give createRenderer a device with a higher maxStorageBufferBindingSize';

/** By binding number; null for a number that the layout lacks. */
export type Resources = readonly (GPUBuffer | GPUBufferBinding | GPUTextureView | GPUSampler | null)[];

/** So many binding numbers in a row that a shader does not use. */
export const unused = (count: number): null[] => Array(count).fill(null);

type Words = Float32Array | Int32Array | Uint32Array;

/** A device, and the one way to its memory, so that every byte is counted and can be freed. */
export class GpuContext {
  readonly device: GPUDevice;
  readonly stats: RenderStats;
  private readonly sizes = new Map<GPUBuffer | GPUTexture, number>();

  constructor(device: GPUDevice, stats = emptyStats()) {
    this.device = device;
    this.stats = stats;
  }

  beginFrame(): void {
    Object.assign(this.stats, FRAME_COUNTS);
  }

  /** A buffer of zeros that can be written to. */
  createBuffer(label: string, size: number, usage: number): GPUBuffer {
    const limit = this.device.limits.maxBufferSize;
    if (size > limit) {
      const remedy = 'split it, or give createRenderer a device with a higher maxBufferSize';
      throw new HelioError('LIMIT_EXCEEDED', `${label} takes ${size} bytes and a GPU buffer holds ${limit}; ${remedy}`);
    }
    return this.hold(this.device.createBuffer({ label, size, usage: usage | BufferUsage.COPY_DST }), size);
  }

  createTexture(
    descriptor: GPUTextureDescriptor & { size: [width: number, height: number, layers?: number] },
  ): GPUTexture {
    const { size, format, sampleCount = 1, mipLevelCount = 1 } = descriptor;
    let texels = 0;
    for (let level = 0; level < mipLevelCount; level++) texels += (size[0] >> level || 1) * (size[1] >> level || 1);
    const bytes =
      texels * (size[2] ?? 1) * sampleCount * (WIDE_TEXELS[format] ?? (/^(bc|astc|etc)/.test(format) ? 1 : 4));
    return this.hold(this.device.createTexture(descriptor), bytes);
  }

  /** Writes `count` elements of `data`, from element `first` on, at a byte offset. */
  write(buffer: GPUBuffer, offset: number, data: Words, first = 0, count = data.length - first): void {
    const { queue } = this.device;
    // A scene with threads lies in a shared memory. Browsers read that, but Node's `webgpu` 0.6.2 crashes on it.
    const needsCopy = globalThis.process !== undefined && !(data.buffer instanceof ArrayBuffer);
    if (needsCopy) queue.writeBuffer(buffer, offset, data.slice(first, first + count));
    else queue.writeBuffer(buffer, offset, data, first, count);
    this.stats.bytesUploaded += count * 4;
  }

  /** Writes the span of the first `count` words of `data` that differs from `sent`. Returns whether there is one. */
  writeChanges(buffer: GPUBuffer, offset: number, sent: Words, data: Words, count = data.length): boolean {
    let first = 0;
    let end = count;
    while (first < end && data[first] === sent[first]) first++;
    while (first < end && data[end - 1] === sent[end - 1]) end--;
    if (first < end) this.write(buffer, offset + first * 4, data, first, end - first);
    return first < end;
  }

  /** A buffer is bound from its start, as far as one binding reaches: a page of geometry or a user's rows may be longer. */
  createBindGroup(label: string, layout: GPUBindGroupLayout, resources: Resources): GPUBindGroup {
    const limit = this.device.limits.maxStorageBufferBindingSize;
    const whole = (buffer: GPUBuffer) => ({ buffer, size: Math.min(buffer.size - (buffer.size % 4), limit) });
    const entries = resources.flatMap((each, binding) =>
      each ? { binding, resource: 'mapAsync' in each ? whole(each) : each } : [],
    );
    return this.device.createBindGroup({ label, layout, entries });
  }

  /** Refuses what one storage binding cannot hold. `what` is plural. */
  checkBinding(what: string, bytes: number, remedy = RAISE_BINDING_LIMIT): void {
    const limit = this.device.limits.maxStorageBufferBindingSize;
    if (bytes > limit) throw new HelioError('LIMIT_EXCEEDED', `${what} take ${bytes} bytes, over ${limit}; ${remedy}`);
  }

  /** Runs `encode` in a submission of its own, ahead of any frame that is being encoded. */
  submit(label: string, encode: (encoder: GPUCommandEncoder) => void): void {
    const encoder = this.device.createCommandEncoder({ label });
    encode(encoder);
    this.device.queue.submit([encoder.finish()]);
  }

  /** `submit`, for one compute pass. */
  compute(label: string, encode: (pass: GPUComputePassEncoder) => void): void {
    this.submit(label, (encoder) => {
      const pass = encoder.beginComputePass({ label });
      encode(pass);
      pass.end();
    });
  }

  /** Safe once the commands that use the resource are submitted; they need not have run. */
  free(resource: GPUBuffer | GPUTexture | null): void {
    if (!resource) return;
    this.stats.gpuBytes -= this.sizes.get(resource) ?? 0;
    this.sizes.delete(resource);
    resource.destroy();
  }

  freeAll(): void {
    for (const resource of this.sizes.keys()) this.free(resource);
  }

  /**
   * WebGPU reports faults on the side, and carries on with a blank result. This rejects instead, if
   * the commands that `submit` gives before it first waits have any.
   */
  async checked<Result>(submit: () => Promise<Result>): Promise<Result> {
    const { device } = this;
    device.pushErrorScope('validation');
    device.pushErrorScope('out-of-memory');
    const work = (async () => submit())();
    const [result, ...scopes] = await Promise.allSettled([work, device.popErrorScope(), device.popErrorScope()]);
    const [memory, validation] = scopes.map((scope) => (scope.status === 'fulfilled' ? scope.value : null));
    if (memory) throw new HelioError('LIMIT_EXCEEDED', 'the GPU ran out of memory', { cause: memory });
    if (validation) {
      const why = validation.message.split('\n')[0];
      throw new HelioError('UNSUPPORTED', `the GPU refused the frame: ${why}`, { cause: validation });
    }
    if (result.status === 'fulfilled') return result.value;
    throw result.reason;
  }

  private hold<Resource extends GPUBuffer | GPUTexture>(resource: Resource, bytes: number): Resource {
    this.sizes.set(resource, bytes);
    this.stats.gpuBytes += bytes;
    return resource;
  }
}
