import { loadGltf } from 'helio-scene/gltf';
import { encodePng } from '../../../../src/formats/png.ts';
import { sampleFile, splitGlb } from '../../gltf-builder.ts';
import { dracoFile, meshoptFile } from '../../gltf-compressed.ts';
import { jsonText, mutateBytes, mutateFile, mutateJson, mutateJsonText } from '../mutate.ts';
import { refusedOrUsable, useAsset } from '../oracle.ts';
import { animatedFile, paintedFile, repeatedFile } from './gltf-seeds.ts';

/** A chunk of it, with all lengths right. */
export function mutateGlb(bytes, random) {
  let { json, binary } = splitGlb(bytes);
  if (random.chance(0.7)) json = mutateJson(json, random);
  else binary = mutateBytes(binary, random);
  const text = jsonText(json);
  const header = Uint32Array.of(0x46546c67, 2, 28 + text.length + binary.length, text.length, 0x4e4f534a);
  return Buffer.concat([header, text, Uint32Array.of(binary.length, 0x004e4942), binary].map(bytesOf));
}

const bytesOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength);

const MUTATORS = { glb: mutateGlb, gltf: mutateJsonText, bin: mutateBytes, png: mutateBytes };

export default {
  seeds: async () => [
    ...[sampleFile(), animatedFile(), repeatedFile()].map((file) => ({ 'a.glb': file.glb() })),
    { 'a.gltf': sampleFile().gltf() },
    { 'a.gltf': animatedFile().gltf('a b.bin'), 'a b.bin': animatedFile().binary() },
    { 'a.glb': paintedFile().glb(), 'wood.png': await encodePng({ width: 1, height: 1, pixels: new Uint8Array(4) }) },
    { 'a.glb': await dracoFile() },
    { 'a.glb': await meshoptFile() },
  ],
  mutate: (bytes, random, path) => mutateFile(bytes, random, MUTATORS[path.split('.').at(-1)]),
  run: (url, bytes) =>
    refusedOrUsable(() => loadGltf(bytes, { baseUrl: url, findRepeats: bytes.length % 3 === 0 }), useAsset),
};
