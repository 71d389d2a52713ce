import { CAMERA_FLOATS } from '../camera/camera-uniform.ts';
import { TextureUsage } from '../device/flags.ts';
import { DEPTH_FORMAT } from '../device/formats.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { Uniform } from '../device/uniform.ts';

/** One layer, and the camera that draws it. */
export interface ShadowMap {
  readonly target: GPUTextureView;
  readonly camera: Uniform;
  readonly group: GPUBindGroup;
}

/** Shadow maps of one size, as the layers of a texture. */
export class MapArray {
  /** Null while there are none. */
  view: GPUTextureView | null = null;
  readonly maps: ShadowMap[] = [];
  private readonly gpu: GpuContext;
  private readonly label: string;
  private readonly cameraLayout: GPUBindGroupLayout;
  private texture: GPUTexture | null = null;

  constructor(gpu: GpuContext, label: string, cameraLayout: GPUBindGroupLayout) {
    this.gpu = gpu;
    this.label = label;
    this.cameraLayout = cameraLayout;
  }

  /** Makes room for `count` maps. Returns whether that lost what the maps held. */
  reserve(size: number, count: number): boolean {
    const { gpu, label } = this;
    if (count === 0 || (this.texture?.width === size && this.maps.length >= count)) return false;
    this.dispose();
    const usage = TextureUsage.RENDER_ATTACHMENT | TextureUsage.TEXTURE_BINDING;
    this.texture = gpu.createTexture({ label, size: [size, size, count], format: DEPTH_FORMAT, usage });
    this.view = this.texture.createView({ dimension: '2d-array' });
    for (let layer = 0; layer < count; layer++) {
      const target = this.texture.createView({ dimension: '2d', baseArrayLayer: layer, arrayLayerCount: 1 });
      const camera = new Uniform(gpu, `${label}: camera ${layer}`, CAMERA_FLOATS);
      const group = gpu.createBindGroup(camera.buffer.label, this.cameraLayout, [camera.buffer]);
      this.maps.push({ target, camera, group });
    }
    return true;
  }

  /** It can be used again afterwards. */
  dispose(): void {
    for (const { camera } of this.maps.splice(0)) camera.dispose();
    this.gpu.free(this.texture);
    this.texture = this.view = null;
  }
}
