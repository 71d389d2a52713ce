import type { GpuContext, Resources } from '../device/gpu-context.ts';

/** Of every one-dimensional compute shader here. With 65,535 workgroups it covers 8 million threads. */
export const WORKGROUP_SIZE = 128;

/** A compute shader, compiled when it is first run unless `warmUp` was quicker. */
export class ComputeShader {
  readonly label: string;
  readonly gpu: GpuContext;
  private readonly code: string;
  private readonly entryPoint: string;
  private compiled: GPUComputePipeline | null = null;

  constructor(gpu: GpuContext, label: string, code: string, entryPoint: string) {
    this.gpu = gpu;
    this.label = label;
    this.code = code;
    this.entryPoint = entryPoint;
  }

  get pipeline(): GPUComputePipeline {
    this.compiled ??= this.gpu.device.createComputePipeline(this.describe());
    return this.compiled;
  }

  /** Compiles it in the background. A failure is left for its first run to report. */
  async warmUp(): Promise<void> {
    if (this.compiled) return;
    const pipeline = await this.gpu.device.createComputePipelineAsync(this.describe()).catch(() => null);
    this.compiled ??= pipeline;
  }

  bind(resources: Resources): GPUBindGroup {
    return this.gpu.createBindGroup(this.label, this.pipeline.getBindGroupLayout(0), resources);
  }

  private describe(): GPUComputePipelineDescriptor {
    const { label, code, entryPoint } = this;
    const module = this.gpu.device.createShaderModule({ label, code });
    return { label, layout: 'auto', compute: { module, entryPoint } };
  }
}

/** One use of a shader. It keeps its bind group for as long as the resources are the same. */
export class ComputeStep {
  private readonly shader: ComputeShader;
  private resources: Resources = [];
  private group: GPUBindGroup | null = null;

  constructor(shader: ComputeShader) {
    this.shader = shader;
  }

  /** Runs at least `threads` threads. */
  dispatch(pass: GPUComputePassEncoder, resources: Resources, threads: number): void {
    if (!this.group || resources.some((each, i) => each !== this.resources[i])) {
      this.group = this.shader.bind(resources);
      this.resources = resources;
    }
    pass.setPipeline(this.shader.pipeline);
    pass.setBindGroup(0, this.group);
    pass.dispatchWorkgroups(Math.ceil(threads / WORKGROUP_SIZE));
  }

  /** `dispatch`, in a submission of its own. */
  run(resources: Resources, threads: number): void {
    this.shader.gpu.compute(this.shader.label, (pass) => this.dispatch(pass, resources, threads));
  }
}
