import { Stage } from './flags.ts';

/** Bind groups by number, from the one that changes least. WebGPU promises four, which leaves one for lights. */
export const Group = { INSTANCES: 0, VIEW: 1, MATERIAL: 2 } as const;

export interface Layouts {
  readonly instances: GPUBindGroupLayout;
  readonly view: GPUBindGroupLayout;
  readonly material: GPUBindGroupLayout;
}

export function createLayouts(device: GPUDevice): Layouts {
  const layout = (label: string, entries: Omit<GPUBindGroupLayoutEntry, 'binding'>[]) =>
    device.createBindGroupLayout({ label, entries: entries.map((entry, binding) => ({ binding, ...entry })) });
  const column = { visibility: Stage.VERTEX, buffer: { type: 'read-only-storage' } } as const;
  const sampledTexture = [
    { visibility: Stage.FRAGMENT, texture: {} },
    { visibility: Stage.FRAGMENT, sampler: {} },
  ];
  return {
    instances: layout('instances', [column, column, column]),
    view: layout('view', [
      { visibility: Stage.VERTEX | Stage.FRAGMENT, buffer: {} },
      { visibility: Stage.VERTEX, buffer: { hasDynamicOffset: true } },
    ]),
    material: layout('material', [{ visibility: Stage.FRAGMENT, buffer: {} }, ...sampledTexture, ...sampledTexture]),
  };
}
