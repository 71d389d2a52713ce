import Ban from '@lucide/icons/icons/ban';
import Collapse from '@lucide/icons/icons/copy-minus';
import Pencil from '@lucide/icons/icons/pencil';
import Search from '@lucide/icons/icons/search';
import type { Scene } from 'helio-scene';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { SELECTION_MENU } from '../editing/edit-commands.tsx';
import { labelOf, labelOfAll } from '../editing/node-look.tsx';
import { useCommands, useFrame, useInspector, useScene } from '../state/context.ts';
import type { InspectorState } from '../state/inspector-state.ts';
import { CommandButton } from '../ui/button.tsx';
import { countOf, formatCount } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Menu } from '../ui/menu.tsx';
import { SearchField } from '../ui/search-field.tsx';
import { Empty } from '../ui/section.tsx';
import { ROW_HEIGHT, VirtualList } from '../ui/virtual-list.tsx';
import { TreeDrag } from './tree-drag.ts';
import { handleTreeKey } from './tree-keys.ts';
import { TreeRows } from './tree-rows.tsx';
import { TreeState } from './tree-state.ts';

/** A tree is found as it was left, after its dock was folded or the inspector closed. */
const trees = new WeakMap<InspectorState, WeakMap<Scene, TreeState>>();

function treeOf(state: InspectorState): TreeState {
  const byScene = trees.get(state) ?? new WeakMap<Scene, TreeState>();
  const tree = byScene.get(state.scene) ?? new TreeState(state.scene, state.selection);
  trees.set(state, byScene.set(state.scene, tree));
  return tree;
}

export function HierarchyPanel() {
  const state = useInspector();
  const { selection } = state;
  const tree = treeOf(state);
  const drag = useMemo(() => new TreeDrag(state, tree), [tree]);
  const searchField = useRef<HTMLInputElement>(null);
  const [menuAt, setMenuAt] = useState<{ x: number; y: number } | null>(null);
  const focusTree = () => tree.scroller.element?.focus();

  useLayoutEffect(() => {
    tree.relist();
    return state.onChanges((changes) => tree.notice(changes));
  }, [tree]);
  useLayoutEffect(() => tree.catchUp(true), [state.edits.value]);
  useLayoutEffect(() => tree.followSelection(), [tree, selection.nodes]);
  useFrame('overlay', (seconds) => {
    tree.catchUp();
    drag.frame(seconds);
  });
  useCommands(
    () => [
      {
        id: 'edit.rename',
        group: 'Edit',
        label: 'Rename',
        icon: Pencil,
        keys: ['F2'],
        enabled: () => selection.size > 0,
        run() {
          if (tree.rowOf(selection.active) < 0) tree.setQuery('');
          tree.reveal(selection.active);
          tree.renaming.value = selection.active;
        },
      },
      {
        id: 'tree.search',
        group: 'Hierarchy',
        label: 'Search',
        icon: Search,
        keys: ['Mod+F', '/'],
        run() {
          searchField.current?.focus();
          searchField.current?.select();
        },
      },
      { id: 'tree.expand', group: 'Hierarchy', label: 'Expand all', run: () => tree.setOpen(null, true) },
      {
        id: 'tree.collapse',
        group: 'Hierarchy',
        label: 'Collapse all',
        icon: Collapse,
        run: () => tree.setOpen(null, false),
      },
    ],
    [tree],
  );

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== event.currentTarget) return;
    const row = tree.rowOf(tree.cursor.value);
    if (event.key === 'Escape' && drag.pointer.value) drag.cancel();
    else if (event.key === 'Enter' && row >= 0) {
      tree.select(row);
      state.commands.run('view.frame');
    } else if (event.key === 'ContextMenu' || (event.key === 'F10' && event.shiftKey)) {
      const { left, top } = (event.currentTarget as HTMLElement).getBoundingClientRect();
      if (row >= 0) tree.goTo(row);
      setMenuAt({ x: left + 48, y: top + (row + 1) * ROW_HEIGHT - tree.scroller.offset });
    } else if (!handleTreeKey(tree, event)) return;
    event.preventDefault();
  };

  tree.listing.value;
  const cursor = tree.cursor.value;
  return (
    <>
      <div class="panel-bar">
        <SearchField
          label="Search nodes"
          inputRef={searchField}
          value={tree.query.value}
          onChange={(text) => tree.setQuery(text)}
          onLeave={() => {
            if (tree.isFlat && tree.count > 0) tree.select(0);
            focusTree();
          }}
        />
        <CommandButton id="edit.show-all" />
        <CommandButton id="tree.collapse" />
      </div>
      <VirtualList
        scroller={tree.scroller}
        count={tree.count}
        rows={(first, end) => <TreeRows tree={tree} drag={drag} first={first} end={end} width={tree.scroller.width} />}
        role="tree"
        aria-label="Hierarchy"
        aria-multiselectable="true"
        aria-busy={tree.isSearching}
        aria-activedescendant={cursor === null ? undefined : `node-${cursor}`}
        tabIndex={0}
        data-main
        data-dragging={drag.drop.value ? (drag.drop.value.refusal ? 'refused' : 'allowed') : undefined}
        onKeyDown={onKeyDown}
        // The rows come and go, so the focus stays on the list.
        onFocusIn={({ target }) => (target as Element).matches('input') || focusTree()}
        onPointerMove={(event) => drag.move(event)}
        onPointerUp={(event) => drag.up(event)}
        onPointerCancel={() => drag.cancel()}
        onContextMenu={(event) => {
          if ((event.target as Element).matches('input')) return;
          event.preventDefault();
          setMenuAt({ x: event.clientX, y: event.clientY });
        }}
      />
      {tree.count === 0 && !tree.isSearching && (
        <div class="over-list">
          {tree.isFlat ? (
            <Empty icon={Search} title="No node matches">
              Search by name, type, path or id, by #tag, or by property=value.
            </Empty>
          ) : (
            <Empty icon={Ban} title="The scene is empty" />
          )}
        </div>
      )}
      <Counts tree={tree} />
      <DragLabel drag={drag} />
      {menuAt && <Menu label="Node" items={SELECTION_MENU} at={menuAt} onClose={() => setMenuAt(null)} />}
    </>
  );
}

function Counts({ tree }: { tree: TreeState }) {
  const { selection } = useInspector();
  const nodes = countOf(useScene().nodeCount, 'node');
  tree.listing.value;
  return (
    <div class="panel-foot">
      <span class="grow clip" role={tree.isFlat ? 'status' : undefined} aria-busy={tree.isSearching}>
        {tree.isFlat ? `${formatCount(tree.count)}${tree.isSearching ? '…' : ''} of ${nodes}` : nodes}
      </span>
      {selection.size > 0 && <span>{formatCount(selection.size)} selected</span>}
    </div>
  );
}

/** Beside the pointer: what a drop would do, or why it is refused. */
function DragLabel({ drag }: { drag: TreeDrag }) {
  const { scene, selection } = useInspector();
  const [pointer, drop] = [drag.pointer.value, drag.drop.value];
  if (!pointer) return null;
  const target = drop && (drop.place.parent === null ? 'the top' : labelOf(scene, drop.place.parent));
  return (
    <div
      class={drop?.refusal ? 'drag-label danger' : 'drag-label'}
      style={{ left: `${pointer.x}px`, top: `${pointer.y}px` }}
    >
      {drop?.refusal && <Icon of={Ban} />}
      <span class="clip">
        {drop?.refusal ?? `Move ${labelOfAll(scene, selection.nodes)}${target ? ` to ${target}` : ''}`}
      </span>
    </div>
  );
}
