import type { GpuContext, Resources } from './gpu-context.ts';

/** A bind group that is made again only when one of its resources is replaced. */
export class Bindings {
  private readonly gpu: GpuContext;
  private readonly label: string;
  private readonly layout: GPUBindGroupLayout;
  private resources: Resources = [];
  private group: GPUBindGroup | null = null;

  constructor(gpu: GpuContext, label: string, layout: GPUBindGroupLayout) {
    this.gpu = gpu;
    this.label = label;
    this.layout = layout;
  }

  of(resources: Resources): GPUBindGroup {
    if (this.group && resources.every((each, i) => each === this.resources[i])) return this.group;
    this.resources = resources;
    this.group = this.gpu.createBindGroup(this.label, this.layout, resources);
    return this.group;
  }
}
