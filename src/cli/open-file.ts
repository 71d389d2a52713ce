import { HelioError } from '../base/errors.ts';
import { type LoadGltfOptions, loadGltf } from '../formats/gltf/index.ts';
import type { Asset } from '../scene/asset.ts';
import { Scene } from '../scene/scene.ts';

/** What the command line says about reading a file. */
export type OpenOptions = Pick<LoadGltfOptions, 'allowOutsideFolder' | 'allowNetwork'>;

export interface OpenedFile {
  /** Its roots are the file's top nodes, so that paths are in the file's own terms. */
  readonly scene: Scene;
  readonly asset: Asset;
  /** The handle of each node of the asset. */
  readonly nodes: Int32Array;
}

/** Loads a file into a scene of its own, and prints its warnings to stderr. */
export async function openFile(
  path: string,
  { allowOutsideFolder, allowNetwork }: OpenOptions = {},
): Promise<OpenedFile> {
  const asset = await loadGltf(path, { allowOutsideFolder, allowNetwork }).catch((error) => {
    throw error instanceof HelioError ? new HelioError(error.code, withFlags(error.detail), { cause: error }) : error;
  });
  for (const warning of asset.warnings) process.stderr.write(`warning: ${withFlags(warning)}\n`);

  const scene = new Scene();
  const root = scene.instantiate(asset);
  for (const top of scene.getChildren(root)) scene.setParent(top, null);
  scene.destroyNode(root);
  return { scene, asset, nodes: depthFirst(scene) };
}

/** The loader's advice names its options, which the command line spells as flags. */
function withFlags(message: string): string {
  return message
    .replace('set allowOutsideFolder', 'add --allow-outside-folder')
    .replace('set allowNetwork', 'add --allow-network');
}

function depthFirst(scene: Scene): Int32Array {
  const nodes = new Int32Array(scene.nodeCount);
  const pending = Array.from(scene.getRoots()).reverse();
  for (let count = 0, node = pending.pop(); node !== undefined; node = pending.pop()) {
    nodes[count++] = node;
    const children = scene.getChildren(node);
    for (let i = children.length - 1; i >= 0; i--) pending.push(children[i]);
  }
  return nodes;
}
