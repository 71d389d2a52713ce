import Box from '@lucide/icons/icons/box';
import Boxes from '@lucide/icons/icons/boxes';
import CircleDot from '@lucide/icons/icons/circle-dot';
import Component from '@lucide/icons/icons/component';
import Folder from '@lucide/icons/icons/folder';
import Lightbulb from '@lucide/icons/icons/lightbulb';
import Video from '@lucide/icons/icons/video';
import type { NodeHandle, Scene } from 'helio-scene';
import { getType } from 'helio-scene/cad';
import { chunksOf } from 'helio-scene/chunks';
import { getLinks } from 'helio-scene/debug';
import { prefabsOf } from 'helio-scene/edit';
import { useInspector, useScene } from '../state/context.ts';
import { countOf, shortened } from '../ui/format.ts';
import { Icon, type IconData } from '../ui/icon.tsx';

const ICONS = {
  camera: Video,
  light: Lightbulb,
  mesh: Box,
  chunk: Boxes,
  instance: Component,
  group: Folder,
  node: CircleDot,
};

function kindOf(scene: Scene, node: NodeHandle): keyof typeof ICONS {
  if (scene.cameras.has(node)) return 'camera';
  if (scene.lights.has(node)) return 'light';
  if (scene.meshRenderers.has(node)) return 'mesh';
  if (chunksOf(scene).has(node)) return 'chunk';
  if (prefabsOf(scene).of(node) !== null) return 'instance';
  return getLinks(scene).firstChild(node) === null ? 'node' : 'group';
}

/** The node's name; or if it has none, what it is. */
export function labelOf(scene: Scene, node: NodeHandle): string {
  if (!scene.has(node)) return 'Deleted node';
  const mesh = scene.getMesh(node);
  const meshName = mesh !== null && scene.meshes.getState(mesh) === 'ready' && scene.meshes.get(mesh).name;
  return shortened(scene.getName(node) || meshName || getType(scene, node) || `Unnamed ${kindOf(scene, node)}`);
}

/** For the label of an edit: one node's name, or how many there are. */
export const labelOfAll = (scene: Scene, nodes: readonly NodeHandle[]): string =>
  nodes.length === 1 ? shortened(labelOf(scene, nodes[0]), 40) : countOf(nodes.length, 'node');

export function NodeIcon({ scene, node }: { scene: Scene; node: NodeHandle }) {
  const kind = kindOf(scene, node);
  return (
    <span class={`kind kind-${kind}`}>
      <Icon of={ICONS[kind] as IconData} />
    </span>
  );
}

/** A node's name, which selects it. */
export function NodeLink({ node }: { node: NodeHandle }) {
  const { selection } = useInspector();
  const scene = useScene();
  if (!scene.has(node)) return <span class="muted">Deleted node</span>;
  return (
    <button type="button" class="link clip" title="Select" onClick={() => scene.has(node) && selection.set([node])}>
      {labelOf(scene, node)}
    </button>
  );
}
