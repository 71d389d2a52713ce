import ChevronRight from '@lucide/icons/icons/chevron-right';
import Eye from '@lucide/icons/icons/eye';
import EyeOff from '@lucide/icons/icons/eye-off';
import type { NodeHandle } from 'helio-scene';
import { getDisplayMode, getType } from 'helio-scene/cad';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { labelOf, NodeIcon } from '../editing/node-look.tsx';
import { setShown } from '../editing/visibility.ts';
import { useInspector, useScene } from '../state/context.ts';
import { Button } from '../ui/button.tsx';
import { shortened } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import type { TreeDrag } from './tree-drag.ts';
import type { TreeState } from './tree-state.ts';

const INDENT = 14;
const LEAST_INDENT = 3;
/** The share of the width that indents may take. */
const INDENT_SHARE = 0.36;

interface Parts {
  tree: TreeState;
  drag: TreeDrag;
}

/** In a deep part of the tree, the levels above the screen's highest are not indented, and the others by less. */
export function TreeRows({ tree, drag, first, end, width }: Parts & Record<'first' | 'end' | 'width', number>) {
  const scene = useScene();
  tree.listing.value;
  const rows = Array.from({ length: Math.max(Math.min(end, tree.count) - first, 0) }, (_, i) => first + i);
  const depths = rows.map((row) => (tree.isFlat ? 0 : tree.outline.depthOf(row)));
  const room = width * INDENT_SHARE;
  const deepest = Math.max(...depths);
  const base = Math.min(Math.max(deepest - Math.floor(room / INDENT), 0), ...depths);
  const step = Math.max(Math.min(room / (deepest - base), INDENT), LEAST_INDENT) || INDENT;
  return rows.map((row, i) => {
    const node = tree.nodeAt(row);
    const key = node === tree.renaming.value ? 'renaming' : tree.scroller.slotOf(row);
    if (!scene.has(node)) return <div key={key} class="list-row" role="none" />;
    const indent = Math.round(Math.min((depths[i] - base) * step, room));
    return <TreeRow key={key} tree={tree} drag={drag} row={row} node={node} indent={indent} />;
  });
}

function TreeRow({ tree, drag, row, node, indent }: Parts & { row: number; node: NodeHandle; indent: number }) {
  const state = useInspector();
  const scene = useScene();
  const { outline, isFlat } = tree;
  tree.listing.value;
  if (!scene.has(node)) return null;
  const label = labelOf(scene, node);
  const isOpen = isFlat ? null : outline.isOpen(node);
  const isHidden = !scene.getVisible(node);
  const isSelected = state.selection.has(node);
  const parent = scene.getParent(node);
  const hint = isFlat ? parent !== null && labelOf(scene, parent) : shortened(getType(scene, node) ?? '');
  const drop = drag.drop.value?.node === node ? drag.drop.value : null;
  const isDim = !scene.isVisible(node) || getDisplayMode(scene, node) !== 'shown';

  return (
    <div
      id={`node-${node}`}
      class="list-row tree-row"
      role="treeitem"
      tabIndex={-1}
      aria-label={label}
      aria-description={isDim ? 'hidden' : undefined}
      aria-level={isFlat ? 1 : outline.depthOf(row) + 1}
      aria-posinset={isFlat ? row + 1 : outline.ordinalOf(row)}
      aria-setsize={isFlat ? tree.count : outline.siblingsOf(row)}
      aria-expanded={isOpen ?? undefined}
      aria-selected={isSelected}
      data-cursor={tree.cursor.value === node || undefined}
      data-dim={isDim || undefined}
      data-drop={drop?.zone}
      data-refused={drop?.refusal ? true : undefined}
      style={{ '--indent': `${indent}px` }}
      onPointerDown={(event) => (event.target as Element).closest('button, input') || drag.down(event, row)}
      onDblClick={({ target }) => (target as Element).closest('button, input') || state.commands.run('view.frame')}
    >
      {isOpen === null ? (
        !isFlat && <span class="twisty" />
      ) : (
        <button
          type="button"
          class="twisty"
          tabIndex={-1}
          aria-label={isOpen ? 'Collapse' : 'Expand'}
          onClick={({ altKey }) => tree.setOpen(node, !isOpen, altKey)}
        >
          <Icon of={ChevronRight} />
        </button>
      )}
      <NodeIcon scene={scene} node={node} />
      {tree.renaming.value === node ? (
        <NameEditor tree={tree} node={node} />
      ) : (
        <>
          <span class="tree-text">
            <span class={scene.getName(node) ? 'tree-name clip' : 'tree-name clip unnamed'} title={label}>
              {label}
            </span>
            {hint && hint !== label && <span class="tree-hint">{hint}</span>}
          </span>
          <Button
            look="icon"
            icon={isHidden ? EyeOff : Eye}
            label={isHidden ? 'Show' : 'Hide'}
            data-on={isHidden || undefined}
            tabIndex={-1}
            onClick={() => setShown(state, isSelected ? state.selection.nodes : [node], isHidden)}
          />
        </>
      )}
    </div>
  );
}

function NameEditor({ tree, node }: { tree: TreeState; node: NodeHandle }) {
  const state = useInspector();
  const field = useRef<HTMLInputElement>(null);
  const finish = (keeps: boolean) => {
    if (tree.renaming.peek() !== node) return;
    tree.renaming.value = null;
    const name = (field.current as HTMLInputElement).value;
    if (!keeps || state.scene !== tree.scene || !tree.scene.has(node) || name === tree.scene.getName(node)) return;
    state.edit(`Rename ${labelOf(tree.scene, node)}`, (scene) => scene.setName(node, name));
  };
  useLayoutEffect(() => {
    const input = field.current as HTMLInputElement;
    input.value = tree.scene.getName(node);
    input.focus({ preventScroll: true });
    input.select();
    // Its row may scroll off the screen.
    return () => finish(true);
  }, []);

  return (
    <input
      ref={field}
      class="input"
      type="text"
      aria-label="New name"
      spellcheck={false}
      onBlur={() => finish(true)}
      onKeyDown={(event) => {
        if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
        event.preventDefault();
        finish(event.key === 'Enter');
        tree.scroller.element?.focus();
      }}
    />
  );
}
