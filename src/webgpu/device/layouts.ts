import { Stage } from './flags.ts';

/** Bind group 0 belongs to the draws. Group 1 is one of the first two here, and group 2 the material. */
export interface Layouts {
  /** For a pass that needs no light. */
  readonly camera: GPUBindGroupLayout;
  /** Bindings 0 to 13 of camera.wgsl, look.wgsl, ambient.wgsl, lights.wgsl, direct.wgsl and shadows.wgsl. */
  readonly lighting: GPUBindGroupLayout;
  readonly material: GPUBindGroupLayout;
  /** With the bindings of layers.wgsl too. Its ten textures and the others of a pass are all that a stage may have. */
  readonly layeredMaterial: GPUBindGroupLayout;
}

type Entry = Omit<GPUBindGroupLayoutEntry, 'binding' | 'visibility'> & { visibility?: number };

export function createLayouts(device: GPUDevice): Layouts {
  const layout = (label: string, visibility: number, entries: Entry[]) =>
    device.createBindGroupLayout({
      label,
      entries: entries.map((entry, binding) => ({ binding, visibility, ...entry })),
    });
  const both = Stage.VERTEX | Stage.FRAGMENT;
  const uniform = { buffer: {} };
  const storage: Entry = { buffer: { type: 'read-only-storage' } };
  const depthMaps: Entry = { texture: { sampleType: 'depth', viewDimension: '2d-array' } };
  const fiveSlots = Array<Entry[]>(5)
    .fill([{ texture: {} }, { sampler: {} }])
    .flat();
  const material = [uniform, uniform, ...fiveSlots];
  const layers = [uniform, ...fiveSlots].map((entry) => ({ ...entry, visibility: Stage.FRAGMENT }));
  return {
    camera: layout('camera', both, [uniform]),
    lighting: layout('lighting', Stage.FRAGMENT, [
      { ...uniform, visibility: both },
      uniform,
      { texture: { viewDimension: 'cube' } },
      { sampler: {} },
      { texture: {} },
      { texture: { viewDimension: 'cube-array' } },
      uniform,
      uniform,
      storage,
      storage,
      uniform,
      depthMaps,
      depthMaps,
      { sampler: { type: 'comparison' } },
    ]),
    material: layout('material', both, material),
    layeredMaterial: layout('layered material', both, [...material, ...layers]),
  };
}
