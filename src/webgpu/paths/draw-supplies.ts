import type { RowSupplies } from '../bulk/row-supplies.ts';
import { type CullingShaders, createCullingShaders } from '../culling/shaders.ts';
import { Stage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import expandSource from '../draws/expand-runs.wgsl';
import { rowCode } from '../draws/row-code.ts';
import { InstanceUploader } from '../instances/instance-uploader.ts';
import { ComputeShader } from '../tables/compute-step.ts';
import scatterSource from '../tables/scatter-words.wgsl';

const BINDINGS = 8;

/** What the draws of one renderer share. */
export class DrawSupplies {
  readonly gpu: GpuContext;
  /** Of bind group 0, which vertex.wgsl declares. */
  readonly layout: GPUBindGroupLayout;
  readonly instanceUploader: InstanceUploader;
  readonly scatterWords: ComputeShader;
  readonly expandRuns: ComputeShader;
  readonly culling: CullingShaders;
  private readonly entries: GPUBindGroupLayoutEntry[];
  private forRows: RowSupplies | null = null;

  constructor(gpu: GpuContext) {
    this.gpu = gpu;
    const buffer = { type: 'read-only-storage' } as const;
    const entries = Array.from({ length: BINDINGS }, (_, binding) => ({ binding, visibility: Stage.VERTEX, buffer }));
    this.entries = entries;
    this.layout = gpu.device.createBindGroupLayout({ label: 'vertices', entries });
    this.instanceUploader = new InstanceUploader(gpu);
    this.scatterWords = new ComputeShader(gpu, 'scatter words', scatterSource, 'scatter');
    this.expandRuns = new ComputeShader(gpu, 'list clusters', expandSource, 'expand');
    this.culling = createCullingShaders(gpu);
  }

  get rows(): RowSupplies {
    this.forRows ??= new rowCode.loaded.RowSupplies(this.gpu, this.entries);
    return this.forRows;
  }
}
