import { saveScene } from '../formats/helio/index.ts';
import { writeWhole } from '../formats/write-whole.ts';
import type { Scene } from '../scene/scene.ts';
import { MAIN_CAMERA, type OpenOptions, openFile } from './open-file.ts';

type Writer = (scene: Scene) => Promise<Uint8Array>;

/** By the end of the output's name. Another exporter is one more entry. */
const WRITERS: Readonly<Record<string, Writer>> = {
  '.helio': (scene) => saveScene(scene),
  '.helio.jsonl': (scene) => saveScene(scene, { encoding: 'text' }),
};

export const WRITABLE = Object.keys(WRITERS);

export const writerFor = (path: string): Writer | undefined =>
  Object.entries(WRITERS).find(([extension]) => path.toLowerCase().endsWith(extension))?.[1];

/** `output` must have a writer. It may be the input itself. */
export async function runConvert(input: string, output: string, options: OpenOptions): Promise<void> {
  const { scene, nodes, cameras } = await openFile(input, options);
  if (cameras.some((index) => index < cameras[0])) scene.tags.add(nodes[cameras[0]], MAIN_CAMERA);
  await writeWhole(output, await (writerFor(output) as Writer)(scene));
}
