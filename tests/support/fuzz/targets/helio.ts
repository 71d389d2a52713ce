import { loadScene, saveScene } from 'helio-scene/file';
import { sampleAsset } from '../../document-edits.ts';
import { editedScene, joinBinary, linesOf, splitBinary } from '../../saved-files.ts';
import { jsonText, mutateBytes, mutateFile, mutateJson } from '../mutate.ts';
import { refusedOrUsable, useScene } from '../oracle.ts';

/** With a right checksum, so that it reaches the parser. */
function mutateBinary(bytes, random) {
  const { version, json, arrays } = splitBinary(bytes);
  return random.chance(0.7)
    ? joinBinary({ version, text: jsonText(mutateJson(json, random)), arrays })
    : joinBinary({ version, json, arrays: mutateBytes(arrays, random) });
}

/** A line with no checksum counts as written by hand. */
const mutateLines = (bytes, random) =>
  Buffer.concat(mutateJson(linesOf(bytes), random).flatMap((line) => [jsonText(line), Buffer.from('\n')]));

export default {
  async seeds() {
    const asset = await sampleAsset();
    const seeds = [];
    for (const { scene } of [1, 2, 3, 4].map((seed) => editedScene(seed, asset, 60))) {
      seeds.push({ 'a.helio': await saveScene(scene) }, { 'a.jsonl': await saveScene(scene, { encoding: 'text' }) });
    }
    return seeds;
  },
  mutate: (bytes, random, path) => mutateFile(bytes, random, path === 'a.helio' ? mutateBinary : mutateLines),
  run: (_, bytes) => refusedOrUsable(() => loadScene(bytes), useScene),
};
