import type { GpuContext } from '../device/gpu-context.ts';
import { ComputeShader } from '../tables/compute-step.ts';
import cullSource from './cull.wgsl';
import pyramidSource from './depth-pyramid.wgsl';

export type CullingShaders = ReturnType<typeof createCullingShaders>;

export function createCullingShaders(gpu: GpuContext) {
  return {
    choose: new ComputeShader(gpu, 'cull and choose levels', cullSource, 'choose'),
    reveal: new ComputeShader(gpu, 'cull by occlusion', cullSource, 'reveal'),
    layOut: new ComputeShader(gpu, 'write indirect draws', cullSource, 'layOut'),
    fill: new ComputeShader(gpu, 'list instances', cullSource, 'fill'),
    fromDepth: new ComputeShader(gpu, 'depth pyramid from depth', pyramidSource, 'fromDepth'),
    fromSamples: new ComputeShader(gpu, 'depth pyramid from samples', pyramidSource, 'fromSamples'),
    fromLevel: new ComputeShader(gpu, 'depth pyramid level', pyramidSource, 'fromLevel'),
  };
}
