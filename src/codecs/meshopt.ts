import type { MeshoptDecoder } from 'meshoptimizer/decoder';
import { startCodec } from './start-codec.ts';

export type Meshopt = typeof MeshoptDecoder;

export function startMeshopt(): Promise<Meshopt> {
  return startCodec('meshopt', async () => {
    const { MeshoptDecoder: decoder } = await import('meshoptimizer/decoder');
    if (!decoder.supported) throw new Error('there is no WebAssembly');
    await decoder.ready;
    return decoder;
  });
}
