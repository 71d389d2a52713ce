import { HelioError, invalid } from '../../base/errors.ts';
import type { RowLayout } from '../../view/bulk-feed.ts';
import type { Stop } from '../../view/explain/explanation.ts';
import { BufferUsage } from '../device/flags.ts';

/** What `renderer.setRows` was given for one node. */
export interface GivenRows {
  readonly buffer: GPUBuffer;
  /** Its first word is how many of the rows to draw. */
  readonly counter: GPUBuffer | null;
}

export const NO_BUFFER: Stop = {
  reason: 'resource-pending',
  message: 'its rows are in a GPU buffer, and renderer.setRows has not given this device one',
};

export function checkGivenRows(given: GivenRows, { count, stride }: RowLayout, device: GPUDevice): GivenRows {
  const { buffer, counter } = given;
  const bytes = count * stride * 4;
  const limit = device.limits.maxStorageBufferBindingSize;
  if (!(buffer?.usage & BufferUsage.STORAGE)) throw invalid('buffer', 'a GPUBuffer with the usage STORAGE', buffer);
  if (buffer.size < bytes) throw invalid('the size of the buffer', `the ${bytes} bytes of its rows`, buffer.size);
  if (bytes > limit) throw new HelioError('LIMIT_EXCEEDED', `the rows take ${bytes} bytes, and a binding ${limit}`);
  if (counter !== null && !(counter.usage & BufferUsage.COPY_SRC && counter.size >= 4)) {
    throw invalid('counter', 'a GPUBuffer of 4 bytes or more, with the usage COPY_SRC', counter);
  }
  return given;
}
