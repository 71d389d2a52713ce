import { HelioError } from '../../base/errors.ts';
import type { Eye } from '../../view/render-feed.ts';
import cameraSource from '../camera/camera.wgsl';
import { Bindings } from '../device/bindings.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { unused } from '../device/gpu-context.ts';
import { Uniform } from '../device/uniform.ts';
import { ComputeShader } from '../tables/compute-step.ts';
import assignSource from './assign-lights.wgsl';
import type { LightTable } from './light-table.ts';
import lightsSource from './lights.wgsl';

/** lights.wgsl and assign-lights.wgsl have the same numbers. */
const [ACROSS, DOWN, SLICES] = [16, 12, 32];
const BLOCK_LIGHTS = 1024;
const BLOCK_BYTES = ACROSS * DOWN * SLICES * 33 * 4;
const WORKGROUP_SIZE = 4;
const GRID_FLOATS = 8;

/** Up to this many lights are simply all tried at each pixel. */
const FEW_LIGHTS = 4;
/** Slices double in depth this many times from the first to the last, or fewer if the lights start far away. */
const MOST_DOUBLINGS = 6;

export const createAssignShader = (gpu: GpuContext): ComputeShader =>
  new ComputeShader(gpu, 'assign lights', cameraSource + lightsSource + assignSource, 'assign');

/** Which of a view's lights reach each part of it. The GPU works that out, whenever the camera or a light changes. */
export class Clusters {
  readonly grid: Uniform;
  /** Replaced when the lights outgrow it. */
  buffer: GPUBuffer;
  private readonly gpu: GpuContext;
  private readonly shader: ComputeShader;
  private groups: [output: Bindings, input: Bindings] | null = null;
  private stale = false;

  constructor(gpu: GpuContext, shader: ComputeShader) {
    this.gpu = gpu;
    this.shader = shader;
    this.grid = new Uniform(gpu, 'light grid', GRID_FLOATS);
    this.buffer = gpu.createBuffer('light clusters', 4, BufferUsage.STORAGE);
  }

  /** `moved` tells whether the camera or a light has changed. */
  update(eye: Eye, width: number, height: number, lights: LightTable, moved: boolean): void {
    const blocks = lights.slotCount > FEW_LIGHTS ? Math.ceil(lights.slotCount / BLOCK_LIGHTS) : 0;
    if (blocks * BLOCK_BYTES > this.buffer.size) this.grow(blocks);
    // The slices span only the depths that lights reach.
    const bounded = blocks > 0 && lights.nearest < lights.deepest;
    const nearest = bounded ? Math.max(lights.nearest, eye.near) : 0;
    const span = bounded ? Math.max(Math.min(lights.deepest, eye.far) - nearest, 1e-6) : 1;
    const firstSpan = eye.orthographic ? span * 4 : Math.max(nearest, span / 2 ** MOST_DOUBLINGS);
    const slicesPerDoubling = SLICES / Math.log2(1 + span / firstSpan);
    const { floats } = this.grid;
    floats.set([ACROSS / width, DOWN / height, lights.slotCount, blocks, nearest, firstSpan, slicesPerDoubling]);
    const regridded = this.grid.send();
    this.stale = blocks > 0 && (this.stale || moved || regridded);
  }

  encode(encoder: GPUCommandEncoder, camera: GPUBuffer, lights: LightTable): void {
    if (!this.stale) return;
    this.stale = false;
    const { pipeline } = this.shader;
    const bindings = (group: number) => new Bindings(this.gpu, pipeline.label, pipeline.getBindGroupLayout(group));
    this.groups ??= [bindings(0), bindings(1)];
    const pass = encoder.beginComputePass({ label: `cluster ${lights.slotCount} lights` });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.groups[0].of([this.buffer]));
    pass.setBindGroup(1, this.groups[1].of([camera, ...unused(6), this.grid.buffer, lights.buffer]));
    pass.dispatchWorkgroups(ACROSS / WORKGROUP_SIZE, DOWN / WORKGROUP_SIZE, SLICES / WORKGROUP_SIZE);
    pass.end();
  }

  dispose(): void {
    this.grid.dispose();
    this.gpu.free(this.buffer);
  }

  private grow(blocks: number): void {
    const limit = Math.floor(this.gpu.device.limits.maxStorageBufferBindingSize / BLOCK_BYTES);
    if (blocks > limit) throw new HelioError('LIMIT_EXCEEDED', `a view is lit by up to ${limit * BLOCK_LIGHTS} lights`);
    this.gpu.free(this.buffer);
    this.buffer = this.gpu.createBuffer('light clusters', blocks * BLOCK_BYTES, BufferUsage.STORAGE);
  }
}
