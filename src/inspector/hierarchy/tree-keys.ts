import type { TreeState } from './tree-state.ts';

/** The keys of a tree view, as the ARIA practices give them. Returns whether the key was one. */
export function handleTreeKey(tree: TreeState, { key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (altKey || tree.count === 0) return false;
  const { outline, scene } = tree;
  const mod = ctrlKey || metaKey;
  const row = tree.rowOf(tree.cursor.value);
  const go = (to: number) => (mod && !shiftKey ? tree.goTo(to) : tree.select(to, { range: shiftKey }));

  const next = tree.scroller.rowAfterKey(key, row);
  if (next !== null) go(next);
  else if (mod && key.toLowerCase() === 'a') tree.selectAll();
  else if (row < 0 || !scene.has(tree.nodeAt(row))) return false;
  else if (key === ' ' && (mod || shiftKey)) tree.select(row, { toggle: mod, range: shiftKey });
  else if (tree.isFlat) return false;
  else if (key === '*') tree.setOpen(tree.nodeAt(row), true, true);
  else if (key === 'ArrowRight' || key === 'ArrowLeft') {
    const inwards = key === 'ArrowRight';
    const isOpen = outline.isOpen(tree.nodeAt(row));
    if (isOpen === !inwards || (shiftKey && isOpen !== null)) tree.setOpen(tree.nodeAt(row), inwards, shiftKey);
    else if (inwards && isOpen && row + 1 < tree.count) go(row + 1);
    else if (!inwards && outline.parentOf(row) >= 0) go(outline.parentOf(row));
  } else return false;
  return true;
}
