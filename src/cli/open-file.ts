import { HelioError, quote } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { JsonObject } from '../base/json.ts';
import { UsdAsset } from '../formats/usd/asset.ts';
import { captureFragment } from '../graph/fragments/capture.ts';
import { animationsOf } from '../scene/animation/stores.ts';
import { Asset } from '../scene/asset.ts';
import { tagsOf } from '../scene/components/tags.ts';
import { Scene } from '../scene/scene.ts';
import { type OpenOptions, readFile } from './readers.ts';
import { printWarning, showProgress } from './terminal.ts';
import { listSelections, showMaterialVariants } from './variants.ts';

export type { OpenOptions };

/** A file of any format, as the commands see it. A node's index is its place in `nodes`. */
export interface OpenedFile {
  /** Its roots are the file's top nodes, so that paths are in the file's own terms. */
  readonly scene: Scene;
  /** Depth first. */
  readonly nodes: Int32Array;
  /** An index, or −1. */
  readonly parent: Int32Array;
  /** What the file numbers each node; −1 for a GPU instance, which is no node of the file. */
  readonly sourceIndex: Int32Array;
  /** The indices of the nodes that have a camera, in the order of the file's cameras. */
  readonly cameras: readonly number[];
  readonly totals: Readonly<Record<'meshes' | 'geometries' | 'materials' | 'textures' | 'animations', number>>;
  readonly warnings: readonly string[];
  /** All that `--variant` can choose. */
  readonly variants: readonly string[];
  /** Whether the nodes' ids are the file's. If it has none, they are new with each load. */
  readonly hasIds: boolean;
  /** Whether what is hidden counts in its figures. In USD, it is no part of a stage's bounds. */
  readonly countsHidden: boolean;
  /** Of an imported file as a whole. */
  readonly metadata: JsonObject | null;
}

/** A saved scene has no list of cameras. Its first is the one with this tag, else the first in the tree. */
export const MAIN_CAMERA = 'main-camera';

/** Loads a file into a scene of its own, and prints its warnings to stderr. */
export async function openFile(path: string, options: OpenOptions = {}): Promise<OpenedFile> {
  const { onProgress, end } = showProgress(process.stderr);
  const loaded = await readFile(path, { ...options, onProgress })
    .catch((error) => {
      throw error instanceof HelioError ? new HelioError(error.code, withFlags(error.detail), { cause: error }) : error;
    })
    .finally(end);
  if (options.findRepeats && !(loaded instanceof Asset))
    loaded.warnings.push('--find-repeats does nothing for a saved scene or a tileset; convert it to .glb first');
  const opened = loaded instanceof Asset ? openAsset(loaded) : openScene(loaded.scene, loaded.warnings);
  const variants =
    loaded instanceof UsdAsset
      ? listSelections(loaded.variantSets)
      : showMaterialVariants(opened.scene, options.variant ?? []);
  for (const warning of opened.warnings) printWarning(withFlags(warning));
  return { ...opened, variants };
}

function openAsset(asset: Asset): Omit<OpenedFile, 'variants'> {
  const scene = new Scene();
  const root = scene.instantiate(asset);
  const metadata = scene.metadata.get(root);
  handDownAnimation(scene, root);
  for (const top of scene.getChildren(root)) scene.setParent(top, null);
  scene.destroyNode(root);
  const { content, warnings } = asset;
  const { camera, sourceIndex } = content.nodes;
  const tree = depthFirst(scene);
  const cameras = camerasOf(scene, tree.nodes).sort((a, b) => camera[a] - camera[b]);
  const totals = {
    meshes: content.meshes.length,
    geometries: content.geometries.length,
    materials: content.materials.length,
    textures: content.textures.length,
    animations: content.clips.length,
  };
  return {
    scene,
    ...tree,
    sourceIndex,
    cameras,
    totals,
    warnings,
    hasIds: content.nodes.ids !== null,
    metadata,
    countsHidden: !(asset instanceof UsdAsset),
  };
}

/** The root of the copy goes, so the file's first node takes its clips. */
function handDownAnimation(scene: Scene, root: NodeHandle): void {
  const animation = animationsOf(scene).get(root);
  const [first] = scene.getChildren(root);
  if (!animation || first === undefined) return;
  // They are then changed where they are, not copied for that one node's subtree.
  for (const material of animation.materials) if (material !== null) scene.materials.keep(material);
  animationsOf(scene).set(first, animation);
}

function openScene(scene: Scene, fileWarnings: readonly string[]): Omit<OpenedFile, 'variants'> {
  const tree = depthFirst(scene);
  const totals = {
    meshes: scene.meshes.count,
    geometries: scene.geometries.count,
    materials: scene.materials.count,
    textures: scene.textures.count,
    animations: scene.clips.count,
  };
  const warnings = [...fileWarnings, ...missingResources(scene)];
  let own = 0;
  const sourceIndex = tree.nodes.map((node) => (scene.stages.graph.gpuInstances.has(node) ? -1 : own++));
  const isMain = (index: number): number => +tagsOf(scene).has(tree.nodes[index], MAIN_CAMERA);
  const cameras = camerasOf(scene, tree.nodes).sort((a, b) => isMain(b) - isMain(a));
  return { scene, ...tree, sourceIndex, cameras, totals, warnings, hasIds: true, metadata: null, countsHidden: true };
}

/** Only the program that wrote a uri knows what it means. */
function missingResources(scene: Scene): string[] {
  const missing = [...scene.stages.graph.library.tables].flatMap(([kind, table]) =>
    table.handles().flatMap((handle) => {
      const name = table.getUri(handle) ?? table.getId(handle);
      return table.getState(handle) === 'ready' ? [] : `the ${kind} ${quote(name)} is not embedded in the file`;
    }),
  );
  return missing.length > 1 ? [`${missing[0]} (and ${missing.length - 1} more like it)`] : missing;
}

/** A loader's advice names its options, which the command line spells as flags. */
function withFlags(message: string): string {
  return message
    .replace('set allowOutsideFolder', 'add --allow-outside-folder')
    .replace('set allowNetwork', 'add --allow-network')
    .replace('set acceptEdits', 'add --accept-edits');
}

const camerasOf = (scene: Scene, nodes: Int32Array): number[] =>
  [...nodes.keys()].filter((index) => scene.cameras.has(nodes[index]));

function depthFirst(scene: Scene): Pick<OpenedFile, 'nodes' | 'parent'> {
  const { nodes, parent } = captureFragment(scene.stages.graph, 0);
  return { nodes, parent };
}
