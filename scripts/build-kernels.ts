// Compiles the AssemblyScript kernels, and embeds them in a module so that a `Scene` needs no fetch.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';

const folder = fileURLToPath(new URL('../src/kernels/', import.meta.url));
const flags = '-O3 --enable simd --runtime stub --importMemory --noExportMemory --noAssert --memoryBase 16';
let binary: Uint8Array | undefined;

const { error, stderr } = await asc.main(
  ['simd/index.ts', '--baseDir', folder, '-o', 'out.wasm', ...flags.split(' ')],
  {
    writeFile(_name, contents) {
      if (contents instanceof Uint8Array) binary = contents;
    },
  },
);
if (error || !binary) throw new Error(`The kernels did not compile:\n${stderr.toString()}`);

const base64 = Buffer.from(binary).toString('base64');
writeFileSync(`${folder}simd-binary.generated.ts`, `export const SIMD_BINARY: string = '${base64}';\n`);
