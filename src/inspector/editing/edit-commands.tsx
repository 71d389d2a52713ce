import Copy from '@lucide/icons/icons/copy';
import CopyPlus from '@lucide/icons/icons/copy-plus';
import Eye from '@lucide/icons/icons/eye';
import EyeOff from '@lucide/icons/icons/eye-off';
import Focus from '@lucide/icons/icons/focus';
import FolderInput from '@lucide/icons/icons/folder-input';
import FolderPlus from '@lucide/icons/icons/folder-plus';
import Plus from '@lucide/icons/icons/plus';
import Trash from '@lucide/icons/icons/trash';
import type { NodeHandle, Scene } from 'helio-scene';
import { getLinks } from 'helio-scene/debug';
import { cloneNode } from 'helio-scene/edit';
import { useState } from 'preact/hooks';
import type { Command } from '../state/commands.ts';
import { useCommands, useInspector } from '../state/context.ts';
import type { InspectorState } from '../state/inspector-state.ts';
import { copyText } from './clipboard.ts';
import { moveSelection, placeAfterStep, placeNodes, refusalToMove, selectedTops } from './move-nodes.ts';
import { labelOfAll } from './node-look.tsx';
import { NodePicker } from './node-picker.tsx';
import { isolateSelection, setShown, showEverything } from './visibility.ts';
import { topmost } from './walk.ts';

/** What the Edit menu and a row's menu offer for the selection. */
export const SELECTION_MENU = [
  ...['view.frame', 'panel.explain', 'edit.copy-path', '-'],
  ...['edit.hide', 'edit.isolate', 'edit.isolate-ghost', 'edit.show-all', '-'],
  ...['edit.rename', 'edit.move', 'edit.group', 'edit.add', 'edit.duplicate', 'edit.delete'],
];

const STEPS = [
  ['up', 'Move up', 'ArrowUp'],
  ['down', 'Move down', 'ArrowDown'],
  ['out', 'Move out of the parent', 'ArrowLeft'],
  ['in', 'Move into the node above', 'ArrowRight'],
] as const;

function editCommands(state: InspectorState, pickParent: () => void): Command[] {
  const { selection } = state;
  const onSelection = { group: 'Edit', enabled: () => selection.size > 0 };
  const named = (verb: string) => `${verb} ${labelOfAll(state.scene, selection.nodes)}`;
  const makeAndSelect = (label: string, make: (scene: Scene) => NodeHandle[]) => {
    let made: NodeHandle[] = [];
    const isDone = state.edit(label, (scene) => {
      made = make(scene);
    });
    if (isDone) selection.set(made);
  };
  const activeIsHidden = () => {
    state.revision.value;
    return selection.active !== null && state.scene.has(selection.active) && !state.scene.getVisible(selection.active);
  };

  const group = (scene: Scene) => {
    const nodes = selectedTops(state);
    const parent = scene.getParent(nodes[0]);
    const node = scene.createNode({ name: 'Group', parent, position: scene.getPosition(nodes[0]) });
    scene.setParent(node, parent, { before: nodes[0] });
    placeNodes(scene, nodes, { parent: node, before: null });
    return [node];
  };
  const duplicate = (scene: Scene, node: NodeHandle) => {
    const copy = cloneNode(scene, node);
    scene.setParent(copy, scene.getParent(node), { before: getLinks(scene).nextSibling(node) });
    return copy;
  };

  return [
    {
      ...onSelection,
      id: 'edit.hide',
      get label() {
        return activeIsHidden() ? 'Show' : 'Hide';
      },
      icon: EyeOff,
      keys: ['H'],
      run: () => setShown(state, selection.nodes, activeIsHidden()),
    },
    {
      ...onSelection,
      id: 'edit.isolate',
      label: 'Isolate',
      icon: Focus,
      keys: ['I'],
      run: () => isolateSelection(state, false),
    },
    {
      ...onSelection,
      id: 'edit.isolate-ghost',
      label: 'Isolate among ghosts',
      keys: ['Shift+H'],
      run: () => isolateSelection(state, true),
    },
    {
      id: 'edit.show-all',
      group: 'Edit',
      label: 'Show all',
      icon: Eye,
      keys: ['Alt+H'],
      run: () => showEverything(state),
    },
    { ...onSelection, id: 'edit.move', label: 'Move to…', icon: FolderInput, keys: ['M'], run: pickParent },
    ...STEPS.map(([step, label, key]) => ({
      ...onSelection,
      id: `edit.move-${step}`,
      label,
      keys: [`Alt+Shift+${key}`],
      run() {
        const place = placeAfterStep(state, step);
        if (place) moveSelection(state, place);
      },
    })),
    {
      ...onSelection,
      id: 'edit.group',
      label: 'Group',
      icon: FolderPlus,
      keys: ['Mod+G'],
      run: () => makeAndSelect(named('Group'), group),
    },
    {
      id: 'edit.add',
      group: 'Edit',
      label: 'Add a node',
      icon: Plus,
      run: () => makeAndSelect('Add a node', (scene) => [scene.createNode({ name: 'Node', parent: selection.active })]),
    },
    {
      ...onSelection,
      id: 'edit.duplicate',
      label: 'Duplicate',
      icon: CopyPlus,
      keys: ['Mod+D'],
      run: () =>
        makeAndSelect(named('Duplicate'), (scene) =>
          topmost(scene, selection.nodes).map((node) => duplicate(scene, node)),
        ),
    },
    {
      ...onSelection,
      id: 'edit.delete',
      label: 'Delete',
      icon: Trash,
      keys: ['Delete', 'Backspace'],
      run: () =>
        state.edit(named('Delete'), (scene) => {
          // A script's `destroy` may take other nodes with it.
          for (const node of topmost(scene, selection.nodes)) if (scene.has(node)) scene.destroyNode(node);
        }),
    },
    {
      ...onSelection,
      id: 'edit.copy-path',
      label: 'Copy the path',
      icon: Copy,
      keys: ['Alt+C'],
      run: () =>
        copyText(
          state.notices,
          selection.size > 1 ? 'paths' : 'path',
          selection.nodes.map((node) => state.scene.getPath(node)).join('\n'),
        ),
    },
    { ...onSelection, id: 'edit.deselect', label: 'Select nothing', keys: ['Escape'], run: () => selection.clear() },
  ];
}

/** Offers the commands that edit the selection, whichever panels show. */
export function EditCommands() {
  const state = useInspector();
  const [picksParent, pickParent] = useState(false);
  useCommands(() => editCommands(state, () => pickParent(true)));
  if (!picksParent) return null;
  return (
    <NodePicker
      title={`Move ${labelOfAll(state.scene, state.selection.nodes)} to`}
      none="The top of the scene"
      refusal={(node) => refusalToMove(state, node)}
      onChoose={(parent) => moveSelection(state, { parent, before: null })}
      onClose={() => pickParent(false)}
    />
  );
}
