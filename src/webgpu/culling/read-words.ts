import { MAP_MODE_READ } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';

/**
 * Fills `staging` from a buffer as the commands submitted so far leave it, and gives a copy. Null if the device is
 * lost, or `staging` freed, before that is done.
 */
export async function readWords(
  { device }: GpuContext,
  source: GPUBuffer,
  offset: number,
  staging: GPUBuffer,
): Promise<Uint32Array | null> {
  const encoder = device.createCommandEncoder({ label: staging.label });
  encoder.copyBufferToBuffer(source, offset, staging, 0, staging.size);
  device.queue.submit([encoder.finish()]);
  try {
    await staging.mapAsync(MAP_MODE_READ);
    const words = new Uint32Array(staging.getMappedRange().slice(0));
    staging.unmap();
    return words;
  } catch {
    return null;
  }
}
