import type { Orders } from '../../view/gpu-driven/culling-feed.ts';
import type { Eye } from '../../view/render-feed.ts';
import { CAMERA_FLOATS, packCamera } from '../camera/camera-uniform.ts';
import { cellOf } from '../camera/cells.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { MirroredBuffer } from '../tables/mirrored-buffer.ts';

const PLANES_AT = 36;
const WORDS = PLANES_AT + 16 * 4;

/** `Sight` of cull.wgsl: all that a camera move sends to the GPU's cull. */
export class Sight {
  private readonly uniform: MirroredBuffer;
  private readonly floats = new Float32Array(WORDS);
  private readonly words = new Int32Array(this.floats.buffer);
  private readonly camera = new Float32Array(CAMERA_FLOATS);
  private readonly clipFromEye = this.camera.subarray(0, 16);

  constructor(gpu: GpuContext) {
    this.uniform = new MirroredBuffer(gpu, 'sight', BufferUsage.UNIFORM);
  }

  get buffer(): GPUBuffer {
    return this.uniform.buffer;
  }

  set(eye: Eye, orders: Orders, occludes: boolean, slotCount: number, batchCount: number): void {
    const { floats, words } = this;
    const { position } = eye;
    const { count, values } = orders.volume;
    packCamera(eye, this.camera);
    floats.set(this.clipFromEye);
    for (let axis = 0; axis < 3; axis++) {
      floats[16 + axis] = cellOf(position[axis]);
      floats[20 + axis] = position[axis] - floats[16 + axis];
    }
    words[19] = slotCount;
    words[23] = batchCount;
    floats[24] = eye.height / (eye.maxY - eye.minY);
    floats[25] = eye.near;
    floats[26] = orders.minPixelSize;
    words[27] = +eye.orthographic;
    floats[28] = orders.tolerance;
    floats[29] = orders.tolerance * (1 + orders.hysteresis);
    words[30] = orders.layers;
    words[31] = +orders.castersOnly;
    words[32] = +occludes;
    words[33] = count;
    words[34] = orders.mask ? orders.chunks.length : 0;
    words[35] = orders.mask?.leftOut ?? 0;
    for (let at = 0; at < count * 4; at += 4) {
      let distance = values[at + 3];
      for (let axis = 0; axis < 3; axis++) {
        floats[PLANES_AT + at + axis] = values[at + axis];
        distance += values[at + axis] * position[axis];
      }
      floats[PLANES_AT + at + 3] = distance;
    }
    this.uniform.set(words, WORDS);
  }

  dispose(): void {
    this.uniform.dispose();
  }
}
