import { loadGltf } from 'helio-scene/gltf';
import { sampleFile, splitGlb } from '../../gltf-builder.ts';
import { jsonText, mutateBytes, mutateFile, mutateJson, mutateJsonText } from '../mutate.ts';
import { refusedOrUsable, useAsset } from '../oracle.ts';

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

const MUTATORS = { glb: mutateGlb, gltf: mutateJsonText, bin: mutateBytes };

export default {
  seeds: () => [{ 'a.glb': sampleFile().glb() }, { 'a.gltf': sampleFile().gltf() }],
  mutate: (bytes, random, path) => mutateFile(bytes, random, MUTATORS[path.split('.').at(-1)]),
  run: (url, bytes) => refusedOrUsable(() => loadGltf(bytes, { baseUrl: url }), useAsset),
};
