import { TextureUsage } from './device/flags.ts';
import { DEPTH_FORMAT, LIGHT_FORMAT } from './device/formats.ts';
import type { GpuContext } from './device/gpu-context.ts';
import { createLayouts, type Layouts } from './device/layouts.ts';
import { Environments } from './environment/environments.ts';
import { createAssignShader } from './lights/clusters.ts';
import { Programs } from './materials/programs.ts';
import { ScreenPipelines } from './passes/screen-pipelines.ts';
import { DrawSupplies } from './paths/draw-supplies.ts';
import type { ComputeShader } from './tables/compute-step.ts';
import type { GpuTexture } from './textures/gpu-textures.ts';
import { ImageUploader } from './textures/image-uploader.ts';

/** What is bound in place of a texture that is absent or not ready. */
interface StandIns {
  readonly white: GpuTexture;
  readonly black: GpuTexture;
  /** A normal that is not bent. */
  readonly flat: GpuTexture;
  readonly shadowMaps: GPUTextureView;
  readonly probeMaps: GPUTextureView;
}

/** What the scenes and views on one device share. */
export class Supplies {
  readonly gpu: GpuContext;
  readonly layouts: Layouts;
  readonly draws: DrawSupplies;
  readonly programs: Programs;
  readonly screen: ScreenPipelines;
  readonly imageUploader: ImageUploader;
  readonly environments: Environments;
  readonly shadowSampler: GPUSampler;
  readonly standIns: StandIns;
  readonly assignLights: ComputeShader;
  private isWarm = false;
  private programsForRows: Programs | null = null;

  constructor(gpu: GpuContext) {
    const { device } = gpu;
    this.gpu = gpu;
    this.layouts = createLayouts(device);
    this.draws = new DrawSupplies(gpu);
    this.programs = new Programs(gpu, this.draws.layout, this.layouts);
    this.screen = new ScreenPipelines(device, this.layouts);
    this.imageUploader = new ImageUploader(gpu);
    this.environments = new Environments(gpu);
    this.assignLights = createAssignShader(gpu);
    this.shadowSampler = device.createSampler({ compare: 'greater-equal', minFilter: 'linear', magFilter: 'linear' });

    const sampler = device.createSampler();
    const plain = (label: string, ...rgb: number[]) => {
      const image = { width: 1, height: 1, pixels: Uint8Array.of(...rgb, 255) };
      return { view: this.imageUploader.upload(label, image, 'rgba8unorm').createView(), sampler };
    };
    const empty = (label: string, format: GPUTextureFormat, dimension: GPUTextureViewDimension) =>
      gpu
        .createTexture({ label, size: [1, 1, 6], format, usage: TextureUsage.TEXTURE_BINDING })
        .createView({ dimension });
    this.standIns = {
      white: plain('white', 255, 255, 255),
      black: plain('black', 0, 0, 0),
      flat: plain('flat', 128, 128, 255),
      shadowMaps: empty('no shadows', DEPTH_FORMAT, '2d-array'),
      probeMaps: empty('no probes', LIGHT_FORMAT, 'cube-array'),
    };
  }

  /** For instance sets and data layers. */
  get rowPrograms(): Programs {
    this.programsForRows ??= new Programs(this.gpu, this.draws.rows.layout, this.layouts, true);
    return this.programsForRows;
  }

  /** Compiles the compute shaders that a later frame would stall on: when the scene grows large, or gains lights. */
  warmUp(): void {
    if (this.isWarm) return;
    this.isWarm = true;
    const { instanceUploader, scatterWords, expandRuns, culling } = this.draws;
    const shaders = [instanceUploader.shader, scatterWords, expandRuns, this.assignLights, ...Object.values(culling)];
    for (const shader of shaders) shader.warmUp();
  }
}
