import type { HelioError } from '../../base/errors.ts';
import type { DrawList, InstanceSource } from '../../view/render-feed.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import type { Layouts } from '../device/layouts.ts';
import { GpuGeometries } from './gpu-geometries.ts';
import { GpuInstances } from './gpu-instances.ts';
import { GpuMaterials, type StandIns, sampledSlots } from './gpu-materials.ts';
import { GpuTextures } from './gpu-textures.ts';
import { ImageUploader } from './image-uploader.ts';
import { InstanceUploader } from './instance-uploader.ts';

/** What the scenes of one renderer share. */
export interface SceneSupplies {
  readonly gpu: GpuContext;
  readonly layouts: Layouts;
  readonly instanceUploader: InstanceUploader;
  readonly imageUploader: ImageUploader;
  readonly standIns: StandIns;
  readonly onError: (error: HelioError) => void;
}

export function createSceneSupplies(
  gpu: GpuContext,
  layouts: Layouts,
  onError: SceneSupplies['onError'],
): SceneSupplies {
  const imageUploader = new ImageUploader(gpu);
  const sampler = gpu.device.createSampler();
  const plain = (label: string, level: number) => {
    const image = { width: 1, height: 1, pixels: Uint8Array.of(level, level, level, 255) };
    return { view: imageUploader.upload(label, image).createView(), sampler };
  };
  const standIns = { white: plain('white', 255), black: plain('black', 0) };
  return { gpu, layouts, instanceUploader: new InstanceUploader(gpu), imageUploader, standIns, onError };
}

/**
 * The GPU's copy of one scene. A resource goes up on its first draw and is freed when the scene lets
 * go of it. Nothing lives only here, so all of it can be built again.
 */
export class GpuScene {
  readonly instances: GpuInstances;
  readonly geometries: GpuGeometries;
  readonly materials: GpuMaterials;
  private readonly textures: GpuTextures;
  private readonly source: InstanceSource;
  private readonly stopListening: () => void;

  constructor(supplies: SceneSupplies, source: InstanceSource) {
    const { gpu, layouts } = supplies;
    this.source = source;
    this.instances = new GpuInstances(gpu, layouts.instances, supplies.instanceUploader, source);
    this.geometries = new GpuGeometries(gpu);
    this.textures = new GpuTextures(gpu, supplies.imageUploader, supplies.onError);
    this.materials = new GpuMaterials(gpu, layouts.material, supplies.standIns, source, this.textures);
    this.stopListening = source.onRelease((value) => {
      this.geometries.release(value);
      this.materials.release(value);
      this.textures.release(value);
    });
  }

  /** Starts decoding the images that `draws` show, and gives those still to wait for. */
  requestTextures({ bins, drawCount }: DrawList): Promise<void>[] {
    const materials = new Set(bins.slice(0, drawCount).map((bin) => bin.material));
    return [...materials].flatMap(sampledSlots).flatMap((slot) => {
      const texture = this.source.texture(slot.texture);
      return (texture && this.textures.request(texture)) ?? [];
    });
  }

  dispose(): void {
    this.stopListening();
    this.instances.dispose();
    this.geometries.dispose();
    this.materials.dispose();
    this.textures.dispose();
  }
}
