import type { GpuContext } from './gpu-context.ts';

type Resource = GPUBuffer | GPUTextureView | GPUSampler;

/** A bind group that is made again only when one of its resources is replaced. */
export class Bindings {
  private readonly gpu: GpuContext;
  private readonly label: string;
  private readonly layout: GPUBindGroupLayout;
  private resources: readonly (Resource | null)[] = [];
  private group: GPUBindGroup | null = null;

  constructor(gpu: GpuContext, label: string, layout: GPUBindGroupLayout) {
    this.gpu = gpu;
    this.label = label;
    this.layout = layout;
  }

  /** By binding number; null for a number that the layout lacks. */
  of(resources: readonly (Resource | null)[]): GPUBindGroup {
    if (this.group && resources.every((each, i) => each === this.resources[i])) return this.group;
    // The page of a very large geometry may have its indices past what one binding holds.
    const limit = this.gpu.device.limits.maxStorageBufferBindingSize;
    const entries = resources.flatMap((each, binding) =>
      each ? { binding, resource: 'size' in each ? { buffer: each, size: Math.min(each.size, limit) } : each } : [],
    );
    this.resources = resources;
    this.group = this.gpu.device.createBindGroup({ label: this.label, layout: this.layout, entries });
    return this.group;
  }
}
