// Compiles the AssemblyScript kernels, and embeds them in a module so that a `Scene` needs no fetch.

import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';
import { textFromBytes } from '../src/kernels/simd-text.ts';

const folder = fileURLToPath(new URL('../src/kernels/', import.meta.url));
const flags = '-O3 --enable simd --runtime stub --importMemory --noExportMemory --noAssert';

async function embed(entry: string, output: string, name: string, more = '--memoryBase 16'): Promise<void> {
  const options = `${flags} ${more}`.split(' ');
  let binary: Uint8Array | undefined;
  const { error, stderr } = await asc.main([entry, '--baseDir', folder, '-o', 'out.wasm', ...options], {
    writeFile(_name, contents) {
      if (contents instanceof Uint8Array) binary = contents;
    },
  });
  if (error || !binary) throw new Error(`The kernels did not compile:\n${stderr.toString()}`);
  writeFileSync(folder + output, `export const ${name}: string = ${JSON.stringify(textFromBytes(binary))};\n`);
}

await embed('simd/index.ts', 'binary.generated.ts', 'SIMD_BINARY');
// It shares a memory with the first, so it must hold no constant data: that would overwrite the first's.
await embed('simd/animation/index.ts', 'animation/binary.generated.ts', 'ANIMATION_BINARY');
// Its constant data lies in the upper half of the bytes that a heap reserves, and the first's in the lower.
await embed(
  'simd/threads/index.ts',
  'threads/binary.generated.ts',
  'THREADS_BINARY',
  '--memoryBase 512 --enable threads',
);
