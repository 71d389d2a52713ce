import cameraSource from '../camera/camera.wgsl';
import { DEPTH_FORMAT } from '../device/formats.ts';
import type { Layouts } from '../device/layouts.ts';
import { OVER } from '../materials/pipeline-key.ts';
import compositeSource from './composite.wgsl';
import lookSource from './look.wgsl';
import skySource from './sky.wgsl';

/** The pipelines that cover a picture with one triangle. They are small, and each is compiled on its first use. */
export class ScreenPipelines {
  readonly emptyGroup: GPUBindGroup;
  private readonly emptyLayout: GPUBindGroupLayout;
  private readonly device: GPUDevice;
  private readonly layouts: Layouts;
  private readonly made = new Map<string, GPURenderPipeline>();

  constructor(device: GPUDevice, layouts: Layouts) {
    this.device = device;
    this.layouts = layouts;
    this.emptyLayout = device.createBindGroupLayout({ entries: [] });
    this.emptyGroup = device.createBindGroup({ layout: this.emptyLayout, entries: [] });
  }

  /** It takes the lighting as bind group 1, and `emptyGroup` as group 0. */
  sky(format: GPUTextureFormat, sampleCount: number): GPURenderPipeline {
    const { device } = this;
    return this.of(`sky, ${format} × ${sampleCount}`, cameraSource + lookSource + skySource, (module) => ({
      layout: device.createPipelineLayout({ bindGroupLayouts: [this.emptyLayout, this.layouts.lighting] }),
      fragment: { module, targets: [{ format }] },
      depthStencil: { format: DEPTH_FORMAT, depthCompare: 'greater-equal', depthWriteEnabled: false },
      multisample: { count: sampleCount },
    }));
  }

  copyColor(format: GPUTextureFormat): GPURenderPipeline {
    return this.of(`copy colour, ${format}`, compositeSource, (module) => ({
      layout: 'auto',
      fragment: { module, entryPoint: 'copyColor', targets: [{ format, blend: OVER }] },
    }));
  }

  copyDepth(sampleCount: number): GPURenderPipeline {
    return this.of(`copy depth × ${sampleCount}`, compositeSource, (module) => ({
      layout: 'auto',
      fragment: { module, entryPoint: sampleCount > 1 ? 'resolveDepth' : 'copyDepth', targets: [] },
      depthStencil: { format: DEPTH_FORMAT, depthCompare: 'always', depthWriteEnabled: true },
    }));
  }

  private of(
    label: string,
    code: string,
    describe: (module: GPUShaderModule) => Omit<GPURenderPipelineDescriptor, 'vertex'>,
  ): GPURenderPipeline {
    let pipeline = this.made.get(label);
    if (!pipeline) {
      const module = this.device.createShaderModule({ label, code });
      pipeline = this.device.createRenderPipeline({ label, vertex: { module }, ...describe(module) });
      this.made.set(label, pipeline);
    }
    return pipeline;
  }
}
