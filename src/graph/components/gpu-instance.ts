import { checkInteger, checkObject } from '../../base/arguments.ts';

export const GPU_INSTANCE = 'helio.gpuInstance';

/** On a node that stands for one of the instances that a file gave its parent. */
export interface GpuInstance {
  readonly index: number;
}

export const makeGpuInstance = (options: GpuInstance): GpuInstance => ({
  index: checkInteger('index', checkObject('instance', options).index, 0),
});
