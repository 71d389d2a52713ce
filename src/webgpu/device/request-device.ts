import { HelioError } from '../../base/errors.ts';
import { importPeer, inNode } from '../../codecs/optional-peer.ts';

/** Held for good: Dawn crashes the process if it is collected while anything that it made is alive. */
let dawn: GPU | undefined;

async function findWebGpu(): Promise<GPU> {
  if (globalThis.navigator?.gpu) return navigator.gpu;
  if (!inNode()) {
    const why = globalThis.isSecureContext ? 'this browser has none' : 'it is offered only over HTTPS or on localhost';
    throw new HelioError('UNSUPPORTED', `the renderer needs WebGPU, and ${why}`);
  }
  const { create } = await importPeer<{ create(flags: string[]): GPU }>('webgpu', 'drawing in Node');
  dawn ??= create([]);
  return dawn;
}

/** Null where there is WebGPU but nothing for it to draw with. */
export async function requestAdapter(): Promise<GPUAdapter | null> {
  return (await findWebGpu()).requestAdapter({ powerPreference: 'high-performance' });
}

/** A device with the default limits, so that what draws on one machine draws on all. Compression only saves memory. */
export async function requestDevice(): Promise<GPUDevice> {
  const adapter = await requestAdapter();
  if (!adapter) {
    const remedy = dawn
      ? 'with no GPU, start Node with a software Vulkan driver in LD_LIBRARY_PATH and VK_ICD_FILENAMES'
      : 'the GPU or its driver may be blocked in this browser';
    throw new HelioError('UNSUPPORTED', `WebGPU found no adapter; ${remedy}`);
  }
  const compressions = ['texture-compression-bc', 'texture-compression-astc', 'texture-compression-etc2'] as const;
  const requiredFeatures = compressions.filter((name) => adapter.features.has(name));
  return adapter.requestDevice({ label: 'helio', requiredFeatures }).catch((cause: unknown) => {
    throw new HelioError('UNSUPPORTED', `the WebGPU adapter gave no device (${cause})`, { cause });
  });
}
